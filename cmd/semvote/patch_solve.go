package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"semvote/internal/llm"
	"semvote/internal/patch"
	"semvote/internal/table"
	"semvote/internal/usage"
)

type solveFlags struct {
	execFlags
	solver              patch.Solver
	model, baseURL, out string
	dryRun              bool
}

func newPatchSolve(a *app) *cobra.Command {
	var f solveFlags
	cmd := &cobra.Command{
		Use:   "solve MANIFEST --model M",
		Short: "Ask a model for patches until one passes, and print it for review",
		Example: "  semvote patch solve queue/task.json --model gemini-3-flash-preview --out runs/queue\n" +
			"  semvote patch solve queue/task.json --model qwen3-coder --base-url http://localhost:11434/v1",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.model == "" && !f.dryRun:
				return usage.Errorf("there is no model: name one with --model")
			case f.solver.Attempts < 1 || f.solver.Tokens < 1:
				return usage.Errorf("--attempts and --max-tokens must be 1 or more")
			case filepath.Ext(f.out) == ".arrow":
				return usage.Errorf("--out is %s: solve needs a folder", f.out)
			}
			g, err := f.openGrader(cmd, args[0])
			if err != nil {
				return err
			}
			defer g.Close()
			prompt, err := g.Prompt()
			switch {
			case err != nil:
				return err
			case f.dryRun && f.json:
				return a.printJSON(map[string]string{"prompt": prompt})
			case f.dryRun:
				return printExact(a.stdout, prompt)
			}
			return a.solve(cmd, g, args[0], &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.model, "model", "", "a Gemini model, or one that --base-url serves")
	flags.StringVar(&f.baseURL, "base-url", "", "an OpenAI-compatible server; its key, if any, is in SEMVOTE_API_KEY")
	flags.StringVar(&f.solver.Thinking, "thinking", "", "the model's thinking `level`")
	flags.IntVar(&f.solver.Attempts, "attempts", 5, "the most patches to ask for")
	flags.Int64Var(&f.solver.Tokens, "max-tokens", 200000, "the most tokens to spend, in and out, over all attempts")
	flags.IntVar(&f.solver.Seed, "seed", 0, "seeds the model's sampling")
	flags.StringVar(&f.out, "out", "", "a `folder` for fix.diff, the replies and a table; repeating the command resumes it")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the first prompt, and ask nothing")
	f.register(cmd)
	return cmd
}

func (a *app) solve(cmd *cobra.Command, g *patch.Grader, manifest string, f *solveFlags) (err error) {
	solver := f.solver
	if solver.Model, err = llm.Open(cmd.Context(), llm.FromFlags(f.model, f.baseURL)); err != nil {
		return err
	}
	log, err := openPatchLog(f.out, manifest)
	if err != nil {
		return err
	}
	if f.out != "" {
		solver.Replies, solver.Name = filepath.Join(f.out, "replies"), f.baseURL+" "+f.model
	}
	solver.Graded = func(attempt patch.Attempt) error {
		printGrade(a.stderr, attempt.Result)
		log.add(attempt.Result, attempt.Tokens)
		return log.write()
	}
	solution, err := solver.Solve(cmd.Context(), g)
	if err == nil && f.out != "" {
		err = a.saveFix(filepath.Join(f.out, "fix.diff"), solution.Diff)
	}
	switch {
	case err != nil:
		return err
	case f.json:
		err = a.printJSON(solution)
	default:
		err = printExact(a.stdout, solution.Diff)
	}
	if err == nil && solution.Stopped != "" {
		return errors.New(solution.Stopped)
	}
	return err
}

// saveFix removes the diff of an earlier run if this one found none.
func (a *app) saveFix(file, diff string) error {
	if diff == "" {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := renameio.WriteFile(file, []byte(diff), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, "for review:", table.Line(file))
	return nil
}

// printExact escapes control characters for a terminal only: a redirected diff must apply.
func printExact(w io.Writer, text string) error {
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		text = table.Block(text)
	}
	_, err := io.WriteString(w, text)
	return err
}
