// Package aggregators picks one of a task's candidate programs from what the
// candidates did on shared inputs. Every rule is a pure function of [Evidence].
package aggregators

import "slices"

// A Choice is a rule's answer for one task.
type Choice struct {
	Pick       int     // a sample, or -1 where the rule abstains
	Tied       []int   // the samples that the rule rates best, in order; it holds Pick
	Confidence float64 // from 0 to 1; comparable between tasks, not between rules
}

// Abstained reports whether the rule picked nothing.
func (c Choice) Abstained() bool { return c.Pick < 0 }

// AtLeast returns c, or an abstention if its confidence is below threshold.
func (c Choice) AtLeast(threshold float64) Choice {
	if c.Confidence < threshold {
		return abstain()
	}
	return c
}

// rated returns c with another confidence. An abstention has none.
func (c Choice) rated(confidence float64) Choice {
	if !c.Abstained() {
		c.Confidence = confidence
	}
	return c
}

func abstain() Choice { return Choice{Pick: -1} }

// A Rule is a way of picking.
type Rule struct {
	Name        string
	Description string // one line
	NeedsTests  bool   // it has nothing to go on without generated assertions

	// Choose must not change the evidence. It answers for any task, even one
	// that lacks the inputs or assertions that it would use.
	Choose func(*Evidence) Choice
}

// Applies reports whether e holds what the rule needs. A configuration should
// list a rule that applies to any of its tasks, and then ask it about all of
// them, so that every rule is scored on the same tasks.
func (r Rule) Applies(e *Evidence) bool {
	return !r.NeedsTests || len(e.Tests) > 0
}

// All returns the built-in rules, in the order that tables show them.
func All() []Rule {
	return []Rule{
		{Name: "consensus", Choose: Consensus,
			Description: "the most widely shared answers among the programs that best meet the prompt's examples"},
		{Name: "consensus-no-examples", Choose: consensusNoExamples,
			Description: "consensus without the prompt's examples"},
		{Name: "consensus-tests-only", Choose: consensusTestsOnly, NeedsTests: true,
			Description: "consensus on the generated assertions and their inputs alone"},
		{Name: "semantic", Choose: Semantic,
			Description: "the shortest program of the largest cluster that always returns a value"},
		{Name: "weighted", Choose: Weighted,
			Description: "the largest group of equal outputs, each program weighed by how often it returns"},
		{Name: "mbr-exec", Choose: MBRExec,
			Description: "the program that agrees with most others, input by input"},
		{Name: "majority", Choose: Majority,
			Description: "the largest group among programs that never fail; abstains if all do"},
		{Name: "majority-fallback", Choose: MajorityFallback,
			Description: "majority, or first where it would abstain"},
		{Name: "alphacode", Choose: AlphaCode,
			Description: "the largest cluster among programs that pass the prompt's examples"},
		{Name: "codet", Choose: CodeT, NeedsTests: true,
			Description: "the group with the best product of assertions passed and the root of its size"},
		{Name: "srank", Choose: SRank, NeedsTests: true,
			Description: "the cluster that overlaps most with large clusters that meet many assertions"},
		{Name: "b4", Choose: B4, NeedsTests: true,
			Description: "the group most likely to be right, with Beta priors on programs and assertions"},
		{Name: "ast", Choose: AST,
			Description: "the largest group of equal syntax trees"},
		{Name: "first", Choose: First,
			Description: "the first program that compiles"},
	}
}

// Named returns the built-in rule of that name.
func Named(name string) (Rule, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(r Rule) bool { return r.Name == name }); i >= 0 {
		return all[i], true
	}
	return Rule{}, false
}
