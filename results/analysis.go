package results

import (
	"cmp"
	"slices"

	"semvote/aggregators"
	"semvote/internal/label"
)

// An analysis is what follows from one unit alone.
type analysis struct {
	*Unit
	picks    []Pick         // by probe, then rule
	curves   []curve        // likewise
	probes   []ProbeRow     // by probe
	clusters [][]ClusterRow // likewise
}

func analyse(u *Unit, rules []aggregators.Rule) *analysis {
	a := &analysis{Unit: u, picks: u.Picks(rules, 0, 0)}
	for i := range u.Probes {
		p := &u.Probes[i]
		clusters := u.clusterRows(p)
		a.clusters, a.probes = append(a.clusters, clusters), append(a.probes, u.probeRow(p, clusters))
		a.curves = append(a.curves, u.curves(p, rules, a.picks[i*len(rules):])...)
	}
	return a
}

// configTotals gathers the analyses of one configuration. Only at its end is it
// known which rules apply to any of its tasks.
type configTotals struct {
	name       string
	strategies []string
	tasks      []TaskRow
	samples    int
	labels     map[LabelCount]int
	picks      []Pick
	sweeps     sweepSums
	applies    map[string]bool // by rule
}

func newConfigTotals(name string) *configTotals {
	return &configTotals{name: name, labels: map[LabelCount]int{}, sweeps: sweepSums{}, applies: map[string]bool{}}
}

func (c *configTotals) add(a *analysis, rules []aggregators.Rule) {
	c.tasks = append(c.tasks, a.row(0))
	c.samples += len(a.Candidates)
	for _, v := range a.Verdicts {
		c.labels[LabelCount{Config: c.name, Label: label.Of(v.Base, v.Plus), Kind: v.Kind}]++
	}
	for _, rule := range rules {
		c.applies[rule.Name] = c.applies[rule.Name] || a.applies(rule)
	}
	c.picks = append(c.picks, a.picks...)
	for i, p := range a.picks {
		c.strategies = appendNew(c.strategies, p.Strategy)
		sum := c.sweeps.at(series{p.Strategy, p.Aggregator})
		sum.add(&a.curves[i], a.extent(&a.Probes[i/len(rules)]))
		sum.noteFailures(&a.curves[i], a.TaskID)
	}
}

func (c *configTotals) labelRows() []LabelCount {
	var rows []LabelCount
	for row, n := range c.labels {
		row.Samples = n
		rows = append(rows, row)
	}
	// Backwards by label, PASS comes first.
	slices.SortFunc(rows, func(a, b LabelCount) int { return cmp.Or(cmp.Compare(b.Label, a.Label), cmp.Compare(a.Kind, b.Kind)) })
	return rows
}
