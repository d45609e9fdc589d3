package aggregators

import "math"

// CodeT groups candidates by the assertions that they pass, and scores a group
// by that number times the square root of its size. Repeats count on both sides.
func CodeT(e *Evidence) Choice {
	valid := e.valid()
	groups := byPasses(valid, e.Tests)
	winners, score := best(groups, func(g int) float64 {
		return math.Sqrt(float64(len(groups[g]))) * float64(passed(e.Tests, groups[g][0]))
	})
	if score <= 0 {
		return guess(valid)
	}
	return e.earliest(winners).rated(score / (math.Sqrt(float64(len(e.Candidates))) * float64(written(e.Tests))))
}
