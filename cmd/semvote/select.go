package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"semvote/harness"
	"semvote/inputgen"
	"semvote/internal/table"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// exitUnsure is select's status when agreement is below --min-agreement.
const exitUnsure = 3

type selectFlags struct {
	execFlags
	query         harness.Query
	inputs, tests []string
	prompt        string
	minAgreement  float64
	code          bool
}

func newSelect(a *app) *cobra.Command {
	var f selectFlags
	cmd := &cobra.Command{
		Use:   "select --entry NAME FILE...",
		Short: "Pick one of several Python programs by running them; needs no benchmark",
		Long: `Select runs the programs, confined, on shared inputs, and prints the name of the file
that best meets the examples and agrees most with the others. Its reasons go to stderr.
It exits 3, and prints no name, if agreement is below --min-agreement.`,
		Example: `  semvote select --entry median examples/select/*.py
  semvote select --entry parse --tests tests.txt --path src --min-agreement 0.6 --json a.py b.py c.py`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			if !(0 <= f.minAgreement && f.minAgreement <= 1) {
				return usage.Errorf("--min-agreement is %v: give a share from 0 to 1, such as 0.6", f.minAgreement)
			}
			if err := f.read(files); err != nil {
				return err
			}
			selection, err := harness.Select(cmd.Context(), f.query)
			if err != nil {
				return err
			}
			return a.printSelection(selection, &f)
		},
	}
	flags, q := cmd.Flags(), &f.query
	flags.SortFlags = false
	flags.StringVar(&q.Entry, "entry", "", "the `name` of the function that each file defines")
	flags.StringSliceVar(&f.inputs, "inputs", nil, "input `strategies`: fuzz, examples, a file, or with --model sketch or direct (default: sketch with --model, else fuzz)")
	flags.StringArrayVar(&f.tests, "tests", nil, "a `file` of assert statements, which the pick should pass")
	flags.StringVar(&f.prompt, "prompt", "", "a `file` with the task's signature and docstring (default: what the files share)")
	flags.StringVar(&q.Model, "model", "", "a Gemini model, or one that --base-url serves, to write inputs")
	flags.StringVar(&q.BaseURL, "base-url", "", "an OpenAI-compatible server; its key, if any, is in SEMVOTE_API_KEY")
	flags.StringArrayVar(&q.Paths, "path", nil, "a `folder` that the programs may import from and read, all of it, but not change")
	flags.Float64Var(&f.minAgreement, "min-agreement", 0, "exit 3 unless this `share` of the files behave as the pick does")
	flags.DurationVar(&q.Deadline, "deadline", 0, "pick on what is known after this `time`")
	flags.DurationVar(&q.Timeout, "timeout", 0, "a flat limit on each call (default: by what the other programs need)")
	flags.StringVar((*string)(&q.Extract), "extract", string(harness.ExtractAuto), "when to extract code from a file: auto, never or always")
	flags.Uint64Var(&q.Seed, "seed", 0, "seeds fuzzed inputs")
	flags.BoolVar(&f.code, "code", false, "print the chosen program in place of its file's name")
	f.register(cmd)
	return cmd
}

// read completes the query from the files that the command line names.
func (f *selectFlags) read(files []string) error {
	q := &f.query
	q.Names, q.Jobs, q.NoSandbox = files, f.jobs, f.noSandbox
	for _, file := range files {
		text, err := textfile.Read(file)
		if err != nil {
			return err
		}
		q.Programs = append(q.Programs, string(text))
	}
	if f.prompt != "" {
		text, err := textfile.Read(f.prompt)
		if err != nil {
			return err
		}
		q.Prompt = string(text)
	}
	for _, name := range f.inputs {
		builtIn := []string{inputgen.Fuzz, inputgen.FromPrompts, inputgen.Sketch, inputgen.Direct}
		if known := strings.ToLower(strings.TrimSpace(name)); slices.Contains(builtIn, known) || !exists(name) && !strings.ContainsAny(name, "./-") {
			q.Strategies = append(q.Strategies, known)
			continue
		}
		inputs, err := inputgen.ReadInputs(name)
		if err != nil {
			return err
		}
		q.Inputs = append(q.Inputs, inputs...)
	}
	for _, file := range f.tests {
		tests, err := inputgen.ReadAssertions(file, q.Entry)
		if err != nil {
			return err
		}
		q.Tests = append(q.Tests, tests...)
	}
	return nil
}

func (a *app) printSelection(s *harness.Selection, f *selectFlags) (err error) {
	say := func(format string, args ...any) { fmt.Fprintln(a.stderr, table.Line(fmt.Sprintf(format, args...))) }
	accepted := s.Agreement >= f.minAgreement
	if !f.json && s.Informative {
		say("%d of %d programs behave as %s does, on %d inputs and %d checks.", len(s.Clusters[0].Names), len(f.query.Names), s.Name, s.Inputs, s.Checks)
		if s.Split != nil {
			say("On %.200s it gives %s, and %s gives %s.", s.Split.Args, s.Split.Outcomes[0], s.Clusters[1].Names[0], s.Split.Outcomes[1])
		}
	}
	for _, r := range s.Rejected {
		say("%s %s", r.Name, r.Reason)
	}
	for _, note := range s.Notes {
		say("%s", note)
	}
	switch {
	case f.json:
		err = a.printJSON(struct {
			Accepted bool `json:"accepted"`
			*harness.Selection
		}{accepted, s})
	case accepted && f.code:
		_, err = fmt.Fprint(a.stdout, s.Code)
	case accepted:
		_, err = fmt.Fprintln(a.stdout, s.Name)
	}
	if err == nil && !accepted {
		say("Agreement is %.3g, below the %v required.", s.Agreement, f.minAgreement)
		return exitStatus(exitUnsure)
	}
	return err
}
