package harness

import (
	"fmt"
	"slices"

	"semvote/aggregators"
)

// A Selection is the program that Select picked, and how far to trust it.
type Selection struct {
	Pick int    `json:"pick"` // its place among the programs, from 0
	Name string `json:"file"`
	Code string `json:"code"` // as it was run

	// Informative is false if the calls showed nothing of what the programs do.
	// The pick is then a guess, and the three figures are 0.
	Informative bool    `json:"informative"`
	Agreement   float64 `json:"agreement"`  // the share of all programs that behave as the pick does
	Margin      float64 `json:"margin"`     // that, less the share of the largest other cluster
	Confidence  float64 `json:"confidence"` // as aggregators.Consensus gives it

	Inputs   int         `json:"inputs"`
	Checks   int         `json:"checks"`   // examples and assertions
	Failed   []string    `json:"failed"`   // those that the pick fails
	Clusters []Cluster   `json:"clusters"` // the pick's, and then by size
	Split    *Split      `json:"split"`    // nil if no input tells the first two clusters apart
	Rejected []Rejection `json:"rejected"`
	Notes    []string    `json:"notes"` // what a person should know before trusting the pick
}

// A Cluster is programs that behaved alike on every input and check.
type Cluster struct {
	Names    []string `json:"files"`
	Returned int      `json:"returned"` // inputs on which they returned a value
	Passed   int      `json:"passed"`   // checks
}

// A Split is an input on which the pick and its strongest rival differ.
type Split struct {
	Args     string   `json:"args"`
	Outcomes []string `json:"outcomes"` // by cluster
}

// A Rejection is a program that took no part.
type Rejection struct {
	Name   string `json:"file"`
	Reason string `json:"reason"`
}

func (s *selector) describe(r *ration) *Selection {
	e, names := s.unit.Evidence(&s.probed), s.query.Names
	choice := aggregators.Consensus(e)
	pick := choice.Pick
	sel := &Selection{
		Pick: pick, Name: names[pick], Code: e.Candidates[pick].Code,
		Inputs: len(e.Inputs), Checks: len(e.Examples), Failed: failed(e, pick),
		Rejected: []Rejection{}, Notes: []string{},
	}
	for sample, c := range e.Candidates {
		if !c.Valid {
			sel.Rejected = append(sel.Rejected, Rejection{names[sample], s.unit.Verdicts[sample].Got})
		}
	}

	clusters := aggregators.Clusters(withChecksAsInputs(e))
	at := slices.IndexFunc(clusters, func(c aggregators.Cluster) bool { return slices.Contains(c.Samples, pick) })
	clusters = slices.Concat(clusters[at:at+1], clusters[:at], clusters[at+1:])
	for i := range clusters {
		c := &clusters[i]
		c.Outcomes = c.Outcomes[:len(e.Inputs)]
		described := Cluster{Returned: c.Returned(), Passed: len(e.Examples) - len(failed(e, c.Samples[0]))}
		for _, sample := range c.Samples {
			described.Names = append(described.Names, names[sample])
		}
		sel.Clusters = append(sel.Clusters, described)
	}
	if splitters := aggregators.Splitters(e, clusters[:min(2, len(clusters))]); len(splitters) > 0 {
		sel.Split = &Split{Args: e.Inputs[splitters[0]].Args}
		for _, c := range clusters {
			sel.Split.Outcomes = append(sel.Split.Outcomes, s.probed.Previews[c.Outcomes[splitters[0]].Digest])
		}
	}

	why := s.uninformative(clusters)
	if sel.Informative = why == "" || len(sel.Failed) < sel.Checks; sel.Informative {
		lead, rival := len(clusters[0].Samples), 0
		if len(clusters) > 1 {
			rival = len(clusters[1].Samples)
		}
		n := float64(len(names))
		sel.Agreement, sel.Margin, sel.Confidence = float64(lead)/n, float64(lead-rival)/n, choice.Confidence
	} else {
		sel.note("The inputs told the programs nothing, so the pick is a guess: %s. Give inputs with --inputs or --tests.", why)
	}
	sel.warn(r)
	return sel
}

func failed(e *aggregators.Evidence, sample int) []string {
	sources := []string{}
	for _, c := range e.Examples {
		if !c.Passed[sample] {
			sources = append(sources, c.Source)
		}
	}
	return sources
}

// withChecksAsInputs makes programs differ where they pass different checks.
func withChecksAsInputs(e *aggregators.Evidence) *aggregators.Evidence {
	wide := &aggregators.Evidence{Candidates: e.Candidates, Outcomes: slices.Clone(e.Outcomes)}
	for sample, row := range wide.Outcomes {
		row = slices.Clip(row)
		for _, c := range e.Examples {
			row = append(row, aggregators.Outcome{Status: aggregators.Raised})
			if c.Passed[sample] {
				row[len(row)-1].Status = aggregators.Returned
			}
		}
		wide.Outcomes[sample] = row
	}
	return wide
}

// uninformative says why the outcomes show nothing of the programs, if they do not.
func (s *selector) uninformative(clusters []aggregators.Cluster) string {
	if len(s.probed.Inputs) == 0 {
		return "no example shows how to call " + s.query.Entry
	}
	// A few programs that swallow every error make the inputs no better.
	values, returning, all := map[uint64]bool{}, 0, 0
	var last uint64
	for _, c := range clusters {
		all += len(c.Samples)
		returning += len(c.Samples) * min(c.Returned(), 1)
		for _, o := range c.Outcomes {
			if o.Status == aggregators.Returned {
				values[o.Digest], last = true, o.Digest
			}
		}
	}
	switch {
	case clusters[0].Returned() == 0:
		return fmt.Sprintf("%d of %d fail on every input, as with %s on %.60s",
			all-returning, all, s.probed.Previews[clusters[0].Outcomes[0].Digest], s.probed.Inputs[0].Args)
	case len(values) == 1:
		return "every call that returned gave " + s.probed.Previews[last]
	}
	return ""
}

func (sel *Selection) note(format string, args ...any) {
	sel.Notes = append(sel.Notes, fmt.Sprintf(format, args...))
}

func (sel *Selection) warn(r *ration) {
	if n := len(sel.Clusters[0].Names); sel.Informative && len(sel.Clusters) == 1 && n > 1 {
		sel.note("No input told the %d programs apart. They may be right, or share a mistake.", n)
	} else if sel.Informative && len(sel.Clusters) > 1 && sel.Margin == 0 && sel.Clusters[0].Passed == sel.Clusters[1].Passed {
		sel.note("As many programs behave in another way. An assertion in --tests would settle which is meant.")
	}
	if len(sel.Failed) > 0 {
		sel.note("No program passes every check. The pick fails %d of %d, such as: %.200s", len(sel.Failed), sel.Checks, sel.Failed[0])
	}
	if cut := r.cut(); cut > 0 {
		sel.note("The deadline stopped %d of %d distinct programs; the calls that they did not reach count as timeouts.", cut, len(r.accounts))
	}
}
