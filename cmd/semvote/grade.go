package main

import "github.com/spf13/cobra"

func newGrade(a *app) *cobra.Command {
	var f studyFlags
	cmd := &cobra.Command{
		Use:     "grade --dataset D --samples FILE... --out RUN",
		Short:   "Grade samples on the hidden tests, and print pass@k",
		Example: "  semvote grade --dataset humaneval+ --samples samples.jsonl --k 1,10 --out runs/graded",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			study, _, err := f.recorded(cmd.Context(), args)
			if err != nil {
				return err
			}
			return a.runStudy(cmd.Context(), study, &f)
		},
	}
	f.register(cmd)
	return cmd
}
