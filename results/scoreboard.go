package results

import (
	"slices"

	"semvote/results/stats"
)

// A series is one rule under one strategy.
type series struct{ strategy, aggregator string }

func isReference(aggregator string) bool { return aggregator == Random || aggregator == Oracle }

// A scoreboard holds the tallies of one configuration, or of several pooled.
type scoreboard struct {
	order   []series
	tallies map[series]*Tally
	configs map[series]int // how many have the series
}

// add counts one configuration's picks and, under each strategy, its reference rows.
func (s *scoreboard) add(picks []Pick, tasks []TaskRow, strategies []string) {
	if s.tallies == nil {
		s.tallies, s.configs = map[series]*Tally{}, map[series]int{}
	}
	seen := map[series]*Tally{}
	tally := func(key series) *Tally {
		if t := seen[key]; t != nil {
			return t
		}
		if s.configs[key]++; s.configs[key] == 1 {
			s.order, s.tallies[key] = append(s.order, key), new(Tally)
		}
		seen[key] = s.tallies[key]
		return seen[key]
	}
	for _, strategy := range strategies {
		for i := range picks {
			if p := &picks[i]; p.Strategy == strategy {
				tally(series{strategy, p.Aggregator}).Add(p)
			}
		}
		for i := range tasks {
			for _, reference := range []string{Random, Oracle} {
				tally(series{strategy, reference}).AddReference(&tasks[i], strategy, reference)
			}
		}
	}
}

// common lists the series that every one of n configurations has. Only those
// can be pooled: any other would be scored on other candidates than its rivals.
func (s *scoreboard) common(n int) []series {
	return slices.DeleteFunc(slices.Clone(s.order), func(key series) bool { return s.configs[key] < n })
}

func (s *scoreboard) accuracy(keys []series, b *stats.Bootstrap) []Accuracy {
	return mapped(keys, func(key series) Accuracy { return s.tallies[key].Accuracy(b) })
}

// A match is a comparison to be made.
type match struct {
	a, b *Tally
	tier Tier
}

// matches pairs the rules under each strategy, and the strategies under each
// rule. A reference row takes part only if it is named.
func (s *scoreboard) matches(keys []series, named []string) []match {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key series) bool {
		return isReference(key.aggregator) && !slices.Contains(named, key.aggregator)
	})
	var rules, strategies []match
	for _, tier := range Tiers {
		for i, a := range keys {
			for _, b := range keys[i+1:] {
				m := match{s.tallies[a], s.tallies[b], tier}
				if a.strategy == b.strategy {
					rules = append(rules, m)
				} else if a.aggregator == b.aggregator && !isReference(a.aggregator) {
					strategies = append(strategies, m)
				}
			}
		}
	}
	return append(rules, strategies...)
}

func significance(matches []match, b *stats.Bootstrap) []Significance {
	rows := mapped(matches, func(m match) Significance { return m.a.Versus(m.b, m.tier, b) })
	rows = slices.DeleteFunc(rows, func(s Significance) bool { return s.Tasks == 0 })
	Correct(rows)
	return rows
}

// oracleGaps counts the fates of one configuration's picks.
func oracleGaps(picks []Pick) []OracleGap {
	var rows []OracleGap
	first := map[series]int{}
	for i := range picks {
		p := &picks[i]
		at, ok := first[series{p.Strategy, p.Aggregator}]
		if !ok {
			at = len(rows)
			first[series{p.Strategy, p.Aggregator}] = at
			for _, tier := range Tiers {
				rows = append(rows, OracleGap{Config: p.Config, Strategy: p.Strategy, Aggregator: p.Aggregator, Tier: tier})
			}
		}
		for j, tier := range Tiers {
			rows[at+j].count(p.Fate(tier), 1)
		}
	}
	return rows
}

func (g *OracleGap) count(f Fate, n int) {
	switch f {
	case Solved:
		g.Solved += n
	case GenerationFailure:
		g.GenerationFailures += n
	case Abstention:
		g.Abstained += n
	case Blind:
		g.Blind += n
	case Outvoted:
		g.Outvoted += n
	}
	g.Tasks += n
	g.SelectionFailures = g.Abstained + g.Blind + g.Outvoted
}

// Add adds the counts of another row to g.
func (g *OracleGap) Add(o *OracleGap) {
	g.count(Solved, o.Solved)
	g.count(GenerationFailure, o.GenerationFailures)
	g.count(Abstention, o.Abstained)
	g.count(Blind, o.Blind)
	g.count(Outvoted, o.Outvoted)
}

func passAtK(tasks []TaskRow, ks []int) []PassAtK {
	var rows []PassAtK
	for _, k := range ks {
		row := PassAtK{K: k}
		for _, t := range tasks {
			if t.Samples >= k {
				row.Config = t.Config
				row.Tasks++
				row.Base += stats.PassAtK(t.Samples, t.BasePasses, k)
				row.Plus += stats.PassAtK(t.Samples, t.PlusPasses, k)
			}
		}
		if row.Tasks > 0 {
			row.Base /= float64(row.Tasks)
			row.Plus /= float64(row.Tasks)
			rows = append(rows, row)
		}
	}
	return rows
}
