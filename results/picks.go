package results

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"semvote/aggregators"
)

// Picks grades each rule's choice under each of u's probes, given only the
// first d inputs and n samples. A d or n of 0 means all.
func (u *Unit) Picks(rules []aggregators.Rule, d, n int) []Pick {
	picks := make([]Pick, 0, len(u.Probes)*len(rules))
	for i := range u.Probes {
		p := &u.Probes[i]
		e := u.Evidence(p).Prefix(d, n)
		for _, rule := range rules {
			picks = append(picks, u.grade(e, p.Strategy, rule.Name, rule.Choose(e)))
		}
	}
	return picks
}

// grade is where a choice meets the verdicts.
func (u *Unit) grade(e *aggregators.Evidence, strategy, rule string, c aggregators.Choice) Pick {
	s := u.score(c)
	p := Pick{
		Config: u.Config, TaskID: u.TaskID, Strategy: strategy, Aggregator: rule,
		Sample: Abstained, Base: s.base == 1, Plus: s.plus == 1,
		Tied: len(c.Tied), ExpectedBase: s.expectedBase, ExpectedPlus: s.expectedPlus, Confidence: c.Confidence,
		BaseFate: u.fate(e, c, Base), PlusFate: u.fate(e, c, Plus),
	}
	if !c.Abstained() {
		p.Sample = SampleIndex(c.Pick)
	}
	return p
}

// abstainBelow withdraws a pick that is less sure than threshold.
func (p *Pick) abstainBelow(threshold float64) {
	if p.Confidence >= threshold {
		return
	}
	p.Sample, p.Tied, p.Confidence = Abstained, 0, 0
	p.Base, p.Plus, p.ExpectedBase, p.ExpectedPlus = false, false, 0, 0
	for _, fate := range []*Fate{&p.BaseFate, &p.PlusFate} {
		if *fate != GenerationFailure {
			*fate = Abstention
		}
	}
}

func (u *Unit) score(c aggregators.Choice) score {
	if c.Abstained() {
		return score{picks: 1, abstained: 1}
	}
	var base, plus float64
	for _, s := range c.Tied {
		base += one(u.Verdicts[s].Base)
		plus += one(u.Verdicts[s].Plus)
	}
	v, tied := &u.Verdicts[c.Pick], float64(len(c.Tied))
	return score{picks: 1, base: one(v.Base), plus: one(v.Plus), expectedBase: base / tied, expectedPlus: plus / tied}
}

func (u *Unit) fate(e *aggregators.Evidence, c aggregators.Choice, t Tier) Fate {
	right := func(s int) bool { return of(t, u.Verdicts[s].Base, u.Verdicts[s].Plus) }
	if !c.Abstained() && right(c.Pick) {
		return Solved
	}
	fate := GenerationFailure
	for s := range e.Candidates {
		switch {
		case !right(s):
		case c.Abstained():
			return Abstention
		case e.Candidates[c.Pick].Valid && (len(e.Inputs) == 0 || slices.Equal(e.Outcomes[s], e.Outcomes[c.Pick])):
			return Blind
		default:
			fate = Outvoted
		}
	}
	return fate
}

// applies reports whether u has what the rule needs.
func (u *Unit) applies(rule aggregators.Rule) bool {
	return len(u.Probes) > 0 && rule.Applies(u.Evidence(&u.Probes[0]))
}

// row counts u's first n samples, or all if n is 0.
func (u *Unit) row(n int) TaskRow {
	t := TaskRow{Config: u.Config, TaskID: u.TaskID, Prompt: u.Prompt, Samples: len(u.Candidates)}
	if n > 0 {
		t.Samples = min(t.Samples, n)
	}
	for s := range t.Samples {
		t.Valid += int(one(u.Candidates[s].Valid))
		t.BasePasses += int(one(u.Verdicts[s].Base))
		t.PlusPasses += int(one(u.Verdicts[s].Plus))
	}
	return t
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// parallel calls f for 0 to n-1 on all cores.
func parallel(n int, f func(i int) error) error {
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		g.Go(func() error { return f(i) })
	}
	return g.Wait()
}

// mapped returns f of each item, computed on all cores.
func mapped[T, R any](items []T, f func(T) R) []R {
	out := make([]R, len(items))
	_ = parallel(len(items), func(i int) error { // it cannot fail
		out[i] = f(items[i])
		return nil
	})
	return out
}
