package aggregators

import (
	"slices"
	"unicode/utf8"
)

// Semantic is SemanticVote: the shortest program of the largest cluster that
// returns a value on every input, or of the largest of all if none does.
func Semantic(e *Evidence) Choice {
	groups := cluster(e.valid(), e.Outcomes)
	if len(e.Inputs) == 0 || len(groups) == 0 {
		return First(e)
	}
	winners := largest(prefer(groups, e.neverFails))
	var tied []int
	for _, g := range winners {
		shortest, _ := best(g, func(i int) float64 {
			return -float64(utf8.RuneCountInString(e.Candidates[g[i]].Code))
		})
		tied = append(tied, shortest...)
	}
	pick := tied[0]
	slices.Sort(tied)
	return Choice{Pick: pick, Tied: tied, Confidence: e.share(winners[0])}
}

func (e *Evidence) neverFails(group []int) bool {
	return returned(e.Outcomes[group[0]]) == len(e.Inputs)
}
