package report

import (
	"slices"

	"semvote/results"
	"semvote/results/report/page"
	"semvote/results/stats"
)

// The rules that the paper's claims and the report's figures name.
const (
	consensus = "consensus"
	semantic  = "semantic"
	weighted  = "weighted"
	mbrExec   = "mbr-exec"
	majority  = "majority"
	first     = "first"
)

// executionBased lists the paper's three execution-based rules.
var executionBased = []string{semantic, weighted, mbrExec}

// A study is a run's tables, arranged for look-up.
type study struct {
	manifest  results.Manifest
	bootstrap *stats.Bootstrap
	configs   []*config

	overall  *scope // what the headline is about: all configurations, if they can be pooled
	strategy string // the one that tables use unless they compare strategies; empty if the run only grades
	best     string // the rule with the highest score there, on the plus tests
}

// A series is one rule under one strategy.
type series struct{ strategy, rule string }

// A config is one configuration, task by task.
type config struct {
	results.ConfigRow
	*scope
	position int
	tasks    []results.TaskRow
	index    map[string]int     // of each task, by id
	marks    map[series][]mark  // by task
	probes   map[string][]probe // by strategy, then task
	passAtK  []results.PassAtK
	labels   []results.LabelCount
}

// A mark is a pick in few bytes: a large run has millions.
type mark struct {
	base, plus byte // letters of a page.Series
	confidence int8 // likewise
	sample     int32
}

func (m mark) fate(t results.Tier) byte {
	if t == results.Base {
		return m.base
	}
	return m.plus
}

func letter(f results.Fate) byte { return f[0] }

// A probe is the numbers of a results.ProbeRow.
type probe struct{ inputs, clusters, largest int }

// A scope is one configuration or several pooled, with its stored totals.
type scope struct {
	name    string
	members []*config
	whole   bool // it holds every configuration

	order    []series
	accuracy map[series]*results.Accuracy
	pairs    map[pair]*results.Significance
	gaps     map[gapKey]*results.OracleGap
	sweeps   map[sweepKey][]results.Sweep
}

type (
	pair struct {
		a, b series
		tier results.Tier
	}
	gapKey struct {
		series
		tier results.Tier
	}
	sweepKey struct {
		series
		axis string
	}
)

func newScope(name string, members ...*config) *scope {
	return &scope{
		name: name, members: members,
		accuracy: map[series]*results.Accuracy{}, pairs: map[pair]*results.Significance{},
		gaps: map[gapKey]*results.OracleGap{}, sweeps: map[sweepKey][]results.Sweep{},
	}
}

func isReference(rule string) bool { return rule == results.Random || rule == results.Oracle }

// rules lists the rules that sc has under a strategy.
func (sc *scope) rules(strategy string) []string {
	var rules []string
	for _, key := range sc.order {
		if key.strategy == strategy && !isReference(key.rule) {
			rules = append(rules, key.rule)
		}
	}
	return rules
}

func (sc *scope) strategies() []string {
	var strategies []string
	for _, key := range sc.order {
		strategies = appendNew(strategies, key.strategy)
	}
	return strategies
}

// versus returns the stored comparison of a with b.
func (sc *scope) versus(a, b series, tier results.Tier) (results.Significance, bool) {
	if s := sc.pairs[pair{a, b, tier}]; s != nil {
		return *s, true
	}
	if s := sc.pairs[pair{b, a, tier}]; s != nil {
		return s.Reversed(), true
	}
	return results.Significance{}, false
}

// main returns a rule's series under the main strategy.
func (s *study) main(rule string) series { return series{s.strategy, rule} }

// having returns those of the rules that the run has under its main strategy, once each.
func (s *study) having(rules ...string) []string {
	var kept []string
	for _, rule := range rules {
		if s.overall.accuracy[s.main(rule)] != nil {
			kept = appendNew(kept, rule)
		}
	}
	return kept
}

// featured lists the few rules that a chart of lines has room for.
func (s *study) featured() []string {
	return s.having(s.best, consensus, semantic, weighted, mbrExec, majority)
}

// A measure gives a number for a configuration's task, if it has one.
type measure func(c *config, task int) (float64, bool)

// score measures whether a rule's pick is right; for a reference row, the chance.
func score(key series, tier results.Tier) measure {
	if !isReference(key.rule) {
		return hasFate(key, tier, results.Solved)
	}
	return func(c *config, task int) (float64, bool) {
		t := &c.tasks[task]
		right := t.PlusPasses
		if tier == results.Base {
			right = t.BasePasses
		}
		if key.rule == results.Oracle {
			return one(right > 0), true
		}
		return float64(right) / float64(max(1, t.Samples)), true
	}
}

// hasFate measures whether a rule's pick has one of the fates.
func hasFate(key series, tier results.Tier, fates ...results.Fate) measure {
	return func(c *config, task int) (float64, bool) {
		m, ok := c.mark(key, task)
		return one(slices.ContainsFunc(fates, func(f results.Fate) bool { return letter(f) == m.fate(tier) })), ok
	}
}

func (c *config) mark(key series, task int) (mark, bool) {
	marks := c.marks[key]
	if marks == nil {
		return mark{}, false
	}
	return marks[task], marks[task].plus != page.Absent
}

func (a measure) minus(b measure) measure {
	return func(c *config, task int) (float64, bool) {
		x, hasX := a(c, task)
		y, hasY := b(c, task)
		return x - y, hasX && hasY
	}
}

// byTask sums a measure over configurations, so that each task is resampled whole.
func (m measure) byTask(configs []*config) []stats.Score {
	var scores []stats.Score
	index := map[string]int{}
	for _, c := range configs {
		for task := range c.tasks {
			v, ok := m(c, task)
			if !ok {
				continue
			}
			id := c.tasks[task].TaskID
			i, known := index[id]
			if !known {
				i, index[id], scores = len(scores), len(scores), append(scores, stats.Score{})
			}
			scores[i].Sum += v
			scores[i].Count++
		}
	}
	return scores
}

// total returns the sum of a measure, and the number of its values.
func (m measure) total(configs []*config) (sum, count float64) {
	for _, c := range configs {
		for task := range c.tasks {
			if v, ok := m(c, task); ok {
				sum, count = sum+v, count+1
			}
		}
	}
	return sum, count
}

func (m measure) mean(configs []*config) float64 {
	sum, count := m.total(configs)
	return sum / max(1, count)
}

// estimate returns a measure's mean with its interval.
func (s *study) estimate(configs []*config, m measure) stats.Estimate {
	return s.bootstrap.Mean(m.byTask(configs))
}

// compare tests a measure of differences that the run does not store.
func (s *study) compare(configs []*config, diff measure) results.Significance {
	scores := diff.byTask(configs)
	c := s.bootstrap.Compare(scores)
	return results.Significance{
		Tasks: len(scores), Diff: c.Mean, Low: c.Low, High: c.High,
		P: c.P, PTest: c.Test, PHolm: c.Test, Wins: c.Wins, Losses: c.Losses,
	}
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
