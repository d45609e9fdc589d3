package main

import (
	"github.com/spf13/cobra"

	"semvote/internal/table"
	"semvote/results"
)

func newCompare(a *app) *cobra.Command {
	var f queryFlags
	cmd := &cobra.Command{
		Use:   "compare RUN",
		Short: "Rank the ways of picking in a stored run, and test their differences",
		Example: `  semvote compare runs/demo
  semvote compare runs/demo --aggregators semantic,majority --d 10,30
  semvote compare runs/demo --picks mine=picks.jsonl
  semvote compare runs/graded --configs old,new`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			f.Complete = f.Complete || f.json
			return f.answer(a, args[0], func(run *results.Run) (answer, error) { return run.Compare(f.Query) })
		},
	}
	f.register(cmd)
	cmd.Flags().IntSliceVar(&f.D, "d", nil, "pick again with these `numbers` of inputs")
	cmd.Flags().IntSliceVar(&f.N, "n", nil, "pick again from these `numbers` of samples")
	cmd.Flags().Float64Var(&f.MinConfidence, "min-confidence", 0, "have each rule abstain, which counts as wrong, below this `confidence`")
	cmd.Flags().BoolVar(&f.Complete, "pairs", false, "also list the test of every pair of rules and of input strategies")
	return cmd
}

// queryFlags are those of the commands that ask a question of a stored run.
type queryFlags struct {
	results.Query
	picks []string
	json  bool
}

func (f *queryFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.Aggregators, "aggregators", nil, "only these `rules`")
	flags.StringSliceVar(&f.Configs, "configs", nil, "only these `configurations`")
	flags.StringSliceVar(&f.Strategies, "inputs", nil, "only these input `strategies`; the tables are about the first")
	flags.StringArrayVar(&f.picks, "picks", nil, "add your own rule, as `NAME=FILE`: JSONL of config, task_id, strategy and sample")
	flags.StringVar((*string)(&f.Tier), "tier", string(results.Plus), "the `tests` that the tables are about: base or plus")
	flags.BoolVar(&f.json, "json", false, "print every row as JSON")
}

type answer interface{ Tables() []*table.Table }

// answer opens the run, asks the question and prints the answer.
func (f *queryFlags) answer(a *app, dir string, ask func(*results.Run) (answer, error)) error {
	for _, arg := range f.picks {
		file, err := results.ParsePickFile(arg)
		if err != nil {
			return err
		}
		f.Picks = append(f.Picks, file)
	}
	run, err := results.Open(dir)
	if err != nil {
		return err
	}
	defer run.Close()
	got, err := ask(run)
	if err != nil {
		return err
	}
	if f.json {
		return a.printJSON(got)
	}
	return table.Print(a.stdout, got.Tables()...)
}
