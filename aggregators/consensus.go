package aggregators

import (
	"math"
	"slices"
)

// The constants of Consensus, set on the tuning half that docs/rules.md names.
const (
	copyPower  = 0.75 // n copies of one syntax tree have n^copyPower votes
	habitShare = 0.25 // what a vote loses if the program gives that value for every input
	testPower  = 0.1  // how far a program's own assertions passed lift its score
)

// Consensus keeps the candidates that meet most of the prompt's examples, and
// picks the one whose answers the others share most, input by input.
//
// Programs that never vary their answer are set aside, unless most give that
// same answer. Copies vote less than independent programs, and programs that
// pass more assertions vote more. An exception is an answer only on an input
// that most reject, and a timeout never is.
func Consensus(e *Evidence) Choice {
	valid := e.valid()
	qualified, met := best(valid, func(i int) float64 { return float64(passed(e.Examples, valid[i])) })
	if len(qualified) == 0 || len(e.Inputs)+len(e.Tests) == 0 {
		return guess(qualified)
	}
	rows := extend(e.Outcomes, qualified, calls(e.Tests))
	groups := withoutConstants(groupBy(qualified, func(s int) uint64 {
		return mix(fingerprint(row(rows, s)), passSet(e.Tests, s))
	}), rows)

	copies := make(map[string]int)
	for _, s := range qualified {
		copies[e.Candidates[s].ASTHash]++
	}
	weights, merits := make([]float64, len(groups)), make([]float64, len(groups))
	for g, samples := range groups {
		merits[g] = float64(1 + passed(e.Tests, samples[0]))
		for _, trees := range groupBy(samples, func(s int) string { return e.Candidates[s].ASTHash }) {
			weights[g] += merits[g] * math.Pow(float64(len(trees)), copyPower)
		}
	}
	support := agreement(newPoll(groups, rows, weights))
	winners, _ := best(groups, func(g int) float64 { return (support[g] + 1e-9) * math.Pow(merits[g], testPower) })

	// The inputs cannot tell these apart, and the form written most often is the safest.
	finalists := slices.Sorted(slices.Values(slices.Concat(winners...)))
	tied, _ := best(finalists, func(i int) float64 { return float64(copies[e.Candidates[finalists[i]].ASTHash]) })

	lead := winners[slices.IndexFunc(winners, func(g []int) bool { return slices.Contains(g, tied[0]) })]
	choice := Choice{Pick: tied[0], Tied: tied}
	if met == 0 && returned(row(rows, choice.Pick)) == 0 {
		return choice // it has never been seen to work
	}
	// One imagined dissenter keeps a handful of programs from counting as certain.
	share := float64(len(lead)) / float64(len(qualified)+1)
	return choice.rated(share * (met + 1) / float64(written(e.Examples)+1))
}

// withoutConstants drops the groups that return fewer than two different
// values, such as stubs. But where most samples return the same one, or none,
// the inputs are more likely at fault than the programs.
func withoutConstants(groups [][]int, rows [][]Outcome) [][]int {
	samples, behind := 0, make(map[Outcome]int)
	for _, g := range groups {
		samples += len(g)
		if value, ok := soleValue(row(rows, g[0])); ok {
			behind[value] += len(g)
		}
	}
	return prefer(groups, func(g []int) bool {
		value, ok := soleValue(row(rows, g[0]))
		return !ok || 2*behind[value] > samples
	})
}

// soleValue returns the one value in a row, or a failure if there is none. It
// reports false if there are several.
func soleValue(row []Outcome) (Outcome, bool) {
	sole := Outcome{Status: Crashed}
	for _, o := range row {
		if o.Status == Returned && sole.Status == Returned && o != sole {
			return Outcome{}, false
		} else if o.Status == Returned {
			sole = o
		}
	}
	return sole, true
}

// agreement returns, by cluster, the weight that shares its answer, summed over inputs.
func agreement(votes *poll) []float64 {
	scores := make([]float64, len(votes.rows))
	if len(votes.rows) == 1 {
		return scores
	}
	var total float64
	worth := make([][]float64, len(votes.rows))
	for g, row := range votes.rows {
		total, worth[g] = total+votes.weights[g], answerWorth(row)
	}
	for i := range votes.rows[0] {
		var raising float64
		for g, row := range votes.rows {
			if row[i].Status == Raised {
				raising += votes.weights[g]
			}
		}
		rejected := 2*raising > total*(1+1e-11)
		for g, support := range votes.on(i) {
			if status := votes.rows[g][i].Status; status == Returned {
				scores[g] += support * worth[g][i]
			} else if status == Raised && rejected {
				scores[g] += raising
			}
		}
	}
	return scores
}

// answerWorth discounts each answer by how often the program gives it: to agree
// on one's habitual False or 0 is partly chance.
func answerWorth(row []Outcome) []float64 {
	times := make(map[uint64]int, len(row))
	for _, o := range row {
		times[o.key()]++
	}
	worth := make([]float64, len(row))
	for i, o := range row {
		worth[i] = 1 - habitShare*float64(times[o.key()])/float64(len(row))
	}
	return worth
}

func consensusNoExamples(e *Evidence) Choice {
	blind := *e
	blind.Examples = nil
	return Consensus(&blind)
}

func consensusTestsOnly(e *Evidence) Choice {
	return Consensus(&Evidence{Candidates: e.Candidates, Tests: e.Tests})
}
