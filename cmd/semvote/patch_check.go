package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"semvote/internal/patch"
	"semvote/internal/table"
)

func newPatchCheck(a *app) *cobra.Command {
	var f execFlags
	cmd := &cobra.Command{
		Use:     "check MANIFEST",
		Short:   "Check that the unpatched code fails and that each control gets its label",
		Example: "  semvote patch check queue/task.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			g, err := f.openGrader(cmd, args[0])
			if err != nil {
				return err
			}
			defer g.Close()
			checkup, err := g.Check(cmd.Context())
			if err != nil {
				return err
			}
			for _, warning := range checkup.Warnings {
				fmt.Fprintln(a.stderr, "warning:", table.Line(warning))
			}
			if f.json {
				err = a.printJSON(checkup)
			} else {
				a.printCheckup(checkup)
			}
			if err == nil && !checkup.Sound {
				return exitStatus(exitFault)
			}
			return err
		},
	}
	f.register(cmd)
	return cmd
}

func (a *app) printCheckup(c patch.Checkup) {
	for _, finding := range c.Findings {
		printGrade(a.stdout, finding.Result)
	}
	fmt.Fprintln(a.stdout)
	for _, finding := range c.Findings {
		if finding.Problem != "" {
			fmt.Fprintln(a.stdout, "problem:", table.Line(finding.Problem))
		}
	}
	if c.Sound {
		fmt.Fprintf(a.stdout, "ok: the unpatched code fails the visible tests, and %d of %[1]d controls get their label\n", len(c.Findings)-1)
	}
}
