package results

import (
	"time"

	"semvote/aggregators"
)

// A Unit is all that execution found out about one task of one configuration.
// Every table is a function of the run's units.
type Unit struct {
	Config     string
	TaskID     string
	Prompt     string
	Candidates []Candidate // by sample
	Verdicts   []Verdict   // by sample
	Probes     []Probe     // one for each input strategy; none in a run that only grades
	Examples   []aggregators.Check
	Tests      []aggregators.Check
	CPU        time.Duration // the candidates' own, in the calls made for this unit
}

// A Candidate is one sample as it was run.
type Candidate struct {
	aggregators.Candidate
	Raw     string   // the text that Code was extracted from; empty where it ran as given
	Refusal string   // why a model gave no program: blocked, empty or truncated
	Missing []string // modules that it imports and the interpreter lacks
}

// A Verdict is a candidate's result on the hidden tests.
type Verdict struct {
	Base bool // it passes the base tests
	Plus bool // it passes the base and plus tests

	// One failure, unless Plus. The values are Python source, cut short where long.
	Kind     string // syntax, load, wrong, exception, timeout, crash, or a Refusal
	Input    string
	Expected string
	Got      string
}

// A Probe is every candidate's outcomes on the inputs of one strategy.
type Probe struct {
	Strategy string
	Inputs   []aggregators.Input
	Dropped  int                     // generated inputs that were not Python literals
	Outcomes [][]aggregators.Outcome // as in aggregators.Evidence
	Previews map[uint64]string       // by digest: the outcome in a few words
}

// Evidence returns what a rule may see of u under one of its probes.
func (u *Unit) Evidence(p *Probe) *aggregators.Evidence {
	e := &aggregators.Evidence{
		Candidates: make([]aggregators.Candidate, len(u.Candidates)),
		Inputs:     p.Inputs,
		Outcomes:   p.Outcomes,
		Examples:   u.Examples,
		Tests:      u.Tests,
	}
	for i, c := range u.Candidates {
		e.Candidates[i] = c.Candidate
	}
	return e
}

// A Config is one source of samples on one benchmark.
type Config struct {
	Name     string
	Dataset  string
	Model    string // empty where not known
	Thinking string // empty where not known

	// Known only where the run sampled the model itself.
	InputTokens  int64
	OutputTokens int64   // thinking included
	Cost         float64 // US dollars
}
