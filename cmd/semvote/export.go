package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"semvote/internal/table"
	"semvote/internal/usage"
	"semvote/results"
)

func newExport(a *app) *cobra.Command {
	var e results.Export
	var to string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "export RUN --table T",
		Short: "Write a table of a stored run as JSONL, CSV or Parquet",
		Long: `Write a table of a stored run as JSONL, CSV or Parquet.

Besides the tables of the run folder there are evidence (all that a rule may see),
picked (one rule's programs, as a sample file) and evalplus (EvalPlus's results file).`,
		Example: `  semvote export runs/demo --table accuracy --format csv
  semvote export runs/demo --table outcomes --to outcomes.parquet
  semvote export runs/demo --table picked --aggregators semantic`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if ext := strings.ToLower(filepath.Ext(to)); e.Format == "" && !asJSON && (ext == ".csv" || ext == ".parquet") {
				e.Format = ext[1:]
			}
			run, err := results.Open(args[0])
			if err != nil {
				return err
			}
			defer run.Close()
			write := func(w io.Writer) error { return run.Export(exportWriter{cmd.Context(), w, isTerminal(w)}, e) }
			switch {
			case to != "" && to != "-":
				return replaceFile(to, write)
			case isTerminal(a.stdout) && strings.EqualFold(e.Format, "parquet"):
				return usage.Errorf("Parquet is not text: name a file with --to")
			}
			return write(a.stdout)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.Table, "table", "", "the `table`, such as accuracy, picks, verdicts or evidence")
	flags.StringVar(&e.Format, "format", "", "jsonl, csv or parquet (default: as --to ends, or jsonl)")
	flags.StringVar(&to, "to", "", "write to this `file`, not to standard output")
	flags.StringSliceVar(&e.Configs, "configs", nil, "only these `configurations`")
	flags.StringSliceVar(&e.Tasks, "tasks", nil, "only these task `ids`")
	flags.StringSliceVar(&e.Strategies, "inputs", nil, "only these input `strategies`")
	flags.StringSliceVar(&e.Aggregators, "aggregators", nil, "only these `rules`")
	flags.BoolVar(&asJSON, "json", false, "the same as --format jsonl")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	_ = cmd.RegisterFlagCompletionFunc("table", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return results.Exportable(), cobra.ShellCompDirectiveNoFileComp
	}) // it fails only for an unknown flag
	return cmd
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// An exportWriter stops at Ctrl-C, and keeps control characters from a terminal.
type exportWriter struct {
	ctx      context.Context
	w        io.Writer
	terminal bool
}

func (e exportWriter) Write(p []byte) (int, error) {
	if err := e.ctx.Err(); err != nil {
		return 0, err
	}
	if e.terminal {
		_, err := io.WriteString(e.w, table.Block(string(p)))
		return len(p), err
	}
	return e.w.Write(p)
}

// replaceFile leaves path as it was unless write succeeds.
func replaceFile(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		return usage.Errorf("--to %s is a folder: name a file", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return usage.Errorf("--to %s is not a plain file: leave --to out, and redirect the output", path)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return usage.Errorf("--to %s cannot be written: %w", path, err)
	}
	defer file.Cleanup()
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
