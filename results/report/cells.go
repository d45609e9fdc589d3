package report

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
	"semvote/results/stats"
)

// tiers is the order that the report shows them in.
var tiers = []results.Tier{results.Plus, results.Base}

// maxChartRows is the most configurations that a chart lists. A larger run has the tables alone.
const maxChartRows = 48

// A query names the tasks behind a number; page/tasks.js says how.
type query struct {
	of, vs     series
	tier       results.Tier
	show       string
	confidence int
}

// cell returns text that leads to those of sc's tasks that q names.
func (sc *scope) cell(text string, q query) document.Cell {
	v := url.Values{"tier": {string(results.Plus)}}
	set := func(name, value string, wanted bool) {
		if wanted && value != "" {
			v.Set(name, value)
		}
	}
	if !sc.whole {
		var positions []string
		for _, c := range sc.members {
			positions = append(positions, strconv.Itoa(c.position))
		}
		v.Set("config", strings.Join(positions, ","))
	}
	set("tier", string(q.tier), true)
	set("strategy", q.of.strategy, true)
	set("rule", q.of.rule, true)
	set("vs", q.vs.rule, true)
	set("vsStrategy", q.vs.strategy, q.vs.strategy != q.of.strategy)
	set("show", q.show, true)
	set("confidence", strconv.Itoa(q.confidence), q.confidence > 0)
	return document.Cell{Text: text, Link: v.Encode()}
}

func plain(text string) document.Cell { return document.Cell{Text: text} }

func toned(c document.Cell, tone document.Tone) document.Cell {
	c.Tone = tone
	return c
}

// missing stands where a configuration lacks a rule or a strategy.
var missing = document.Cell{Text: "–", Tone: document.Muted}

// accuracyCell is a stored score with its interval.
func (sc *scope) accuracyCell(key series, tier results.Tier) document.Cell {
	a := sc.accuracy[key]
	if a == nil {
		return missing
	}
	mean, low, high := a.On(tier)
	return sc.cell(estimateText(stats.Estimate{Mean: mean, Low: low, High: high}), query{of: key, tier: tier})
}

// accuracyCells is a row of scores, with the highest of the rules' marked.
func (sc *scope) accuracyCells(keys []series, tier results.Tier) []document.Cell {
	scores, cells := make([]float64, len(keys)), make([]document.Cell, len(keys))
	for i, key := range keys {
		cells[i] = sc.accuracyCell(key, tier)
		if a := sc.accuracy[key]; a != nil && !isReference(key.rule) {
			scores[i], _, _ = a.On(tier)
		}
	}
	for i, highest := 0, slices.Max(scores); i < len(keys) && highest > 0; i++ {
		if scores[i] == highest {
			cells[i].Tone = document.Best
		}
	}
	return cells
}

// differenceCell is a difference with its interval, and ~ unless it is significant.
func (sc *scope) differenceCell(d results.Significance, q query) document.Cell {
	if !d.Significant() {
		return sc.cell("~ "+differenceText(d), q)
	}
	return toned(sc.cell(differenceText(d), q), document.Good)
}

func (sc *scope) versusCell(a, b series, tier results.Tier) document.Cell {
	d, ok := sc.versus(a, b, tier)
	if !ok {
		return missing
	}
	return sc.differenceCell(d, query{of: a, vs: b, tier: tier})
}

const differenceNote = "Differences are in points, with 95% intervals. ~ marks one that is not significant after Holm's correction, which does not make the two equal."

func estimateText(e stats.Estimate) string {
	return table.Percent(e.Mean) + " " + table.Interval(table.Percent, e.Low, e.High)
}

func differenceText(d results.Significance) string {
	return table.Points(d.Diff) + " " + table.Interval(table.Points, d.Low, d.High)
}

func forestRow(name string, d results.Significance) figure.Difference {
	row := figure.Difference{Name: table.Line(name), Value: 100 * d.Diff, Low: 100 * d.Low, High: 100 * d.High, Note: table.Points(d.Diff)}
	if d.Significant() {
		row.Mark = figure.Significant
	}
	return row
}

// line starts a rule's line, which looks the same in every chart.
func line(rule string) figure.Series {
	looks := []string{results.Oracle, results.Random, consensus, semantic, weighted, mbrExec, majority}
	style := slices.Index(looks, rule)
	if style < 0 {
		style = len(looks)
	}
	return figure.Series{Name: table.Line(rule), Style: style - 2}
}

// counted writes "1 task" or "4,624 tasks".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(int64(n)) + " " + noun
}

func number(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

// listed writes "a, b and c".
func listed(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// basis says what the pooled figures stand on.
func (s *study) basis() string {
	if len(s.overall.members) == 1 {
		return s.overall.name + ", " + s.strategy + " inputs"
	}
	return counted(len(s.overall.members), "configuration") + " pooled, " + s.strategy + " inputs"
}

// scopes lists each configuration, and then all of them if they are pooled.
func (s *study) scopes() []*scope {
	var scopes []*scope
	for _, c := range s.configs {
		scopes = append(scopes, c.scope)
	}
	if len(s.overall.members) > 1 {
		scopes = append(scopes, s.overall)
	}
	return scopes
}
