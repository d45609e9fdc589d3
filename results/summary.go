package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"semvote/internal/label"
	"semvote/internal/table"
)

// Summary returns the run at a glance: its rules ranked or, if it only grades, its Grades.
func (r *Run) Summary() ([]*table.Table, error) {
	if len(r.Manifest.Strategies) == 0 {
		g, err := r.Grades()
		if err != nil {
			return nil, err
		}
		return g.Tables(), nil
	}
	c, err := r.Compare(Query{})
	if err != nil {
		return nil, err
	}
	return c.Tables(), nil
}

// Grades is what the hidden tests alone say of a run.
type Grades struct {
	Configs []ConfigRow  `json:"configs"`
	PassAtK []PassAtK    `json:"pass_at_k"`
	Labels  []LabelCount `json:"labels"`
	Notes   []string     `json:"notes,omitempty"`

	selection *selection
}

// Grades reads the run's pass@k and its counts of labels.
func (r *Run) Grades() (*Grades, error) {
	s, err := r.selection(Query{})
	if err != nil {
		return nil, err
	}
	g := &Grades{selection: s, Notes: r.notes(s)}
	var errs [3]error
	g.Configs, errs[0] = Configs.Read(r)
	g.PassAtK, errs[1] = PassAtKs.Read(r)
	g.Labels, errs[2] = Labels.Read(r)
	return g, cmp.Or(errs[:]...)
}

// Tables returns pass@k and the labels by configuration, and the failures by kind.
func (g *Grades) Tables() []*table.Table {
	var ks []int
	for _, p := range g.PassAtK {
		ks = append(ks, p.K)
	}
	ks = slices.Compact(slices.Sorted(slices.Values(ks)))
	labels := []label.Label{label.Pass, label.Overfit, label.FailBoth}

	t := table.New("pass@k (%) as base / plus, and samples by label", "config").Figures("tasks")
	for _, k := range ks {
		t.Figures(fmt.Sprint("pass@", k))
	}
	for _, l := range labels {
		t.Figures(string(l))
	}
	fewer := false
	add := func(name string, has func(config string) bool) {
		tasks := 0
		for _, c := range g.Configs {
			if has(c.Config) {
				tasks += c.Tasks
			}
		}
		row := []string{name, strconv.Itoa(tasks)}
		for _, k := range ks {
			p, cell := g.passAt(k, has), ""
			if p.Tasks > 0 {
				cell = table.Percent(p.Base) + " / " + table.Percent(p.Plus)
			}
			if 0 < p.Tasks && p.Tasks < tasks {
				cell, fewer = fmt.Sprintf("(%d) %s", p.Tasks, cell), true
			}
			row = append(row, cell)
		}
		for _, l := range labels {
			row = append(row, strconv.Itoa(g.count(func(c LabelCount) bool { return c.Label == l && has(c.Config) })))
		}
		t.Add(row...)
	}
	for _, config := range g.selection.listed(t) {
		add(config, func(c string) bool { return c == config })
	}
	if len(g.Configs) > 1 {
		add(pooledRow, func(string) bool { return true })
	}
	t.Note("OVERFIT passes the base tests and fails the plus tests.")
	if fewer {
		t.Note("(n): over the n tasks that have k samples or more.")
	}
	t.Notes = append(t.Notes, g.Notes...)
	if failures := g.failures(); len(failures.Rows) > 0 {
		return []*table.Table{t, failures}
	}
	return []*table.Table{t}
}

// passAt pools pass@k over some configurations.
func (g *Grades) passAt(k int, has func(config string) bool) (all PassAtK) {
	for _, p := range g.PassAtK {
		if p.K == k && has(p.Config) {
			all.Tasks += p.Tasks
			weight := float64(p.Tasks) / float64(all.Tasks)
			all.Base += (p.Base - all.Base) * weight
			all.Plus += (p.Plus - all.Plus) * weight
		}
	}
	return all
}

func (g *Grades) count(match func(LabelCount) bool) (samples int) {
	for _, c := range g.Labels {
		if match(c) {
			samples += c.Samples
		}
	}
	return samples
}

func (g *Grades) failures() *table.Table {
	kinds := map[string]int{}
	for _, c := range g.Labels {
		if c.Label != label.Pass {
			kinds[c.Kind] += c.Samples
		}
	}
	all := g.count(func(LabelCount) bool { return true })
	t := table.New("Failures by kind", "kind").Figures("samples", "% of all", string(label.Overfit), string(label.FailBoth))
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), func(a, b string) int { return cmp.Or(kinds[b]-kinds[a], cmp.Compare(a, b)) }) {
		overfit := g.count(func(c LabelCount) bool { return c.Kind == kind && c.Label == label.Overfit })
		t.Add(kind, strconv.Itoa(kinds[kind]), table.Percent(float64(kinds[kind])/float64(all)), strconv.Itoa(overfit), strconv.Itoa(kinds[kind]-overfit))
	}
	return t
}
