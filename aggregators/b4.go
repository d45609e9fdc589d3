package aggregators

import "gonum.org/v1/gonum/mathext"

// B4's priors. Its authors give 10⁴ to 10⁶ for β; this is the middle.
const (
	b4Alpha = 1e3
	b4Beta  = 1e5
)

// B4 scores each group of programs that pass the same assertions by the
// posterior probability that just these programs and assertions are right.
// Repeated programs and assertions count once.
func B4(e *Evidence) Choice {
	valid := e.valid()
	if len(e.Tests) == 0 {
		return guess(valid)
	}
	groups := byPasses(valid, e.Tests)
	programs := make([]float64, len(groups))
	passers := make([]float64, len(e.Tests))
	var n, passes float64
	for g, samples := range groups {
		programs[g] = float64(e.distinct(samples))
		n += programs[g]
		for i := range e.Tests {
			if e.Tests[i].Passed[samples[0]] {
				passers[i] += programs[g]
				passes += programs[g]
			}
		}
	}
	t := float64(len(e.Tests))
	winners, _ := best(groups, func(g int) float64 {
		x := programs[g]
		var y, inside float64 // the group's assertions, and others' passes of them
		for i := range e.Tests {
			if e.Tests[i].Passed[groups[g][0]] {
				y++
				inside += passers[i] - x
			}
		}
		outside := passes - inside - x*y
		return mathext.Lbeta(x+b4Alpha, n-x+1) +
			mathext.Lbeta(y+b4Alpha, t-y+1) +
			mathext.Lbeta(inside+1, (n-x)*y-inside+1) +
			mathext.Lbeta(outside+1, (n-x)*(t-y)-outside+b4Beta)
	})
	return e.earliest(winners)
}
