package main

import (
	"github.com/spf13/cobra"

	"semvote/results"
)

func newOracleGap(a *app) *cobra.Command {
	var f queryFlags
	cmd := &cobra.Command{
		Use:   "oracle-gap RUN",
		Short: "Split each rule's errors into those of the model and those of the picking",
		Example: `  semvote oracle-gap runs/demo
  semvote oracle-gap runs/demo --aggregators majority --tier base`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return f.answer(a, args[0], func(run *results.Run) (answer, error) { return run.OracleGap(f.Query) })
		},
	}
	f.register(cmd)
	return cmd
}
