package aggregators

// MBRExec picks the candidate with the highest sum, over inputs, of candidates
// that share its outcome. Failures agree too, where they are of one type.
func MBRExec(e *Evidence) Choice {
	if len(e.Inputs) == 0 {
		return First(e)
	}
	groups := cluster(e.valid(), e.Outcomes)
	votes, scores := newPoll(groups, e.Outcomes, sizes(groups)), make([]float64, len(groups))
	for i := range e.Inputs {
		for g, support := range votes.on(i) {
			scores[g] += support
		}
	}
	winners, score := best(groups, func(g int) float64 { return scores[g] })
	return e.earliest(winners).rated(score / float64(len(e.Candidates)*len(e.Inputs)))
}
