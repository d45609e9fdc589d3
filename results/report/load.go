package report

import (
	"cmp"
	"fmt"
	"slices"

	"semvote/results"
	"semvote/results/report/page"
	"semvote/results/stats"
)

// load reads all that the report needs but the programs and their outcomes.
func load(r *results.Run) (*study, error) {
	s := &study{manifest: r.Manifest, bootstrap: stats.NewBootstrap(r.Manifest.Seed)}
	var err error
	named := map[string]*config{}
	each(r, results.Configs, &err, func(row *results.ConfigRow) {
		c := &config{ConfigRow: *row, position: len(s.configs), index: map[string]int{}, marks: map[series][]mark{}, probes: map[string][]probe{}}
		c.scope = newScope(row.Config, c)
		s.configs, named[row.Config] = append(s.configs, c), c
	})
	each(r, results.Tasks, &err, func(t *results.TaskRow) {
		c, row := named[t.Config], *t
		row.Prompt = ""
		c.index[t.TaskID], c.tasks = len(c.tasks), append(c.tasks, row)
	})
	each(r, results.Picks, &err, func(p *results.Pick) { named[p.Config].addPick(p) })
	each(r, results.Probes, &err, func(p *results.ProbeRow) {
		c := named[p.Config]
		if c.probes[p.Strategy] == nil {
			c.probes[p.Strategy] = make([]probe, len(c.tasks))
		}
		c.probes[p.Strategy][c.index[p.TaskID]] = probe{p.Inputs, p.Clusters, p.Largest}
	})
	each(r, results.PassAtKs, &err, func(p *results.PassAtK) { named[p.Config].passAtK = append(named[p.Config].passAtK, *p) })
	each(r, results.Labels, &err, func(l *results.LabelCount) { named[l.Config].labels = append(named[l.Config].labels, *l) })
	each(r, results.Accuracies, &err, func(a *results.Accuracy) { named[a.Config].addAccuracy(a) })
	each(r, results.Significances, &err, func(p *results.Significance) { named[p.Config].addPair(p) })

	pooled := newScope("all configurations", s.configs...)
	pooled.whole = true
	each(r, results.PooledAccuracies, &err, pooled.addAccuracy)
	each(r, results.PooledSignificances, &err, pooled.addPair)
	each(r, results.PooledSweeps, &err, pooled.addSweep)
	each(r, results.OracleGaps, &err, func(g *results.OracleGap) {
		named[g.Config].addGap(g)
		pooled.addGap(g)
	})

	s.choose(pooled)
	featured := s.featured()
	each(r, results.Sweeps, &err, func(row *results.Sweep) {
		if row.Strategy == s.strategy && slices.Contains(featured, row.Aggregator) {
			named[row.Config].addSweep(row)
		}
	})
	for _, c := range s.overall.members {
		c.markSweeps(s.overall)
	}
	return s, err
}

// each calls f with the rows of a table, unless there has been an error.
func each[T any](r *results.Run, t results.Table[T], err *error, f func(*T)) {
	if *err != nil {
		return
	}
	for row, rowErr := range t.Rows(r) {
		if *err = rowErr; rowErr == nil {
			f(row)
		}
	}
}

// choose settles what the headline is about.
func (s *study) choose(pooled *scope) {
	s.overall = pooled
	if i := slices.IndexFunc(s.configs, func(c *config) bool { return len(c.marks) > 0 }); i >= 0 && len(pooled.order) == 0 {
		s.overall = s.configs[i].scope
	}
	strategies := s.overall.strategies()
	if len(strategies) == 0 {
		return
	}
	s.strategy = MainStrategy(strategies)
	if ranked := s.ranked(); len(ranked) > 0 {
		s.best = ranked[0]
	}
}

// MainStrategy returns the one of a run's strategies that is shown where only one can be.
func MainStrategy(strategies []string) string {
	return strategies[max(0, slices.Index(strategies, "sketch"))]
}

// ranked lists the rules from the highest score on the plus tests down.
func (s *study) ranked() []string {
	rules := s.overall.rules(s.strategy)
	slices.SortStableFunc(rules, func(a, b string) int {
		return cmp.Compare(s.overall.accuracy[s.main(b)].Plus, s.overall.accuracy[s.main(a)].Plus)
	})
	return rules
}

func (c *config) addPick(p *results.Pick) {
	key := series{p.Strategy, p.Aggregator}
	if c.marks[key] == nil {
		c.marks[key] = slices.Repeat([]mark{{base: page.Absent, plus: page.Absent}}, len(c.tasks))
	}
	m := mark{letter(p.BaseFate), letter(p.PlusFate), int8(100*p.Confidence + 1e-9), int32(p.Sample)}
	if p.Sample == results.Abstained {
		m.confidence = -1
	}
	c.marks[key][c.index[p.TaskID]] = m
}

func (sc *scope) addAccuracy(a *results.Accuracy) {
	key := series{a.Strategy, a.Aggregator}
	sc.order, sc.accuracy[key] = append(sc.order, key), a
}

func (sc *scope) addPair(s *results.Significance) {
	sc.pairs[pair{series{s.Strategy, s.A}, series{cmp.Or(s.StrategyB, s.Strategy), s.B}, s.Tier}] = s
}

func (sc *scope) addGap(g *results.OracleGap) {
	key := gapKey{series{g.Strategy, g.Aggregator}, g.Tier}
	if sc.gaps[key] == nil {
		sc.gaps[key] = new(results.OracleGap)
	}
	sc.gaps[key].Add(g)
}

func (sc *scope) addSweep(row *results.Sweep) {
	key := sweepKey{series{row.Strategy, row.Aggregator}, row.Axis}
	sc.sweeps[key] = append(sc.sweeps[key], *row)
}

// at names the series of a rule that was given at most size inputs or samples.
func (k sweepKey) at(size int) series {
	noun := map[string]string{results.AxisD: "input", results.AxisN: "sample"}[k.axis]
	return series{k.strategy, fmt.Sprintf("%s with %s", k.rule, counted(size, noun))}
}

// markSweeps gives c a series for each size in overall's sweeps. Where c has
// fewer inputs or samples than that, all of them stand for it.
func (c *config) markSweeps(overall *scope) {
	for key, rows := range c.sweeps {
		for _, wanted := range overall.sweeps[key] {
			row := rows[len(rows)-1]
			if i := slices.IndexFunc(rows, func(r results.Sweep) bool { return r.Size >= wanted.Size }); i >= 0 {
				row = rows[i]
			}
			marks := slices.Clone(c.marks[key.series])
			for i := range marks {
				if marks[i].plus != page.Absent {
					marks[i] = mark{base: letter(results.Solved), plus: letter(results.Solved)}
				}
			}
			for _, id := range row.BaseFailed {
				marks[c.index[id]].base = page.Wrong
			}
			for _, id := range row.PlusFailed {
				marks[c.index[id]].plus = page.Wrong
			}
			c.marks[key.at(wanted.Size)] = marks
		}
	}
}
