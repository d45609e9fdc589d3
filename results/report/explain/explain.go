// Package explain says what happened on one task: how its candidates cluster,
// which inputs split them, what each rule picked, and why programs failed.
package explain

import (
	"cmp"
	"slices"

	"semvote/aggregators"
	"semvote/internal/label"
	"semvote/results"
)

// A Task explains one task of one configuration.
type Task struct {
	Config     string     `json:"config"`
	TaskID     string     `json:"task_id"`
	Prompt     string     `json:"prompt"`
	Samples    int        `json:"samples"`
	Valid      int        `json:"valid"`
	BasePasses int        `json:"base_passes"`
	PlusPasses int        `json:"plus_passes"`
	Examples   int        `json:"examples"`
	Assertions int        `json:"assertions"`
	Strategies []Strategy `json:"strategies"`
	Verdicts   []Verdict  `json:"verdicts"` // the commonest first
	Programs   []Program  `json:"programs"` // of the samples that are picked or shown
}

// A Verdict is a result on the hidden tests, and the samples that had it.
type Verdict struct {
	Label    label.Label `json:"label"`
	Kind     string      `json:"kind,omitempty"`
	Input    string      `json:"input,omitempty"`
	Expected string      `json:"expected,omitempty"`
	Got      string      `json:"got,omitempty"`
	Samples  []int       `json:"samples"`
	Shown    bool        `json:"shown"` // the first sample's program is given, as no cluster stands for it
}

// A Program is one sample's code.
type Program struct {
	Sample     int    `json:"sample"`
	Code       string `json:"code"`
	Verdict    int    `json:"verdict"` // an index into the task's verdicts
	Examples   int    `json:"examples_met"`
	Assertions int    `json:"assertions_met"`
}

// Options say how much to explain.
type Options struct {
	Strategies []string // nil for all
	Samples    []int    // programs to give besides the usual
	All        bool     // every cluster and every splitting input
}

// Unless Options.All is set, an explanation gives this many of the largest
// clusters, besides those that a rule picked from and the largest right one,
// and this many inputs.
const (
	MaxClusters = 5
	MaxInputs   = 5
)

// New explains u, given the picks that were made on it.
func New(u *results.Unit, picks []results.Pick, opt Options) *Task {
	t := &Task{
		Config: u.Config, TaskID: u.TaskID, Prompt: u.Prompt, Samples: len(u.Candidates),
		Examples: len(u.Examples), Assertions: len(u.Tests), Strategies: []Strategy{},
	}
	for s, c := range u.Candidates {
		t.Valid += count(c.Valid)
		t.BasePasses += count(u.Verdicts[s].Base)
		t.PlusPasses += count(u.Verdicts[s].Plus)
	}
	shown := slices.Clone(opt.Samples)
	for i := range u.Probes {
		if opt.Strategies != nil && !slices.Contains(opt.Strategies, u.Probes[i].Strategy) {
			continue
		}
		s := newStrategy(u, &u.Probes[i], picks, opt.All)
		for _, c := range s.Clusters {
			shown = append(shown, c.Shown...)
		}
		for _, p := range s.Picks {
			shown = append(shown, int(p.Sample))
		}
		t.Strategies = append(t.Strategies, s)
	}
	t.Verdicts = groupVerdicts(u)
	for i := range t.Verdicts {
		v := &t.Verdicts[i]
		clustered := len(t.Strategies) > 0 && u.Candidates[v.Samples[0]].Valid
		if v.Shown = !clustered && (opt.All || i < MaxClusters || v.Label == label.Pass); v.Shown {
			shown = append(shown, v.Samples[0])
		}
	}
	for s, c := range u.Candidates {
		if slices.Contains(shown, s) {
			verdict := slices.IndexFunc(t.Verdicts, func(v Verdict) bool { return slices.Contains(v.Samples, s) })
			t.Programs = append(t.Programs, Program{s, cmp.Or(c.Code, c.Raw), verdict, met(u.Examples, s), met(u.Tests, s)})
		}
	}
	return t
}

func groupVerdicts(u *results.Unit) []Verdict {
	var groups []Verdict
	index := map[results.Verdict]int{}
	for s, v := range u.Verdicts {
		if _, ok := index[v]; !ok {
			index[v] = len(groups)
			groups = append(groups, Verdict{Label: label.Of(v.Base, v.Plus), Kind: v.Kind, Input: v.Input, Expected: v.Expected, Got: v.Got})
		}
		groups[index[v]].Samples = append(groups[index[v]].Samples, s)
	}
	slices.SortStableFunc(groups, func(a, b Verdict) int { return len(b.Samples) - len(a.Samples) })
	return groups
}

func met(checks []aggregators.Check, sample int) (n int) {
	for _, c := range checks {
		n += count(c.Passed[sample])
	}
	return n
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
