package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report"
	"semvote/results/report/explain"
)

func newExplain(a *app) *cobra.Command {
	var opt explain.Options
	var configs []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain RUN TASK",
		Short: "Show one task's clusters, the inputs that split them, each rule's pick and the failures",
		Example: `  semvote explain runs/mine HumanEval/10
  semvote explain runs/two Mbpp/74 --configs new --inputs fuzz --all --sample 12`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			run, err := results.Open(args[0])
			if err != nil {
				return err
			}
			defer run.Close()
			strategies := run.Manifest.Strategies
			narrowed := len(opt.Strategies) == 0 && len(strategies) > 1
			if narrowed {
				opt.Strategies = []string{report.MainStrategy(strategies)}
			}
			tasks, err := explain.Find(run, args[1], configs, opt)
			if err != nil {
				return err
			}
			if narrowed {
				defer fmt.Fprintf(a.stderr, "--inputs chooses among this run's strategies: %s.\n", table.Line(strings.Join(strategies, ", ")))
			}
			if asJSON {
				return a.printJSON(tasks)
			}
			for i, task := range tasks {
				if i > 0 {
					fmt.Fprintf(a.stdout, "\n%s\n", strings.Repeat("=", 72))
				}
				if err := task.Text(a.stdout, opt.Samples); err != nil {
					return err
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&configs, "configs", nil, "only these `configurations` (default: all that have the task)")
	flags.StringSliceVar(&opt.Strategies, "inputs", nil, "the input `strategies` to show (default: sketch, or else the run's first)")
	flags.IntSliceVar(&opt.Samples, "sample", nil, "also print the programs of these `samples`")
	flags.BoolVar(&opt.All, "all", false, "show every cluster, and inputs that split them all")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}
