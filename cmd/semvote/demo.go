package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"semvote/datasets"
	"semvote/harness"
	"semvote/inputgen"
)

func newDemo(a *app) *cobra.Command {
	f := studyFlags{dataset: datasets.Starter, samples: []string{datasets.Starter}, extract: string(harness.ExtractAuto)}
	cmd := &cobra.Command{
		Use:   "demo [--out RUN]",
		Short: "Run the whole flow offline, on a small built-in set of tasks and candidates",
		Example: `  semvote demo
  semvote demo --out runs/demo`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			scratch, err := os.MkdirTemp("", "semvote-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			f.cache = scratch // empty, so that every candidate really runs
			if f.discarded = f.out == ""; f.discarded {
				f.out = filepath.Join(scratch, "run")
			}
			study, source, err := f.recorded(cmd.Context(), nil)
			if err != nil {
				return err
			}
			sketch, err := inputgen.Open(inputgen.Sketch, f.seed)
			if err != nil {
				return err
			}
			source.Strategies = []inputgen.Strategy{sketch}

			fmt.Fprintf(a.stderr, "The starter set's %d tasks and their candidates are model-written, with faults put in on purpose.\n"+
				"Its scores illustrate the rules, and measure no model.\n\n", len(study.Datasets[0].Problems))
			if err := a.runStudy(cmd.Context(), study, &f); err != nil {
				return err
			}
			if f.discarded {
				fmt.Fprintln(a.stderr, "To keep the tables and the report: semvote demo --out runs/demo")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&f.out, "out", "", "keep the run in this `folder`")
	f.execFlags.register(cmd)
	return cmd
}
