package report

import (
	"fmt"
	"slices"

	"semvote/internal/label"
	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

func (c *config) passAt1(s *study, tier results.Tier) document.Cell {
	return c.cell(estimateText(s.estimate(c.members, score(series{rule: results.Random}, tier))), query{tier: tier})
}

// gradeHeadline is the first screen of a run that made no picks.
func (s *study) gradeHeadline() *document.Section {
	section := s.samples()
	random := func(c *config, tier results.Tier) float64 {
		return score(series{rule: results.Random}, tier).mean(c.members)
	}
	var lead string
	switch len(s.configs) {
	case 0:
		section.Blocks, lead = nil, "No task is finished yet."
	case 1:
		c := s.configs[0]
		lead = fmt.Sprintf("pass@1 of %s is %s%% on the plus tests, and %s%% on the base tests.", c.name, table.Percent(random(c, results.Plus)), table.Percent(random(c, results.Base)))
	default:
		low, high := s.configs[0], s.configs[0]
		for _, c := range s.configs {
			if random(c, results.Plus) < random(low, results.Plus) {
				low = c
			} else if random(c, results.Plus) > random(high, results.Plus) {
				high = c
			}
		}
		lead = fmt.Sprintf("pass@1 on the plus tests runs from %s%% (%s) to %s%% (%s).",
			table.Percent(random(low, results.Plus)), low.name, table.Percent(random(high, results.Plus)), high.name)
	}
	opening := []document.Block{document.Lead(lead)}
	if len(s.configs) > 0 {
		opening = append(opening, document.Paragraph("This run only grades. To compare the rules that pick a sample, and to test the paper's claims, give the same samples to semvote run. "+
			"To test whether one configuration beats another, use semvote compare --configs A,B."))
	}
	section.Blocks = slices.Concat(opening, s.warnings(), section.Blocks)
	return section
}

// samples is about the samples themselves, before any rule picks.
func (s *study) samples() *document.Section {
	section := &document.Section{ID: "samples", Title: "The samples"}
	section.Add(s.passTable(results.Plus), s.passTable(results.Base))
	if len(s.configs) <= maxChartRows {
		bars := figure.Bars{Axis: "Samples that fail (%)", Parts: []string{"OVERFIT: passes only the base tests", "fails the base tests"}}
		for _, c := range s.configs {
			overfit, passing := c.labelShare(label.Overfit), c.labelShare(label.Pass)
			bars.Rows = append(bars.Rows, figure.Stack{Name: table.Line(c.name), Values: []float64{100 * overfit, 100 * (1 - passing - overfit)}, Note: table.Percent(overfit) + "%"})
		}
		section.Add(document.Figures{{ID: "labels", Chart: bars, Caption: "Samples that fail the plus tests. On the right, the OVERFIT share: those that the base tests alone would let through."}})
	}
	section.Add(s.labelTable())
	if kinds := s.kindTable(); len(kinds.Columns) > 1 {
		section.Add(kinds)
	}
	if slices.ContainsFunc(s.configs, func(c *config) bool { return c.InputTokens+c.OutputTokens > 0 }) {
		section.Add(s.costTable())
	} else {
		section.Add(document.Paragraph("Tokens and cost are not known: they are recorded only where the run samples a model itself."))
	}
	return section
}

func (s *study) passTable(tier results.Tier) *document.Table {
	var ks []int
	for _, c := range s.configs {
		for _, p := range c.passAtK {
			if p.K > 1 {
				ks = appendNew(ks, p.K)
			}
		}
	}
	slices.Sort(ks)
	t := document.NewTable("pass-at-k-"+string(tier), fmt.Sprintf("pass@k (%%) on the %s tests", tier), "configuration").Numbers("tasks", "samples", "pass@1")
	t.Folded = tier == results.Base && s.best != ""
	for _, k := range ks {
		t.Numbers(fmt.Sprintf("pass@%d", k))
	}
	var partial bool
	for _, c := range s.configs {
		all := query{tier: tier, show: "all"}
		row := []document.Cell{plain(c.name), c.cell(number(int64(c.Tasks)), all), c.cell(number(int64(c.Samples)), all), c.passAt1(s, tier)}
		for _, k := range ks {
			i := slices.IndexFunc(c.passAtK, func(p results.PassAtK) bool { return p.K == k })
			if i < 0 {
				row = append(row, missing)
				continue
			}
			p := c.passAtK[i]
			text := table.Percent(map[results.Tier]float64{results.Base: p.Base, results.Plus: p.Plus}[tier])
			if p.Tasks < c.Tasks {
				text, partial = fmt.Sprintf("%s (%d)", text, p.Tasks), true
			}
			row = append(row, c.cell(text, query{tier: tier}))
		}
		t.Add(row...)
	}
	t.Note("pass@k is the chance that k samples hold a right one. Brackets hold 95% intervals.")
	if partial {
		t.Note("Where only some tasks have k samples, it covers those alone, and their number is in parentheses.")
	}
	return t
}

func (c *config) sampleShare(keep func(results.LabelCount) bool) float64 {
	var n int
	for _, l := range c.labels {
		if keep(l) {
			n += l.Samples
		}
	}
	return float64(n) / float64(max(1, c.Samples))
}

func (c *config) labelShare(name label.Label) float64 {
	return c.sampleShare(func(l results.LabelCount) bool { return l.Label == name })
}

func (s *study) labelTable() *document.Table {
	t := document.NewTable("labels", "Samples (%) by label", "configuration").
		Numbers(string(label.Pass), string(label.Overfit), string(label.FailBoth), "OVERFIT among those that pass base")
	for _, c := range s.configs {
		passing, overfit := c.labelShare(label.Pass), c.labelShare(label.Overfit)
		among := missing
		if passing+overfit > 0 {
			among = c.cell(table.Percent(overfit/(passing+overfit)), query{show: "overfit"})
		}
		t.Add(plain(c.name), c.cell(table.Percent(passing), query{show: "all"}), c.cell(table.Percent(overfit), query{show: "overfit"}),
			c.cell(table.Percent(c.labelShare(label.FailBoth)), query{tier: results.Base}), among)
	}
	return t
}

func (s *study) kindTable() *document.Table {
	var kinds []string
	for _, c := range s.configs {
		for _, l := range c.labels {
			if l.Kind != "" {
				kinds = appendNew(kinds, l.Kind)
			}
		}
	}
	slices.Sort(kinds)
	t := document.NewTable("failures", "Samples (%) by how they fail", "configuration").Numbers(kinds...)
	t.Folded = true
	for _, c := range s.configs {
		row := []document.Cell{plain(c.name)}
		for _, kind := range kinds {
			row = append(row, c.cell(table.Percent(c.sampleShare(func(l results.LabelCount) bool { return l.Kind == kind })), query{}))
		}
		t.Add(row...)
	}
	return t
}

func (s *study) costTable() *document.Table {
	t := document.NewTable("cost", "Tokens and cost", "configuration").Numbers("tokens in", "tokens out", "US dollars")
	add := func(c results.ConfigRow) {
		row := []document.Cell{plain(c.Config), missing, missing, missing}
		if c.InputTokens+c.OutputTokens > 0 {
			row[1], row[2] = plain(number(c.InputTokens)), plain(number(c.OutputTokens))
		}
		if c.Cost > 0 {
			row[3] = plain(fmt.Sprintf("%.2f", c.Cost))
		}
		t.Add(row...)
	}
	total := results.ConfigRow{Config: "total known"}
	for _, c := range s.configs {
		add(c.ConfigRow)
		total.InputTokens += c.InputTokens
		total.OutputTokens += c.OutputTokens
		total.Cost += c.Cost
	}
	if len(s.configs) > 1 {
		add(total)
	}
	t.Note("Tokens out include thinking.")
	return t
}
