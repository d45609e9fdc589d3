package report

import (
	"fmt"
	"slices"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

// levels lists the thinking levels from the shallowest.
var levels = []string{"none", "minimal", "low", "medium", "high", "xhigh"}

// A ladder is one model on one dataset at two or more thinking levels, in order.
type ladder []*config

func (l ladder) name() string { return l[0].Model + ", " + l[0].Dataset }

func (l ladder) levels() []string {
	var names []string
	for _, c := range l {
		names = append(names, c.Thinking)
	}
	return names
}

func (s *study) ladders() []ladder {
	var ladders []ladder
	for _, level := range levels {
		for _, c := range s.overall.members {
			if c.Thinking != level || c.Model == "" {
				continue
			}
			i := slices.IndexFunc(ladders, func(l ladder) bool { return l[0].Model == c.Model && l[0].Dataset == c.Dataset })
			if i < 0 {
				ladders = append(ladders, ladder{c})
			} else if !slices.Contains(ladders[i].levels(), level) {
				ladders[i] = append(ladders[i], c)
			}
		}
	}
	return slices.DeleteFunc(ladders, func(l ladder) bool { return len(l) < 2 })
}

// lift compares a measure at the deepest level of each ladder with the same
// at its shallowest, on the tasks that both have.
func (s *study) lift(ladders []ladder, m measure) results.Significance {
	var deepest []*config
	shallowest := map[*config]*config{}
	for _, l := range ladders {
		deepest, shallowest[l[len(l)-1]] = append(deepest, l[len(l)-1]), l[0]
	}
	return s.compare(deepest, m.minus(func(c *config, task int) (float64, bool) {
		if task, ok := shallowest[c].index[c.tasks[task].TaskID]; ok {
			return m(shallowest[c], task)
		}
		return 0, false
	}))
}

// thinking sets accuracy and the diversity of the candidates against the thinking level.
func (s *study) thinking() *document.Section {
	section := &document.Section{ID: "diversity", Title: "Diversity"}
	ladders := s.ladders()
	if len(ladders) == 0 {
		section.Add(document.Paragraph("No model in this run was sampled at two thinking levels on one dataset, so the effect of thinking cannot be shown."))
	} else {
		section.Title = "Thinking and diversity"
		section.Add(s.thinkingFigures(ladders), s.liftTable(ladders))
	}

	rules := s.having(results.Random, majority, semantic, s.best)
	t := document.NewTable("diversity", fmt.Sprintf("Diversity and pass@1 (%%) on the plus tests, %s inputs", s.strategy), "configuration")
	leveled := slices.ContainsFunc(s.configs, func(c *config) bool { return c.Thinking != "" })
	if leveled {
		t.Columns = append(t.Columns, table.Column{Name: "thinking"})
	}
	t.Numbers("clusters per task", "largest cluster (%)").Numbers(rules...)
	largest := probed(s.strategy, func(p probe, t *results.TaskRow) float64 { return float64(p.largest) / float64(max(1, t.Samples)) })
	for _, c := range s.overall.members {
		row := []document.Cell{plain(c.name)}
		if leveled {
			row = append(row, plain(c.Thinking))
		}
		tasks := query{of: series{strategy: s.strategy}, show: "all"}
		row = append(row, c.cell(fmt.Sprintf("%.2f", clusterCount(s.strategy).mean(c.members)), tasks), c.cell(table.Percent(largest.mean(c.members)), tasks))
		for _, rule := range rules {
			row = append(row, c.cell(table.Percent(c.accuracy[s.main(rule)].Plus), query{of: s.main(rule)}))
		}
		t.Add(row...)
	}
	t.Note("More samples a task give more clusters, so compare only configurations with equally many.")
	section.Add(t)
	return section
}

// thinkingFigures pools the ladders that have the same levels as the longest.
func (s *study) thinkingFigures(ladders []ladder) document.Figures {
	names := slices.MaxFunc(ladders, func(a, b ladder) int { return len(a) - len(b) }).levels()
	ladders = slices.DeleteFunc(slices.Clone(ladders), func(l ladder) bool { return !slices.Equal(l.levels(), names) })
	trace := func(line figure.Series, ladders []ladder, m measure, scale float64) figure.Series {
		for i := range names {
			var rung []*config
			for _, l := range ladders {
				rung = append(rung, l[i])
			}
			line.Points = append(line.Points, figure.Point{X: float64(i), Y: scale * m.mean(rung)})
		}
		return line
	}
	accuracy := figure.Lines{XAxis: "Thinking level", YAxis: "pass@1 (%)", Names: names, Percent: true}
	for _, rule := range append(s.featured(), results.Random) {
		accuracy.Series = append(accuracy.Series, trace(line(rule), ladders, score(s.main(rule), results.Plus), 100))
	}
	diversity := figure.Lines{XAxis: "Thinking level", YAxis: "Clusters per task", Names: names}
	if len(ladders) > 6 {
		diversity.Series = []figure.Series{trace(figure.Series{Name: "all"}, ladders, clusterCount(s.strategy), 1)}
	} else {
		for i, l := range ladders {
			diversity.Series = append(diversity.Series, trace(figure.Series{Name: table.Line(l.name()), Style: i}, []ladder{l}, clusterCount(s.strategy), 1))
		}
	}
	return document.Figures{
		{ID: "thinking-accuracy", Chart: accuracy, Caption: fmt.Sprintf("pass@1 on the plus tests by thinking level, %s pooled at each.", counted(len(ladders), "configuration"))},
		{ID: "thinking-diversity", Chart: diversity, Caption: fmt.Sprintf("Clusters per task by thinking level, on %s inputs.", s.strategy)},
	}
}

func (s *study) liftTable(ladders []ladder) *document.Table {
	rules := s.having(majority, semantic, weighted, mbrExec, s.best)
	t := document.NewTable("thinking", "What the deepest thinking adds to pass@1, plus tests", "model, dataset", "levels").Numbers("tasks").Numbers(rules...)
	for _, l := range ladders {
		var lifts []results.Significance
		for _, rule := range rules {
			lifts = append(lifts, s.lift([]ladder{l}, score(s.main(rule), results.Plus)))
		}
		results.Correct(lifts)
		ends := newScope("", l[0], l[len(l)-1])
		row := []document.Cell{plain(l.name()), plain(l[0].Thinking + " → " + l[len(l)-1].Thinking), plain(number(int64(lifts[0].Tasks)))}
		for i, rule := range rules {
			row = append(row, ends.differenceCell(lifts[i], query{of: s.main(rule)}))
		}
		t.Add(row...)
	}
	t.Note("Only tasks that both levels have are compared.")
	t.Note(differenceNote)
	return t
}
