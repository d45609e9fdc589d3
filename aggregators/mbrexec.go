package aggregators

// MBRExec picks the candidate with the highest sum, over inputs, of candidates
// that share its outcome. Failures agree too, where they are of one type.
func MBRExec(e *Evidence) Choice {
	if len(e.Inputs) == 0 {
		return First(e)
	}
	groups := cluster(e.valid(), e.Outcomes, Outcome.key)
	weights, scores := sizes(groups), make([]float64, len(groups))
	totals := make(map[uint64]float64)
	for i := range e.Inputs {
		tally(totals, groups, e.Outcomes, i, weights)
		for g, samples := range groups {
			scores[g] += totals[e.Outcomes[samples[0]][i].key()]
		}
	}
	winners, score := best(groups, func(g int) float64 { return scores[g] })
	return e.earliest(winners).rated(score / float64(len(e.Candidates)*len(e.Inputs)))
}
