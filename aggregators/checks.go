package aggregators

// written counts checks, repeats included.
func written(checks []Check) (n int) {
	for i := range checks {
		n += checks[i].times()
	}
	return n
}

// passed counts the checks that a sample passes, repeats included.
func passed(checks []Check, sample int) (n int) {
	for i := range checks {
		if checks[i].Passed[sample] {
			n += checks[i].times()
		}
	}
	return n
}

// times is Count, which a caller may leave unset.
func (c *Check) times() int { return max(c.Count, 1) }

// byPasses groups samples by the set of checks that they pass.
func byPasses(samples []int, checks []Check) [][]int {
	return groupBy(samples, func(s int) uint64 { return passSet(checks, s) })
}

// passSet hashes the set of checks that a sample passes.
func passSet(checks []Check, sample int) (h uint64) {
	for i := range checks {
		if checks[i].Passed[sample] {
			h = mix(h, uint64(i))
		}
	}
	return h
}

// calls returns the checks that split into a call and an expected value.
func calls(checks []Check) []Check {
	return keep(checks, func(c Check) bool { return len(c.Outcomes) > 0 })
}

// extend returns rows with the outcomes of those calls as further inputs.
func extend(rows [][]Outcome, samples []int, calls []Check) [][]Outcome {
	if len(calls) == 0 || len(samples) == 0 {
		return rows
	}
	out := make([][]Outcome, len(calls[0].Outcomes))
	width := len(row(rows, samples[0])) + len(calls)
	cells := make([]Outcome, 0, len(samples)*width)
	for _, s := range samples {
		cells = append(cells, row(rows, s)...)
		for i := range calls {
			cells = append(cells, calls[i].Outcomes[s])
		}
		out[s] = cells[len(cells)-width:]
	}
	return out
}
