package results

import (
	"cmp"
	"slices"

	"semvote/aggregators"
	"semvote/internal/usage"
	"semvote/results/internal/columns"
)

// A round is one configuration's picks and tasks at one size.
type round struct {
	picks []Pick
	tasks []TaskRow
}

// A taskBatch is one batch of the tasks table.
type taskBatch struct {
	index int
	tasks []TaskRow
}

// replay calls f for each selected configuration with a round for each size.
// At full size the picks are the stored ones; at any other, rules pick again.
func (r *Run) replay(s *selection, f func(config string, rounds []round)) error {
	batches, index := map[string][]taskBatch{}, 0
	for tasks, err := range Tasks.batches(r) {
		if err != nil {
			return err
		}
		if len(tasks) > 0 && slices.Contains(s.Configs, tasks[0].Config) {
			batches[tasks[0].Config] = append(batches[tasks[0].Config], taskBatch{index, tasks})
		}
		index++
	}
	for _, config := range s.Configs {
		rounds, err := r.replayConfig(s, config, batches[config])
		if err != nil {
			return err
		}
		for _, round := range rounds {
			for i := range round.picks {
				round.picks[i].abstainBelow(s.MinConfidence)
			}
		}
		f(config, rounds)
	}
	return nil
}

func (r *Run) replayConfig(s *selection, config string, batches []taskBatch) ([]round, error) {
	sizes, at := s.sizes(), slices.Index(s.stored, config)
	rounds := make([]round, len(sizes))
	var rules []aggregators.Rule
	var err error
	if sizes[0] == (size{}) {
		rounds[0].picks, err = Picks.batch(r, at, s.filter())
		if len(s.own) == 0 {
			for _, b := range batches {
				rounds[0].tasks = append(rounds[0].tasks, b.tasks...)
			}
			return rounds, err
		}
	} else {
		rules, err = r.rulesOf(s, at)
	}
	if err != nil {
		return nil, err
	}

	probed := s.Strategies
	if len(s.own) > 0 { // only they need units
		probed = slices.DeleteFunc(slices.Clone(probed), func(strategy string) bool {
			return !slices.ContainsFunc(s.own, func(o *ownRule) bool { return o.covers(config, strategy) })
		})
	}
	each := make([][]round, len(batches))
	err = parallel(len(batches), func(b int) error {
		units, err := r.readUnits(batches[b].index, batches[b].tasks, probed, false)
		each[b] = make([]round, len(sizes))
		for _, u := range units {
			for i, size := range sizes {
				got := &each[b][i]
				got.tasks, got.picks = append(got.tasks, u.row(size.n)), append(got.picks, u.Picks(rules, size.d, size.n)...)
				for _, rule := range s.own {
					got.picks = append(got.picks, rule.grade(u, s.Strategies)...)
				}
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, batch := range each {
		for i, got := range batch {
			rounds[i].tasks, rounds[i].picks = append(rounds[i].tasks, got.tasks...), append(rounds[i].picks, got.picks...)
		}
	}
	return rounds, nil
}

// rulesOf returns the selected rules that a configuration was scored with.
func (r *Run) rulesOf(s *selection, config int) ([]aggregators.Rule, error) {
	rows, err := Accuracies.batch(r, config, s.filter())
	var rules []aggregators.Rule
	for _, a := range rows {
		if isReference(a.Aggregator) || a.Strategy != rows[0].Strategy {
			continue
		}
		rule, ok := aggregators.Named(a.Aggregator)
		if !ok {
			err = cmp.Or(err, usage.Errorf("%s is no built-in rule, so it cannot pick again for --d or --n: name the others with --aggregators", a.Aggregator))
		}
		rules = append(rules, rule)
	}
	return rules, err
}

func (s *selection) filter() columns.Filter {
	f := columns.Filter{}
	f.Allow(s.Strategies, "strategy")
	f.Allow(s.Aggregators, "aggregator")
	return f
}
