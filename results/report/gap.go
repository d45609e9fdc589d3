package report

import (
	"fmt"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/explain"
	"semvote/results/report/figure"
)

// failures lists the ways to miss a task; all but the last are selection failures.
var failures = []results.Fate{results.Abstention, results.Blind, results.Outvoted, results.GenerationFailure}

// A gapRow is one rule in one scope.
type gapRow struct {
	name  string
	scope *scope
	key   series
}

// shares returns the share of tasks with each of the failures.
func (r gapRow) shares(tier results.Tier) (g *results.OracleGap, shares []float64) {
	g = r.scope.gaps[gapKey{r.key, tier}]
	for _, n := range []int{g.Abstained, g.Blind, g.Outvoted, g.GenerationFailures} {
		shares = append(shares, float64(n)/float64(g.Tasks))
	}
	return g, shares
}

// oracleGap says why tasks are missed.
func (s *study) oracleGap() *document.Section {
	section := &document.Section{ID: "oracle-gap", Title: "The oracle gap"}
	section.Add(document.Paragraph("A task with no right sample is a generation failure, which no rule can mend. Any other miss is a selection failure, with one of three causes: " +
		"the rule abstained; the inputs were blind, so that a right sample behaved just as the wrong pick did; or the right samples were outvoted."))

	var byRule, byConfig []gapRow
	for _, rule := range s.ranked() {
		byRule = append(byRule, gapRow{rule, s.overall, s.main(rule)})
	}
	section.Add(gapBlocks("gap-rules", "each rule, "+s.basis(), "rule", byRule)...)
	if len(s.overall.members) > 1 {
		for _, c := range s.overall.members {
			byConfig = append(byConfig, gapRow{c.name, c.scope, s.main(s.best)})
		}
		section.Add(gapBlocks("gap-configurations", fmt.Sprintf("%s in each configuration, %s inputs", s.best, s.strategy), "configuration", byConfig)...)
		if len(s.having(majority)) > 0 {
			section.Add(s.abstentionTable())
		}
	}
	return section
}

func gapBlocks(id, subject, names string, rows []gapRow) []document.Block {
	var causes []string
	for _, f := range failures {
		causes = append(causes, explain.FateText(f))
	}
	var blocks []document.Block
	if len(rows) <= maxChartRows {
		bars := figure.Bars{Axis: "Tasks missed (%)", Parts: causes}
		for _, r := range rows {
			g, shares := r.shares(results.Plus)
			for i := range shares {
				shares[i] *= 100
			}
			bars.Rows = append(bars.Rows, figure.Stack{Name: table.Line(r.name), Values: shares, Note: table.Percent(float64(g.SelectionFailures)/float64(g.Tasks)) + "%"})
		}
		blocks = append(blocks, document.Figures{{ID: id, Chart: bars,
			Caption: fmt.Sprintf("Tasks missed on the plus tests by %s. On the right, the selection failures together.", subject)}})
	}
	for _, tier := range tiers {
		t := document.NewTable(id+"-"+string(tier), fmt.Sprintf("Tasks (%%) on the %s tests by their fate under %s", tier, subject), names).
			Numbers("solved", "selection failures").Numbers(causes...)
		t.Folded = tier == results.Base
		for _, r := range rows {
			g, shares := r.shares(tier)
			cell := func(share float64, show string) document.Cell {
				return r.scope.cell(table.Percent(share), query{of: r.key, tier: tier, show: show})
			}
			row := []document.Cell{plain(r.name),
				cell(float64(g.Solved)/float64(g.Tasks), string(letter(results.Solved))),
				cell(float64(g.SelectionFailures)/float64(g.Tasks), "selection")}
			for i, f := range failures {
				row = append(row, cell(shares[i], string(letter(f))))
			}
			t.Add(row...)
		}
		blocks = append(blocks, t)
	}
	return blocks
}

func (s *study) abstentionTable() *document.Table {
	strategies := s.overall.strategies()
	t := strategyTable("abstentions", "Tasks (%) on which majority abstains, by configuration and strategy", "configuration", strategies)
	t.Folded = true
	for _, sc := range s.scopes() {
		row := []document.Cell{plain(sc.name)}
		for _, strategy := range strategies {
			row = append(row, sc.abstentionCell(series{strategy, majority}))
		}
		t.Add(row...)
	}
	t.Note("This counts tasks with no right sample too.")
	return t
}
