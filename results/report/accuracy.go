package report

import (
	"fmt"
	"strconv"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

// accuracy gives each rule's score in each configuration.
func (s *study) accuracy() *document.Section {
	if len(s.configs) == 1 {
		return nil // the headline's table is all there is
	}
	section := &document.Section{ID: "accuracy", Title: "Each configuration"}
	rules := s.allRules()
	keys := s.withReferences(rules)
	for _, tier := range tiers {
		t := document.NewTable("accuracy-"+string(tier), fmt.Sprintf("pass@1 (%%) on the %s tests, %s inputs", tier, s.strategy), "configuration").
			Numbers(rules...).Numbers(results.Random, results.Oracle)
		t.Folded = tier == results.Base
		for _, sc := range s.scopes() {
			t.Add(append([]document.Cell{plain(sc.name)}, sc.accuracyCells(keys, tier)...)...)
		}
		t.Note("Brackets hold 95% intervals. To pool, every pick counts once and a task's picks are resampled together. Only a rule that every configuration has is pooled.")
		section.Add(t)
	}
	return section
}

// significance compares the rules in pairs.
func (s *study) significance() *document.Section {
	rules := s.ranked()
	if len(rules) < 2 {
		return nil
	}
	section := &document.Section{ID: "significance", Title: "Significance"}
	section.Add(document.Paragraph("Two rules are compared on the same tasks, so a difference can be sure although the intervals of their scores overlap. " +
		"It counts as significant when Holm's correction, over all pairs of rules, leaves p below 0.05."))

	forest := figure.Forest{Axis: fmt.Sprintf("Lead of %s in pass@1 (points)", table.Line(s.best))}
	for _, rule := range rules[1:] {
		d, _ := s.overall.versus(s.main(s.best), s.main(rule), results.Plus)
		forest.Rows = append(forest.Rows, forestRow(rule, d))
	}
	section.Add(document.Figures{{ID: "significance", Chart: forest,
		Caption: fmt.Sprintf("How far %s is ahead of each other rule, with 95%% intervals. Plus tests, %s.", s.best, s.basis())}})

	if len(s.overall.members) > 1 {
		rival := semantic
		if s.best == semantic || len(s.having(semantic)) == 0 {
			rival = rules[1]
		}
		section.Add(s.byConfiguration("lead", s.best, rival)...)
		if len(s.having(semantic, weighted)) == 2 && rival != weighted && s.best != weighted {
			section.Add(s.byConfiguration("semantic-weighted", semantic, weighted)...)
		}
	}
	for _, tier := range tiers {
		t := pairTable("pairs-"+string(tier), fmt.Sprintf("Every pair of rules on the %s tests, %s", tier, s.basis()), "a", "b")
		for i, a := range rules {
			for _, b := range rules[i+1:] {
				s.overall.addPairRow(t, s.main(a), s.main(b), tier, plain(a), plain(b))
			}
		}
		section.Add(t)
	}
	return section
}

// byConfiguration compares two rules in each configuration.
func (s *study) byConfiguration(id, a, b string) []document.Block {
	title := fmt.Sprintf("%s minus %s in each configuration, plus tests, %s inputs", a, b, s.strategy)
	t := pairTable(id, title, "configuration")
	forest := figure.Forest{Axis: table.Line(fmt.Sprintf("%s minus %s (points)", a, b))}
	for _, sc := range s.scopes() {
		if d, ok := sc.versus(s.main(a), s.main(b), results.Plus); ok {
			forest.Rows = append(forest.Rows, forestRow(sc.name, d))
			sc.addPairRow(t, s.main(a), s.main(b), results.Plus, plain(sc.name))
		}
	}
	if len(s.configs) > maxChartRows {
		return []document.Block{t}
	}
	return []document.Block{document.Figures{{ID: id, Chart: forest, Caption: title + ", with 95% intervals."}}, t}
}

func pairTable(id, title string, names ...string) *document.Table {
	t := document.NewTable(id, title, names...).Numbers("difference", "wins", "losses", "p", "exact p", "Holm's p")
	t.Folded = true
	t.Note(differenceNote)
	t.Note("Wins and losses count tasks. p is the bootstrap's, which is too small where few tasks differ; the exact p is McNemar's.")
	return t
}

func (sc *scope) addPairRow(t *document.Table, a, b series, tier results.Tier, names ...document.Cell) {
	d, ok := sc.versus(a, b, tier)
	if !ok {
		return
	}
	cell := func(text, show string) document.Cell {
		return sc.cell(text, query{of: a, vs: b, tier: tier, show: show})
	}
	exact := missing
	if d.PExact != nil {
		exact = cell(table.P(*d.PExact), "")
	}
	t.Add(append(names, sc.versusCell(a, b, tier), cell(strconv.Itoa(d.Wins), "wins"), cell(strconv.Itoa(d.Losses), "losses"),
		cell(table.P(d.P), ""), exact, cell(table.P(d.PHolm), ""))...)
}
