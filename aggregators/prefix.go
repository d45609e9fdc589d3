package aggregators

import "slices"

// Prefix returns the evidence that a smaller study would have had: d inputs,
// one from each sketch in turn, and the first n samples. A d or n that is
// below 1, or more than there are, means all. The result shares e's memory.
func (e *Evidence) Prefix(d, n int) *Evidence {
	p := *e
	if 0 < n && n < len(e.Candidates) {
		p.Candidates = e.Candidates[:n]
		p.Outcomes = e.Outcomes[:min(n, len(e.Outcomes))]
		p.Examples = firstSamples(e.Examples, n)
		p.Tests = firstSamples(e.Tests, n)
	}
	if 0 < d && d < len(e.Inputs) {
		order := bySketchInTurn(e.Inputs)[:d]
		p.Inputs = make([]Input, d)
		for i, from := range order {
			p.Inputs[i] = e.Inputs[from]
		}
		p.Outcomes = columns(p.Outcomes, order)
	}
	return &p
}

func firstSamples(checks []Check, n int) []Check {
	checks = slices.Clone(checks)
	for i := range checks {
		c := &checks[i]
		c.Passed = c.Passed[:n]
		c.Outcomes = c.Outcomes[:min(n, len(c.Outcomes))]
	}
	return checks
}

// bySketchInTurn orders inputs so that every sketch's first precedes any second.
func bySketchInTurn(inputs []Input) []int {
	order := make([]int, len(inputs))
	for i := range order {
		order[i] = i
	}
	sketches := groupBy(order, func(i int) string { return inputs[i].Sketch })
	order = order[:0]
	for len(sketches) > 0 {
		for s := range sketches {
			order, sketches[s] = append(order, sketches[s][0]), sketches[s][1:]
		}
		sketches = slices.DeleteFunc(sketches, func(rest []int) bool { return len(rest) == 0 })
	}
	return order
}

func columns(rows [][]Outcome, order []int) [][]Outcome {
	out := make([][]Outcome, len(rows))
	seen := make(map[*Outcome]int) // shared rows stay shared
	for s, row := range rows {
		if len(row) == 0 {
			continue
		}
		if first, ok := seen[&row[0]]; ok {
			out[s] = out[first]
			continue
		}
		seen[&row[0]] = s
		cells := make([]Outcome, 0, len(order))
		for _, i := range order {
			cells = append(cells, row[i])
		}
		out[s] = cells
	}
	return out
}
