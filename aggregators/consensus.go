package aggregators

// Consensus keeps the candidates that meet most of the prompt's examples, sets
// aside those with one constant output, and picks the one whose returned
// values the others share most often.
func Consensus(e *Evidence) Choice {
	valid := e.valid()
	kept, _ := best(valid, func(i int) float64 { return float64(passed(e.Examples, valid[i])) })
	rows := extend(e.Outcomes, kept, calls(e.Tests))
	if len(kept) == 0 || len(row(rows, kept[0])) == 0 {
		return guess(kept)
	}
	kept = prefer(kept, func(s int) bool { return !constant(rows[s]) })
	groups := cluster(kept, rows)
	votes, scores := newPoll(groups, rows, sizes(groups)), make([]float64, len(groups))
	for i := range rows[kept[0]] {
		var raising float64
		for g, row := range votes.rows {
			if row[i].Status == Raised {
				raising += votes.weights[g]
			}
		}
		for g, support := range votes.on(i) {
			if o := votes.rows[g][i]; o.Status == Raised && 2*raising > float64(len(kept)) {
				scores[g] += raising
			} else if o.Status == Returned {
				scores[g] += support
			}
		}
	}
	winners, _ := best(groups, func(g int) float64 { return scores[g] })
	return e.earliest(winners)
}

func consensusNoExamples(e *Evidence) Choice {
	blind := *e
	blind.Examples = nil
	return Consensus(&blind)
}

func consensusTestsOnly(e *Evidence) Choice {
	return Consensus(&Evidence{Candidates: e.Candidates, Tests: e.Tests})
}
