package report

import (
	"fmt"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

// A cut is what is left when picks below a confidence are dropped.
type cut struct {
	threshold int     // in hundredths
	kept      float64 // the share of tasks
	right     float64 // the share of those, on the plus tests
}

// cuts returns a threshold for each further tenth of the tasks that can be
// dropped. Picks of equal confidence stay or go together, so a curve has gaps.
func (s *study) cuts(key series) []cut {
	var picks, right [101]float64
	var total, totalRight float64
	for _, c := range s.overall.members {
		for task := range c.tasks {
			if m, ok := c.mark(key, task); ok {
				solved := one(m.plus == letter(results.Solved))
				picks[max(0, m.confidence)]++
				right[max(0, m.confidence)] += solved
				total, totalRight = total+1, totalRight+solved
			}
		}
	}
	var cuts []cut
	kept, keptRight, tenths := total, totalRight, 10
	for threshold := range picks {
		if picks[threshold] == 0 {
			continue
		}
		last := kept == picks[threshold]
		if 10*kept < total {
			break
		}
		if 10*kept <= float64(tenths)*total || last {
			cuts = append(cuts, cut{threshold, kept / total, keptRight / kept})
			for 10*kept <= float64(tenths)*total {
				tenths--
			}
		}
		kept, keptRight = kept-picks[threshold], keptRight-right[threshold]
	}
	return cuts
}

// confident keeps a measure to the tasks where a rule's confidence reaches a threshold.
func (m measure) confident(key series, threshold int) measure {
	return func(c *config, task int) (float64, bool) {
		v, ok := m(c, task)
		pick, _ := c.mark(key, task)
		return v, ok && int(max(0, pick.confidence)) >= threshold
	}
}

// confidence shows how accuracy grows as the least confident picks are dropped.
func (s *study) confidence() *document.Section {
	chart := figure.Lines{XAxis: "Tasks dropped, least confident first (%)", YAxis: "Right among those kept (%)", Percent: true}
	t := document.NewTable("confidence", "pass@1 (%) among the tasks that a threshold keeps, "+s.basis(), "rule").
		Numbers("confidence at least", "tasks kept (%)", "plus tests", "base tests")
	for _, rule := range s.featured() {
		key, trace := s.main(rule), line(rule)
		cuts := s.cuts(key)
		if len(cuts) < 2 {
			continue
		}
		for _, c := range cuts {
			trace.Points = append(trace.Points, figure.Point{X: 100 - 100*c.kept, Y: 100 * c.right})
			if rule != s.best && rule != consensus && rule != semantic {
				continue
			}
			row := []document.Cell{plain(rule), plain(fmt.Sprintf("%.2f", float64(c.threshold)/100)),
				s.overall.cell(table.Percent(c.kept), query{of: key, confidence: c.threshold, show: "all"})}
			for _, tier := range tiers {
				e := s.estimate(s.overall.members, score(key, tier).confident(key, c.threshold))
				row = append(row, s.overall.cell(estimateText(e), query{of: key, tier: tier, confidence: c.threshold}))
			}
			t.Add(row...)
		}
		chart.Series = append(chart.Series, trace)
	}
	if chart.Series == nil {
		return nil
	}
	section := &document.Section{ID: "confidence", Title: "When to trust a pick"}
	section.Add(
		document.Paragraph("Every pick has a confidence from 0 to 1, made from the candidates' agreement and never from the hidden tests. It ranks one rule's picks; it is no probability. "+
			"A curve ends where all the picks that are left have the same confidence."),
		document.Figures{{ID: "confidence", Chart: chart, Caption: "pass@1 on the plus tests as the least confident picks are dropped, " + s.basis() + "."}},
	)
	if len(t.Rows) > 0 {
		section.Add(t)
	}
	return section
}
