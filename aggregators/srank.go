package aggregators

// SRank clusters candidates by their outputs on the assertions' inputs, once
// those with one constant output are set aside. A cluster weighs its share of
// the distinct programs times its share of the expected values met, and scores
// the weight of every cluster times the share of inputs on which the two
// return the same value.
func SRank(e *Evidence) Choice {
	valid, tests := e.valid(), calls(e.Tests)
	if len(tests) == 0 {
		return guess(valid)
	}
	rows := extend(nil, valid, tests)
	kept := prefer(valid, func(s int) bool { return !constant(rows[s]) })
	groups := cluster(kept, rows)

	programs, total := float64(e.distinct(kept)), float64(written(tests))
	weights := make([]float64, len(groups))
	for g, samples := range groups {
		weights[g] = float64(e.distinct(samples)) / programs * float64(passed(tests, samples[0])) / total
	}
	// Summing input by input gives the pairwise overlaps without visiting pairs.
	votes, scores := newPoll(groups, rows, weights), make([]float64, len(groups))
	for i := range tests {
		for g, support := range votes.on(i) {
			if votes.rows[g][i].Status != Returned {
				support = weights[g] // where it fails, a cluster overlaps only itself
			}
			scores[g] += support * float64(tests[i].times()) / total
		}
	}
	winners, score := best(groups, func(g int) float64 { return scores[g] })
	return e.earliest(winners).rated(min(score, 1))
}
