package main

import (
	"time"

	"github.com/spf13/cobra"

	"semvote/inputgen"
	"semvote/internal/usage"
)

type runFlags struct {
	studyFlags
	liveFlags
	inputs  []string
	tests   string
	timeout time.Duration
}

func newRun(a *app) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run (--dataset D --samples FILE... | STUDY.toml | --preset paper) --out RUN",
		Short: "Grade and fingerprint samples, let every rule pick, and compare the rules",
		Example: `  semvote run --dataset humaneval+ --samples samples.jsonl --out runs/mine
  semvote run --dataset mbpp+ --samples old=a.jsonl new=b.jsonl --inputs sketch,fuzz --out runs/two
  semvote run --preset paper --dry-run
  semvote run study.toml -n 10 --max-cost 20 --out runs/pilot`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			if f.timeout < 0 {
				return usage.Errorf("--timeout is %s: give a time such as 5s", f.timeout)
			}
			if len(f.samples) == 0 {
				return a.runFile(cmd, args, &f)
			}
			study, source, err := f.recorded(cmd.Context(), args)
			if err != nil {
				return err
			}
			if len(f.inputs) == 0 {
				return usage.Errorf("--inputs is empty: name a strategy, or use semvote grade")
			}
			for _, name := range f.inputs {
				strategy, err := inputgen.Open(name, f.seed, study.Datasets...)
				if err != nil {
					return err
				}
				source.Strategies = append(source.Strategies, strategy)
			}
			source.Tests, study.Timeout = f.tests, f.timeout
			return a.runStudy(cmd.Context(), study, &f.studyFlags)
		},
	}
	f.studyFlags.register(cmd)
	cmd.Flags().StringSliceVar(&f.inputs, "inputs", []string{inputgen.Sketch}, "input `strategies`: sketch, direct, fuzz, examples, or a file")
	cmd.Flags().StringVar(&f.tests, "tests", "", "a `file` of generated assertions, for codet, srank and b4")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 0, "a flat limit on each call on a generated input (default: 50ms to 5s, by what other candidates need)")
	f.liveFlags.register(cmd)
	return cmd
}
