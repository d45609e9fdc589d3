package results

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"semvote/aggregators"
	"semvote/results/stats"
)

// A Plan is what a Writer must know before the first unit.
type Plan struct {
	// Every name that a unit with probes may have. Unused ones do no harm.
	Configs, Tasks, Strategies []string

	K     []int              // for pass@k; nil means 1, 5, 10, 50 and 100
	Rules []aggregators.Rule // nil means the built-in ones
	Seed  uint64             // of the bootstrap
}

// A batch of units is written when it reaches either size.
const (
	batchUnits = 32
	batchBytes = 16 << 20
)

// A Writer turns units into a run's tables. It holds a batch of units, one
// configuration's picks and a total for each task, however long the run is.
type Writer struct {
	plan      Plan
	files     *staging
	outcomes  *outcomeWriter
	bootstrap *stats.Bootstrap
	err       error // the first; after it nothing is written

	batch  []*Unit
	bytes  int
	config *configTotals // the one being added

	done   []ConfigRow
	pooled scoreboard
	sweeps sweepSums
}

// Create starts new tables for the run folder dir, which the caller keeps from
// other writers. An earlier run's tables stay as they are until Commit.
func Create(dir string, plan Plan) (*Writer, error) {
	if plan.K == nil {
		plan.K = []int{1, 5, 10, 50, 100}
	}
	plan.K = slices.Compact(slices.Sorted(slices.Values(plan.K)))
	if plan.Rules == nil {
		plan.Rules = aggregators.All()
	}
	w := &Writer{plan: plan, outcomes: newOutcomeWriter(plan), bootstrap: stats.NewBootstrap(plan.Seed), sweeps: sweepSums{}}
	all := schemas()
	all[outcomesTable] = w.outcomes.schema
	var err error
	if w.files, err = newStaging(dir, all); err != nil {
		return nil, fmt.Errorf("writing the tables: %w", err)
	}
	return w, nil
}

// Add adds the next unit. Those of one configuration must come together. The
// Writer keeps u for a while, so the caller must not change it.
func (w *Writer) Add(u *Unit) error {
	return w.try(func() error {
		if len(u.Verdicts) != len(u.Candidates) {
			return fmt.Errorf("%s of %s has %d samples and %d verdicts", u.TaskID, u.Config, len(u.Candidates), len(u.Verdicts))
		}
		if err := w.outcomes.planned(u); err != nil {
			return err
		}
		if w.config == nil || w.config.name != u.Config {
			if err := w.endConfig(); err != nil {
				return err
			}
			if slices.ContainsFunc(w.done, func(c ConfigRow) bool { return c.Config == u.Config }) {
				return fmt.Errorf("the tasks of %s do not come together", u.Config)
			}
			w.config = newConfigTotals(u.Config)
		}
		w.batch, w.bytes = append(w.batch, u), w.bytes+u.size()
		if len(w.batch) >= batchUnits || w.bytes >= batchBytes {
			return w.writeBatch()
		}
		return nil
	})
}

// Commit completes the tables, puts them in place, and writes the manifest.
// configs describes the configurations; one that has no unit is left out.
func (w *Writer) Commit(m Manifest, configs []Config) error {
	defer w.Discard()
	return w.try(func() error {
		if err := w.endConfig(); err != nil {
			return err
		}
		for _, c := range configs {
			if i := slices.IndexFunc(w.done, func(row ConfigRow) bool { return row.Config == c.Name }); i >= 0 {
				w.done[i] = ConfigRow{c.Name, c.Dataset, c.Model, c.Thinking, w.done[i].Tasks, w.done[i].Samples, c.InputTokens, c.OutputTokens, c.Cost}
			}
		}
		var keys []series
		if len(w.done) > 1 {
			keys = w.pooled.common(len(w.done))
		}
		if err := cmp.Or(
			Configs.put(w.files, w.done),
			PooledAccuracies.put(w.files, w.pooled.accuracy(keys, w.bootstrap)),
			PooledSignificances.put(w.files, significance(w.pooled.matches(keys, nil), w.bootstrap)),
			PooledSweeps.put(w.files, w.sweeps.rows(Pooled, keys)),
			w.outcomes.flush(w.files.files[outcomesTable]),
		); err != nil {
			return err
		}
		m.Format, m.Seed, m.Strategies = Format, w.plan.Seed, []string{}
		for _, key := range w.pooled.order {
			m.Strategies = appendNew(m.Strategies, key.strategy)
		}
		return w.files.publish(m)
	})
}

// Discard drops what has not been committed. It may follow Commit.
func (w *Writer) Discard() {
	w.files.discard()
	if w.err == nil {
		w.err = errors.New("the tables are closed")
	}
}

func (w *Writer) try(f func() error) error {
	if w.err == nil {
		if err := f(); err != nil {
			w.err = fmt.Errorf("writing the tables: %w", err)
		}
	}
	return w.err
}

// size is roughly the memory that u takes up.
func (u *Unit) size() int {
	perSample := len(u.Examples) + len(u.Tests)
	for _, p := range u.Probes {
		perSample += len(p.Inputs)
	}
	size := 16 * perSample * len(u.Candidates)
	for _, c := range u.Candidates {
		size += len(c.Code) + len(c.Raw)
	}
	return size
}

// writeBatch writes one batch to each table that holds units.
func (w *Writer) writeBatch() error {
	if len(w.batch) == 0 {
		return nil
	}
	units := mapped(w.batch, func(u *Unit) *analysis { return analyse(u, w.plan.Rules) })
	w.batch, w.bytes = nil, 0
	for _, a := range units {
		w.config.add(a, w.plan.Rules)
	}
	steps := []func() error{
		func() error {
			for _, a := range units {
				for i := range a.Probes {
					if err := w.outcomes.write(w.files.files[outcomesTable], a.Unit, &a.Probes[i], a.clusters[i]); err != nil {
						return err
					}
				}
			}
			return nil
		},
		putEach(w.files, Candidates, units, (*analysis).candidateRows),
		putEach(w.files, Clusters, units, func(a *analysis) []ClusterRow { return slices.Concat(a.clusters...) }),
		putEach(w.files, Assertions, units, func(a *analysis) []CheckRow { return a.checkRows(a.Tests) }),
		putEach(w.files, Examples, units, func(a *analysis) []CheckRow { return a.checkRows(a.Examples) }),
		putEach(w.files, Inputs, units, (*analysis).inputRows),
		putEach(w.files, Verdicts, units, (*analysis).verdictRows),
		putEach(w.files, Probes, units, func(a *analysis) []ProbeRow { return a.probes }),
		putEach(w.files, Tasks, units, func(a *analysis) []TaskRow { return []TaskRow{a.row(0)} }),
	}
	return parallel(len(steps), func(i int) error { return steps[i]() })
}

func putEach[T any](files *staging, t Table[T], units []*analysis, rows func(*analysis) []T) func() error {
	return func() error {
		each := make([][]T, len(units))
		for i, a := range units {
			each[i] = rows(a)
		}
		return t.put(files, slices.Concat(each...))
	}
}

// endConfig writes one batch to each table that holds configurations.
func (w *Writer) endConfig() error {
	if w.config == nil {
		return nil
	}
	if err := w.writeBatch(); err != nil {
		return err
	}
	c := w.config
	w.config, w.done = nil, append(w.done, ConfigRow{Config: c.name, Tasks: len(c.tasks), Samples: c.samples})

	picks := slices.DeleteFunc(c.picks, func(p Pick) bool { return !c.applies[p.Aggregator] })
	var board scoreboard
	board.add(picks, c.tasks, c.strategies)
	w.pooled.add(picks, c.tasks, c.strategies)
	for key, sum := range c.sweeps {
		w.sweeps.at(key).add(&sum.curve, sum.extent)
	}
	return cmp.Or(
		Picks.put(w.files, picks),
		PassAtKs.put(w.files, passAtK(c.tasks, w.plan.K)),
		Labels.put(w.files, c.labelRows()),
		Accuracies.put(w.files, board.accuracy(board.order, w.bootstrap)),
		Significances.put(w.files, significance(board.matches(board.order, nil), w.bootstrap)),
		OracleGaps.put(w.files, oracleGaps(picks)),
		Sweeps.put(w.files, c.sweeps.rows(c.name, board.order)),
	)
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
