package aggregators

// Weighted groups candidates by their outputs, with all failures alike. Each
// weighs the share of inputs on which it returns, and the heaviest group wins.
func Weighted(e *Evidence) Choice {
	if len(e.Inputs) == 0 {
		return First(e)
	}
	groups := cluster(e.valid(), e.Outcomes, failuresAlike)
	winners, weight := best(groups, func(g int) float64 {
		return float64(len(groups[g]) * returned(e.Outcomes[groups[g][0]]))
	})
	return e.earliest(winners).rated(weight / float64(len(e.Candidates)*len(e.Inputs)))
}
