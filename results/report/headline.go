package report

import (
	"fmt"
	"slices"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

// headline is the first screen: which rule to use, and how sure that is.
func (s *study) headline() *document.Section {
	rules := s.ranked()
	random := score(s.main(results.Random), results.Plus)
	gain := func(rule string) results.Significance {
		return s.compare(s.overall.members, score(s.main(rule), results.Plus).minus(random))
	}
	var gains []results.Significance
	for _, rule := range rules {
		gains = append(gains, gain(rule))
	}
	results.Correct(gains)

	forest := figure.Forest{Axis: "Gain in pass@1 over a random sample (points)"}
	addRow := func(rule string, gain results.Significance) *figure.Difference {
		row := forestRow(rule, gain)
		row.Note = table.Percent(s.overall.accuracy[s.main(rule)].Plus) + "%"
		forest.Rows = append(forest.Rows, row)
		return &forest.Rows[len(forest.Rows)-1]
	}
	addRow(results.Oracle, gain(results.Oracle)).Mark = figure.Ceiling
	for i, rule := range rules {
		addRow(rule, gains[i])
	}

	section := &document.Section{ID: "headline", Title: "Which rule to use"}
	section.Add(s.advice(gains[0], rules[1:])...)
	section.Add(s.warnings()...)
	section.Add(
		document.Figures{{ID: "rules", Chart: forest, Caption: fmt.Sprintf(
			"What each rule gains over a random sample (%s%% right), with 95%% intervals; on the right, its pass@1. Plus tests, %s.",
			table.Percent(random.mean(s.overall.members)), s.basis())}},
		s.ruleTable(rules),
	)
	return section
}

// advice says in words what the first figure shows. others are the rules after the best.
func (s *study) advice(gain results.Significance, others []string) []document.Block {
	percent := func(rule string) string { return table.Percent(s.overall.accuracy[s.main(rule)].Plus) + "%" }
	if !slices.ContainsFunc(s.overall.members, (*config).hasChoice) {
		return []document.Block{
			document.Lead("There is nothing to choose: on every task the samples are all right or all wrong."),
			document.Paragraph(fmt.Sprintf("Any sample is right for %s of tasks. Rules can only be compared where a task has both right and wrong samples.", percent(results.Random))),
		}
	}
	near := slices.DeleteFunc(slices.Clone(others), func(rule string) bool {
		d, _ := s.overall.versus(s.main(s.best), s.main(rule), results.Plus)
		return d.Significant()
	})
	interval := fmt.Sprintf("95%% interval %s to %s, on %s", table.Points(gain.Low), table.Points(gain.High), counted(gain.Tasks, "task"))
	feat := fmt.Sprintf("picks a right program for %s of tasks, %s points more than a random sample", percent(s.best), table.Percent(gain.Diff))
	lead, text := fmt.Sprintf("Use %s: it %s.", s.best, feat), fmt.Sprintf("That gain is significant (%s).", interval)
	if !gain.Significant() || gain.Diff <= 0 {
		lead = fmt.Sprintf("No rule is a clear choice on this run. The highest score is %s, by %s.", percent(s.best), s.best)
		text = fmt.Sprintf("A random sample gets %s. The difference of %s points (%s) is no significant gain.", percent(results.Random), table.Points(gain.Diff), interval)
	} else if len(near) > 0 && len(near) == len(others) {
		lead = fmt.Sprintf("Picking helps, but no rule stands out. The highest, %s, %s.", s.best, feat)
	}

	switch {
	case len(others) == 0:
	case len(near) == 0:
		text += fmt.Sprintf(" It is significantly ahead of every other rule; the next best, %s, gets %s.", others[0], percent(others[0]))
	case len(near) == len(others):
		text += fmt.Sprintf(" The run cannot tell %s apart from any other rule.", s.best)
	default:
		text += fmt.Sprintf(" The run cannot tell %s apart from %s; it is significantly ahead of the rest.", s.best, listed(near))
	}
	text += fmt.Sprintf(" No rule could get more than %s, the share of tasks that have a right sample.", percent(results.Oracle))
	return []document.Block{document.Lead(lead), document.Paragraph(text)}
}

// hasChoice reports whether any task has both right and wrong samples.
func (c *config) hasChoice() bool {
	return slices.ContainsFunc(c.tasks, func(t results.TaskRow) bool { return 0 < t.PlusPasses && t.PlusPasses < t.Samples })
}

// warnings are what a reader must know before trusting the first figures.
func (s *study) warnings() []document.Block {
	var blocks []document.Block
	if s.manifest.Partial {
		blocks = append(blocks, document.Warning("This run paused before its last task, and these figures cover only what is done. Repeat its command to finish it."))
	}
	if len(s.overall.members) < len(s.configs) {
		blocks = append(blocks, document.Warning(fmt.Sprintf("The configurations share no input strategy, so they cannot be pooled. Figures that name none are those of %s.", s.overall.name)))
	}
	if slices.ContainsFunc(s.configs, func(c *config) bool { return c.Dataset == datasets.Starter && c.name == datasets.Starter }) {
		blocks = append(blocks, document.Warning("The starter set's candidates are model-written, with faults put in on purpose. Its scores illustrate the rules, and measure no model."))
	}
	const most = 3
	for _, w := range s.manifest.Warnings[:min(most, len(s.manifest.Warnings))] {
		blocks = append(blocks, document.Warning(w))
	}
	if more := len(s.manifest.Warnings) - most; more > 0 {
		blocks = append(blocks, document.Warning(fmt.Sprintf("The last section has %s.", counted(more, "more warning"))))
	}
	return blocks
}

func (s *study) ruleTable(rules []string) *document.Table {
	t := document.NewTable("rules", "pass@1 of each rule (%), "+s.basis(), "rule").
		Numbers("plus tests", "base tests", "plus, over ties", "base, over ties", "abstains")
	keys := s.withReferences(rules)
	plus, base := s.overall.accuracyCells(keys, results.Plus), s.overall.accuracyCells(keys, results.Base)
	for i, key := range keys {
		a := s.overall.accuracy[key]
		t.Add(plain(key.rule), plus[i], base[i],
			s.overall.cell(table.Percent(a.ExpectedPlus), query{of: key}),
			s.overall.cell(table.Percent(a.ExpectedBase), query{of: key, tier: results.Base}),
			s.overall.abstentionCell(key))
	}
	t.Note("Brackets hold 95% intervals. The plus tests are the base tests and many more. \"Over ties\" averages over the candidates that a rule rates alike.")
	return t
}

// withReferences returns the rules' series under the main strategy, and then the reference rows'.
func (s *study) withReferences(rules []string) []series {
	var keys []series
	for _, rule := range slices.Concat(rules, []string{results.Random, results.Oracle}) {
		keys = append(keys, s.main(rule))
	}
	return keys
}

func (sc *scope) abstentionCell(key series) document.Cell {
	a := sc.accuracy[key]
	if a == nil || isReference(key.rule) {
		return missing
	}
	return sc.cell(table.Percent(float64(a.Abstained)/float64(a.Tasks)), query{of: key, show: "unpicked"})
}

// ruleGlossary says what each rule of the run does.
func (s *study) ruleGlossary() *document.Table {
	t := document.NewTable("glossary", "What each rule picks", "rule", "its pick")
	t.Prose = true
	for _, name := range s.allRules() {
		if rule, ok := aggregators.Named(name); ok {
			t.Add(plain(name), plain(rule.Description))
		}
	}
	t.Add(plain(results.Random), plain("no rule: the expected score of a sample drawn at random"))
	t.Add(plain(results.Oracle), plain("no rule: a right sample wherever there is one"))
	return t
}

// allRules lists the rules that any configuration has.
func (s *study) allRules() []string {
	var rules []string
	for _, c := range s.configs {
		for _, rule := range c.rules(s.strategy) {
			rules = appendNew(rules, rule)
		}
	}
	return rules
}
