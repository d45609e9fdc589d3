package report

// paperSource says where the paper's figures are from.
const paperSource = `"Semantic Voting: Execution-Grounded Consensus for LLM Code Generation" (Jiang, Yi and Zhu, arXiv 2605.08680)`

// The paper's figures that a verdict turns on, as shares.
const (
	paperBestLead    = 0.19  // C1: the best execution-based rule over majority, at least
	paperEachLead    = 0.18  // C1: each of them
	paperSketchLead  = 0.006 // C4: sketch inputs over direct ones, at least
	paperThinkLift   = 0.12  // C5: majority, from low to high thinking, for Flash on HumanEval+
	paperMostMissed  = 0.027 // C6: selection failures, at most
	paperFewInputs   = 10    // C7: the D that brings most of the gain
	paperAmpleInputs = 30    // C7: the D at which it levels off
)

// paperClaims returns what the paper claims, each with the test of it.
func paperClaims() []paperClaim {
	return []paperClaim{
		{"C1", "Execution-based rules beat majority in every configuration", "the best by 19 to 52 points, each by 18 or more", (*trial).beatsMajority},
		{"C2", "majority scores below first (Best-of-N)", "majority scores 39.4 to 77.4%; no figure for first is at hand", (*trial).majorityBelowFirst},
		{"C3", "semantic, weighted and mbr-exec cannot be told apart", "p > 0.05; semantic minus weighted is -0.79 to +0.61", (*trial).rulesAlike},
		{"C4", "Sketch inputs beat the other strategies", "direct by 0.6 to 2.1 points; fuzzed or example-only by up to 11.3", (*trial).sketchWins},
		{"C5", "Deeper thinking lifts majority but not the others, as candidates grow alike", "majority gains 12 points (Flash, HumanEval+)", (*trial).thinkingLifts},
		{"C6", "Most errors are generation failures", "selection failures average 1.5 to 2.7%", (*trial).generationDominates},
		{"C7", "A few inputs are enough", "D = 10 brings most of the gain, which levels off near D = 30", (*trial).fewInputsSuffice},
	}
}

type paperClaim struct {
	id, statement, figure string
	test                  func(*trial) Finding
}
