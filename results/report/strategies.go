package report

import (
	"fmt"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

// inputStrategies is the ablation of the ways to get inputs.
func (s *study) inputStrategies() *document.Section {
	section := &document.Section{ID: "inputs", Title: "Input strategies"}
	strategies := s.overall.strategies()
	if len(strategies) == 1 {
		section.Add(document.Paragraph(fmt.Sprintf("This run has only %s inputs. To compare strategies, name several: --inputs sketch,direct,fuzz,examples.", s.strategy)))
	} else {
		section.Add(s.strategyForest(strategies))
		for _, tier := range tiers {
			t := strategyTable("inputs-"+string(tier), fmt.Sprintf("pass@1 (%%) on the %s tests under each strategy, %s", tier, s.overall.name), "rule", strategies)
			t.Folded = tier == results.Base
			for _, rule := range s.ranked() {
				t.Add(s.overall.strategyRow(rule, rule, strategies, tier)...)
			}
			section.Add(t)
		}
	}
	section.Add(s.probeTable(strategies))
	if len(s.having(semantic, majority)) == 2 {
		section.Add(s.majorityTable(strategies))
	}
	if len(strategies) > 1 && len(s.overall.members) > 1 {
		for _, rule := range s.having(consensus, semantic, weighted, mbrExec) {
			t := strategyTable("inputs-"+rule, fmt.Sprintf("pass@1 (%%) of %s on the plus tests, by configuration and strategy", rule), "configuration", strategies)
			t.Folded = true
			for _, sc := range s.scopes() {
				t.Add(sc.strategyRow(sc.name, rule, strategies, results.Plus)...)
			}
			section.Add(t)
		}
	}
	return section
}

func strategyTable(id, title, names string, strategies []string) *document.Table {
	return document.NewTable(id, title, names).Numbers(strategies...)
}

func (sc *scope) strategyRow(name, rule string, strategies []string, tier results.Tier) []document.Cell {
	var keys []series
	for _, strategy := range strategies {
		keys = append(keys, series{strategy, rule})
	}
	return append([]document.Cell{plain(name)}, sc.accuracyCells(keys, tier)...)
}

func (s *study) strategyForest(strategies []string) document.Figures {
	forest := figure.Forest{Axis: table.Line(fmt.Sprintf("Lead of %s inputs in pass@1 (points)", s.strategy))}
	for _, other := range strategies {
		for _, rule := range s.having(consensus, semantic, weighted, mbrExec, majority) {
			if d, ok := s.overall.versus(s.main(rule), series{other, rule}, results.Plus); ok {
				forest.Rows = append(forest.Rows, forestRow(fmt.Sprintf("%s: %s minus %s", rule, s.strategy, other), d))
			}
		}
	}
	return document.Figures{{ID: "inputs", Chart: forest, Caption: fmt.Sprintf(
		"How far %s inputs are ahead of each other strategy under each rule, with 95%% intervals. Plus tests, %s.", s.strategy, s.overall.name)}}
}

// probed measures something of each task's probe under a strategy.
func probed(strategy string, f func(p probe, t *results.TaskRow) float64) measure {
	return func(c *config, task int) (float64, bool) {
		probes := c.probes[strategy]
		if probes == nil {
			return 0, false
		}
		return f(probes[task], &c.tasks[task]), true
	}
}

func clusterCount(strategy string) measure {
	return probed(strategy, func(p probe, _ *results.TaskRow) float64 { return float64(p.clusters) })
}

func (s *study) probeTable(strategies []string) *document.Table {
	t := document.NewTable("probes", "What the inputs tell apart", "strategy").
		Numbers("inputs per task", "tasks with no input", "clusters per task", "tasks with one cluster (%)")
	all := s.overall.members
	for _, strategy := range strategies {
		cell := func(text string) document.Cell {
			return s.overall.cell(text, query{of: series{strategy: strategy}, show: "all"})
		}
		inputs := probed(strategy, func(p probe, _ *results.TaskRow) float64 { return float64(p.inputs) })
		none, _ := probed(strategy, func(p probe, _ *results.TaskRow) float64 { return one(p.inputs == 0) }).total(all)
		single := probed(strategy, func(p probe, _ *results.TaskRow) float64 { return one(p.clusters == 1) })
		t.Add(plain(strategy), cell(fmt.Sprintf("%.1f", inputs.mean(all))), cell(number(int64(none))),
			cell(fmt.Sprintf("%.2f", clusterCount(strategy).mean(all))), cell(table.Percent(single.mean(all))))
	}
	t.Note("A cluster is the candidates that behave alike on every input. On a task with no usable input, the rules fall back to first.")
	return t
}

// majoritySplit divides semantic's lead over majority into what comes from
// majority's abstentions, and the rest.
func majoritySplit(configs []*config, strategy string, tier results.Tier) (abstentions, member float64) {
	lead := score(series{strategy, semantic}, tier).minus(score(series{strategy, majority}, tier))
	abstentions = measure(func(c *config, task int) (float64, bool) {
		v, ok := lead(c, task)
		m, _ := c.mark(series{strategy, majority}, task)
		return v * one(m.confidence < 0), ok
	}).mean(configs)
	return abstentions, lead.mean(configs) - abstentions
}

func (s *study) majorityTable(strategies []string) *document.Table {
	t := document.NewTable("majority", "Where semantic's lead over majority comes from, plus tests", "strategy").
		Numbers("majority abstains (%)", "semantic minus majority", "from abstentions", "from the member returned")
	for _, strategy := range strategies {
		a, b := series{strategy, semantic}, series{strategy, majority}
		abstentions, member := majoritySplit(s.overall.members, strategy, results.Plus)
		t.Add(plain(strategy), s.overall.abstentionCell(b), s.overall.versusCell(a, b, results.Plus),
			s.overall.cell(table.Points(abstentions), query{of: b, show: "unpicked"}),
			s.overall.cell(table.Points(member), query{of: a, vs: b}))
	}
	t.Note("Where some candidate returns a value on every input, both rules choose the same cluster and differ only in the member that they return. Elsewhere majority abstains.")
	t.Note(differenceNote)
	return t
}
