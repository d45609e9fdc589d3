package report

import (
	"fmt"
	"strconv"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

// sweeps shows accuracy as the numbers of inputs and of samples grow.
func (s *study) sweeps() *document.Section {
	var figures document.Figures
	var tables []document.Block
	for _, axis := range []struct{ id, name, letter string }{{results.AxisD, "inputs", "D"}, {results.AxisN, "samples", "N"}} {
		sizes := s.overall.sweeps[sweepKey{s.main(s.best), axis.id}]
		if len(sizes) < 2 {
			continue
		}
		chart := figure.Lines{XAxis: fmt.Sprintf("Most %s per task (%s)", axis.name, axis.letter), YAxis: "pass@1 (%)", Percent: true}
		for _, rule := range s.featured() {
			trace := line(rule)
			for _, row := range s.overall.sweeps[sweepKey{s.main(rule), axis.id}] {
				trace.Points = append(trace.Points, figure.Point{X: float64(row.Size), Y: 100 * row.Plus})
			}
			chart.Series = append(chart.Series, trace)
		}
		random, level := line(results.Random), 100*s.overall.accuracy[s.main(results.Random)].Plus
		random.Points = []figure.Point{{X: float64(sizes[0].Size), Y: level}, {X: float64(sizes[len(sizes)-1].Size), Y: level}}
		chart.Series = append(chart.Series, random)
		figures = append(figures, document.Figure{ID: "sweep-" + axis.id, Chart: chart,
			Caption: fmt.Sprintf("pass@1 on the plus tests as the %s grow in number, %s.", axis.name, s.basis())})
		for _, tier := range tiers {
			tables = append(tables, s.sweepTable(axis.id, axis.name, sizes, tier))
		}
	}
	if figures == nil {
		return nil
	}
	section := &document.Section{ID: "sweeps", Title: "Inputs and samples"}
	section.Add(document.Paragraph("Each point picks again from the stored outcomes, as if a task had only its first D inputs, one from each sketch in turn, or its first N samples. "+
		"A task that has fewer keeps all of its own."), figures)
	section.Add(tables...)
	return section
}

func (s *study) sweepTable(axis, noun string, sizes []results.Sweep, tier results.Tier) *document.Table {
	t := document.NewTable(fmt.Sprintf("sweep-%s-%s", axis, tier), fmt.Sprintf("pass@1 (%%) on the %s tests by the number of %s", tier, noun), "rule")
	t.Folded = tier == results.Base
	for _, row := range sizes {
		t.Numbers(strconv.Itoa(row.Size))
	}
	for _, rule := range s.featured() {
		row := []document.Cell{plain(rule)}
		for _, size := range sizes {
			key := sweepKey{s.main(rule), axis}.at(size.Size)
			row = append(row, s.overall.cell(table.Percent(score(key, tier).mean(s.overall.members)), query{of: key, tier: tier}))
		}
		t.Add(row...)
	}
	return t
}
