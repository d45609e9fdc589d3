package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report"
)

func newReport(a *app) *cobra.Command {
	var to string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Write report.html, report.md, LaTeX tables and figures, and check the paper's claims",
		Example: `  semvote report runs/mine
  semvote report runs/mine --to paper/results`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			run, err := results.Open(args[0])
			if err != nil {
				return err
			}
			defer run.Close()
			r, err := report.New(run)
			if err != nil {
				return err
			}
			if to == "" {
				to = run.Dir
			}
			if err := r.Write(to); err != nil {
				return err
			}
			defer a.pointToReport(to)
			if asJSON {
				return a.printJSON(r)
			}
			if err := a.printSummary(run, false); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout)
			return r.Text(a.stdout)
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "write the files into this `folder` (default: the run's)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the headline and the claims as JSON")
	return cmd
}

// ensureReport writes the report of a run that has just ended, unless it is there already.
func (a *app) ensureReport(run *results.Run) error {
	if !report.Current(run) {
		if err := report.Write(run); err != nil {
			return err
		}
	}
	a.pointToReport(run.Dir)
	return nil
}

func (a *app) pointToReport(dir string) {
	fmt.Fprintf(a.stderr, "The report is %s, with %s and %s beside it.\n",
		table.Line(filepath.Join(dir, report.HTMLFile)), report.MarkdownFile, report.LaTeXFile)
}
