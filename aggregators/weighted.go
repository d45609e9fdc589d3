package aggregators

// Weighted groups candidates by their outputs, with all failures alike. Each
// weighs the share of inputs on which it returns, and the heaviest group wins.
func Weighted(e *Evidence) Choice {
	if len(e.Inputs) == 0 {
		return First(e)
	}
	outputs := make([]Outcome, len(e.Inputs))
	groups := groupBy(e.valid(), func(s int) uint64 {
		for i, o := range e.Outcomes[s] {
			if o.Status != Returned {
				o = Outcome{Status: Crashed}
			}
			outputs[i] = o
		}
		return fingerprint(outputs)
	})
	winners, weight := best(groups, func(g int) float64 {
		return float64(len(groups[g]) * returned(e.Outcomes[groups[g][0]]))
	})
	return e.earliest(winners).rated(weight / float64(len(e.Candidates)*len(e.Inputs)))
}
