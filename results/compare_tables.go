package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"semvote/internal/table"
)

// screenRows is how many configurations a table lists unless they are named.
const screenRows = 20

// Tables returns the comparison as a person reads it: the rules ranked, then
// the configurations. If the query was Complete, every pair's test follows.
func (c *Comparison) Tables() []*table.Table {
	s, st := c.selection, &c.Standing
	if len(c.Sizes) == 1 {
		st = &c.Sizes[0]
	}
	var tables []*table.Table
	if len(c.Sizes) > 1 {
		tables = append(tables, c.bySize())
	} else {
		if !s.gradeOnly() || len(s.own) > 0 {
			tables = append(tables, s.ranking(st))
		}
		if len(s.Configs) > 1 || len(tables) == 0 {
			tables = append(tables, s.byConfig(st))
		}
		between := slices.DeleteFunc(slices.Clone(st.Significance), func(p Significance) bool { return p.ConfigB == "" })
		if len(between) > 0 {
			tables = append(tables, s.pairs("Configurations compared", between))
		}
	}
	if _, pairs := s.headline(st); s.Complete && len(pairs) > 0 {
		tables = append(tables, s.pairs("All pairs"+s.subject(st), pairs))
	}
	last := tables[len(tables)-1]
	last.Notes = append(last.Notes, c.Notes...)
	return tables
}

// headline returns the rows of the one configuration, or of all pooled.
func (s *selection) headline(st *Standing) ([]Accuracy, []Significance) {
	if len(s.Configs) == 1 {
		return st.Accuracy, st.Significance
	}
	return st.PooledAccuracy, st.PooledSignificance
}

// subject says in a title what the headline rows are about.
func (s *selection) subject(st *Standing) string {
	subject := fmt.Sprintf(" in %d configurations pooled", len(s.Configs))
	if len(s.Configs) == 1 {
		subject = " in " + s.Configs[0]
	}
	if st != nil && st.D+st.N > 0 {
		subject += " at " + st.size()
	}
	return subject
}

func (st *Standing) size() string {
	var parts []string
	if st.D > 0 {
		parts = append(parts, fmt.Sprint("D=", st.D))
	}
	if st.N > 0 {
		parts = append(parts, fmt.Sprint("N=", st.N))
	}
	return cmp.Or(strings.Join(parts, " "), "all")
}

// inputs names the first strategy for a title.
func (s *selection) inputs() string {
	if s.gradeOnly() {
		return ""
	}
	return ", " + s.Strategies[0] + " inputs"
}

// ranked returns the rows of one strategy, best first, and the reference rows last.
func (s *selection) ranked(rows []Accuracy, strategy string) []Accuracy {
	rows = slices.DeleteFunc(slices.Clone(rows), func(a Accuracy) bool { return a.Strategy != strategy })
	rank := func(a Accuracy) float64 {
		if isReference(a.Aggregator) {
			return -1
		}
		return of(s.Tier, a.Base, a.Plus)
	}
	slices.SortStableFunc(rows, func(a, b Accuracy) int { return cmp.Compare(rank(b), rank(a)) })
	return rows
}

// cell prints one rule's score, or nothing if rows lack it.
func (s *selection) cell(rows []Accuracy, strategy, aggregator string) string {
	i := slices.IndexFunc(rows, func(a Accuracy) bool { return a.Strategy == strategy && a.Aggregator == aggregator })
	if i < 0 {
		return ""
	}
	return table.Percent(of(s.Tier, rows[i].Base, rows[i].Plus))
}

func (s *selection) ranking(st *Standing) *table.Table {
	all, pairs := s.headline(st)
	rows := s.ranked(all, s.Strategies[0])
	if len(rows) == 0 {
		return &table.Table{Notes: []string{"No rule has picks" + s.subject(st) + "."}}
	}
	best, tier := rows[0], string(s.Tier)
	others := slices.DeleteFunc(slices.Clone(s.Strategies[1:]), func(strategy string) bool { return s.cell(all, strategy, Random) == "" })
	t := table.New(fmt.Sprintf("Tasks solved (%%)%s: %d tasks%s", s.subject(st), best.Tasks, s.inputs()), "rule").
		Figures("base", "plus", tier+" 95% CI", "vs best", "95% CI", "p_holm", "abstains").Figures(others...)
	for _, a := range rows {
		_, low, high := a.On(s.Tier)
		row := []string{a.Aggregator, table.Percent(a.Base), table.Percent(a.Plus), table.Interval(table.Percent, low, high), "", "", "", ""}
		for _, p := range pairs {
			if p.A == best.Aggregator {
				p = p.Reversed()
			}
			if p.A == a.Aggregator && p.B == best.Aggregator && p.Strategy == a.Strategy && p.Tier == s.Tier && p.StrategyB+p.ConfigB == "" {
				row[4], row[5], row[6] = marked(&p), table.Interval(table.Points, p.Low, p.High), table.P(p.PHolm)
			}
		}
		if !isReference(a.Aggregator) {
			row[7] = strconv.Itoa(a.Abstained)
		}
		for _, strategy := range others {
			row = append(row, s.cell(all, strategy, a.Aggregator))
		}
		t.Add(row...)
	}
	t.Note("~ not significant after Holm's correction. random is pass@1; oracle is right if any sample is.")
	if len(others) > 0 {
		t.Note(fmt.Sprintf("Under %s: the %s score with those inputs.", list(others), tier))
	}
	if len(s.Configs) > 1 {
		var partly []string
		for _, a := range st.Accuracy {
			if s.cell(all, a.Strategy, a.Aggregator) == "" && a.Strategy == s.Strategies[0] {
				partly = appendNew(partly, a.Aggregator)
			}
		}
		if len(partly) > 0 {
			t.Note("In only some configurations, which --configs can name: " + list(partly) + ".")
		}
	}
	return t
}

// marked prints a difference, with ~ before one that is not significant.
func marked(p *Significance) string {
	if p.Significant() {
		return table.Points(p.Diff)
	}
	return "~ " + table.Points(p.Diff)
}

func (s *selection) byConfig(st *Standing) *table.Table {
	strategy, rules := s.Strategies[0], s.named.Aggregators
	if len(rules) == 0 && !s.gradeOnly() {
		if rows := s.ranked(st.PooledAccuracy, strategy); len(rows) > 0 {
			rules = append(rules, rows[0].Aggregator)
		}
		rules = append(rules, "semantic", "majority", "first")
	}
	var shown []string
	for _, rule := range slices.Concat(rules, s.ownNames(), []string{Random, Oracle}) {
		if s.cell(st.Accuracy, strategy, rule) != "" {
			shown = appendNew(shown, rule)
		}
	}
	t := table.New(fmt.Sprintf("By configuration: %s tests%s", s.Tier, s.inputs()), "config").Figures("tasks").Figures(shown...)
	if s.gradeOnly() {
		t.Figures("random 95% CI")
		t.Note("random is pass@1; oracle is right if any sample is.")
	}
	add := func(name string, rows []Accuracy) {
		i := slices.IndexFunc(rows, func(a Accuracy) bool { return a.Aggregator == Random })
		if i < 0 {
			return
		}
		row := []string{name, strconv.Itoa(rows[i].Tasks)}
		for _, rule := range shown {
			row = append(row, s.cell(rows, strategy, rule))
		}
		if _, low, high := rows[i].On(s.Tier); s.gradeOnly() {
			row = append(row, table.Interval(table.Percent, low, high))
		}
		t.Add(row...)
	}
	for _, config := range s.listed(t) {
		add(config, slices.DeleteFunc(slices.Clone(st.Accuracy), func(a Accuracy) bool { return a.Config != config }))
	}
	add(pooledRow, st.PooledAccuracy)
	return t
}

const pooledRow = "pooled"

func (s *selection) ownNames() (names []string) {
	for _, rule := range s.own {
		names = append(names, rule.name)
	}
	return names
}

// listed returns the configurations that get a row of t, and notes any others.
func (s *selection) listed(t *table.Table) []string {
	if len(s.Configs) <= screenRows || len(s.named.Configs) > 0 || s.Complete {
		return s.Configs
	}
	t.Note(fmt.Sprintf("The pooled row includes %d more configurations; semvote export has them all.", len(s.Configs)-screenRows))
	return s.Configs[:screenRows]
}

func (c *Comparison) bySize() *table.Table {
	s := c.selection
	t := table.New(fmt.Sprintf("Tasks solved (%%)%s with D inputs and N samples: %s tests", s.subject(nil), s.Tier), "rule", "inputs")
	standings := append(slices.Clone(c.Sizes), c.Standing)
	for i := range standings {
		t.Figures(standings[i].size())
	}
	full, _ := s.headline(&c.Standing)
	for _, strategy := range s.Strategies {
		for _, a := range s.ranked(full, strategy) {
			row := []string{a.Aggregator, strategy}
			for i := range standings {
				rows, _ := s.headline(&standings[i])
				row = append(row, s.cell(rows, strategy, a.Aggregator))
			}
			if row[2] != "" {
				t.Add(row...)
			}
		}
	}
	t.Note("A single size, or --json, gives intervals and tests.")
	return t
}

// pairs lists tests on the selection's tier.
func (s *selection) pairs(title string, rows []Significance) *table.Table {
	t := table.New(fmt.Sprintf("%s: a less b, in points on the %s tests", title, s.Tier), "a", "b", "under").
		Figures("tasks", "diff", "95% CI", "wins", "losses", "p", "p_exact", "p_holm")
	t.Note("~ not significant after Holm's correction.")
	for _, p := range rows {
		if p.Tier != s.Tier {
			continue
		}
		a, b, under, exact := p.A, p.B, p.Strategy, ""
		switch {
		case p.ConfigB != "" && p.A == Random:
			a, b, under = p.Config, p.ConfigB, "pass@1"
			if p.Dropped > 0 {
				t.Note(fmt.Sprintf("Tasks dropped, as only one of %s and %s has them: %d.", a, b, p.Dropped))
			}
		case p.ConfigB != "":
			a, b, under = p.Config, p.ConfigB, p.A
			if s.Complete && len(s.Strategies) > 1 {
				under += ", " + p.Strategy
			}
		case p.StrategyB != "":
			a, b, under = p.Strategy, p.StrategyB, p.A
		}
		if p.PExact != nil {
			exact = table.P(*p.PExact)
		}
		t.Add(a, b, under, strconv.Itoa(p.Tasks), marked(&p), table.Interval(table.Points, p.Low, p.High),
			strconv.Itoa(p.Wins), strconv.Itoa(p.Losses), table.P(p.P), exact, table.P(p.PHolm))
	}
	return t
}
