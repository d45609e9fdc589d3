package aggregators

import "slices"

// First picks the first candidate that compiles: what one gets without voting.
func First(e *Evidence) Choice {
	s := slices.IndexFunc(e.Candidates, func(c Candidate) bool { return c.Valid })
	if s < 0 {
		return abstain()
	}
	return guess([]int{s})
}
