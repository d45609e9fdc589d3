package main

import (
	"slices"

	"github.com/spf13/cobra"

	"semvote/cmd/semvote/internal/doctor"
	"semvote/internal/table"
)

func newDoctor(a *app) *cobra.Command {
	var noSandbox, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check Python, the sandbox, datasets, the compiler and keys, and say what to mend",
		Long: `Check what semvote needs by trying it, with no download and no request to a model.

The exit status is 1 if a check FAILED. What is absent matters only to some commands.`,
		Example: "  semvote doctor\n  SEMVOTE_PYTHON=.venv/bin/python semvote doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			findings := doctor.Examine(cmd.Context(), noSandbox)
			switch {
			case cmd.Context().Err() != nil:
				return cmd.Context().Err()
			case asJSON:
				err = a.printJSON(findings)
			default:
				t := table.New("", "check", "status", "detail")
				for _, f := range findings {
					t.Add(f.Check, string(f.Status), f.Detail)
				}
				err = t.Text(a.stdout)
			}
			if err == nil && slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Failed }) {
				return exitStatus(exitFault)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&noSandbox, "no-sandbox", false, "make the checks unconfined, and show what a candidate could then do")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}
