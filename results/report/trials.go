package report

import (
	"fmt"
	"slices"
	"strings"

	"semvote/internal/table"
	"semvote/results"
)

// The tests of the paper's claims. docs/report.md states each.

// tooFew is the reason where an interval leaves a claim open.
const tooFew = "Too few tasks differ to confirm it or rule it out."

// between returns a stored comparison of two rules under the main strategy.
func (t *trial) between(sc *scope, a, b string) results.Significance {
	d, _ := sc.versus(t.main(a), t.main(b), t.tier)
	return d
}

// spread writes the range of some differences, one for each configuration.
func spread(subject string, diffs []float64) string {
	if len(diffs) < 2 {
		return ""
	}
	return fmt.Sprintf("; %s %s to %s by configuration", subject, table.Points(slices.Min(diffs)), table.Points(slices.Max(diffs)))
}

func (t *trial) beatsMajority() Finding {
	var verdicts []Verdict
	var bests []float64
	for _, c := range t.overall.members {
		var parts []Verdict
		best := t.between(c.scope, semantic, majority)
		for _, rule := range executionBased {
			d := t.between(c.scope, rule, majority)
			if parts = append(parts, atLeast(d, paperEachLead)); d.Diff > best.Diff {
				best = d
			}
		}
		verdicts, bests = append(verdicts, all(append(parts, atLeast(best, paperBestLead))...)), append(bests, best.Diff)
	}
	f := Finding{
		Run:     "semantic minus majority " + differenceText(t.between(t.overall, semantic, majority)) + spread("the best of the three", bests),
		Verdict: all(verdicts...), Reason: tooFew, behind: query{of: t.main(semantic), vs: t.main(majority)},
	}
	switch f.Verdict {
	case Holds:
		f.Reason = "Every configuration has such a lead."
	case DoesNotHold:
		f.Reason = "Such a lead is ruled out."
		if len(verdicts) > 1 {
			f.Reason = fmt.Sprintf("Such a lead is ruled out in %d of %d configurations.", countOf(verdicts, DoesNotHold), len(verdicts))
		}
	}
	abstentions, member := majoritySplit(t.overall.members, t.strategy, t.tier)
	f.Reason += fmt.Sprintf(" Of semantic's lead, %s comes from the %s%% of tasks where majority abstains, and %s from which member of the same cluster is returned.",
		table.Points(abstentions), t.overall.abstentionCell(t.main(majority)).Text, table.Points(member))
	return f
}

func (t *trial) majorityBelowFirst() Finding {
	d := t.between(t.overall, first, majority)
	f := Finding{Run: "majority minus first " + differenceText(d.Reversed()), Verdict: atLeast(d, 0), behind: query{of: t.main(majority), vs: t.main(first)}}
	f.Reason = map[Verdict]string{Holds: "majority is significantly below first.", DoesNotHold: "The whole interval has majority above first.", CannotTest: tooFew}[f.Verdict]
	if configs := t.overall.members; len(configs) > 1 {
		below := slices.DeleteFunc(slices.Clone(configs), func(c *config) bool { return t.between(c.scope, first, majority).Diff <= 0 })
		f.Reason += fmt.Sprintf(" It is below in %d of %s.", len(below), counted(len(configs), "configuration"))
	}
	return f
}

// rulesAlike goes by the plain p, as the paper did.
func (t *trial) rulesAlike() Finding {
	var diffs []float64
	var tests, apart, corrected, tasks int
	for _, c := range t.overall.members {
		diffs, tasks = append(diffs, t.between(c.scope, semantic, weighted).Diff), max(tasks, c.Tasks)
		for i, a := range executionBased {
			for _, b := range executionBased[i+1:] {
				d := t.between(c.scope, a, b)
				tests, apart, corrected = tests+1, apart+int(one(d.P <= results.Alpha)), corrected+int(one(d.Significant()))
			}
		}
	}
	f := Finding{
		Run:    "semantic minus weighted " + differenceText(t.between(t.overall, semantic, weighted)) + spread("from", diffs),
		behind: query{of: t.main(semantic), vs: t.main(weighted)},
	}
	switch {
	case apart > 0:
		f.Verdict = DoesNotHold
		f.Reason = fmt.Sprintf("p ≤ 0.05 in %d of %d comparisons, three in each configuration. Chance alone would give up to about %.1f; after Holm's correction %d remain.",
			apart, tests, results.Alpha*float64(tests), corrected)
	case tasks < fewestTasks:
		f.Verdict, f.Reason = CannotTest, fmt.Sprintf("On %s, hardly any difference could reach p ≤ 0.05.", counted(tasks, "task"))
	default:
		f.Verdict, f.Reason = Holds, fmt.Sprintf("p > 0.05 in all %d comparisons, three in each configuration. That does not make the rules equal.", tests)
	}
	return f
}

// fewestTasks is the size below which finding no difference says nothing.
const fewestTasks = 30

func (t *trial) sketchWins() Finding {
	const sketch, direct = "sketch", "direct"
	var figures, absent []string
	byVerdict := map[Verdict][]string{}
	var f Finding
	for _, other := range []string{direct, "fuzz", "examples"} {
		var parts []Verdict
		for _, rule := range executionBased {
			if d, ok := t.overall.versus(series{sketch, rule}, series{other, rule}, t.tier); ok {
				parts = append(parts, atLeast(d, paperSketchLead*one(other == direct)))
				if rule == semantic {
					figures = append(figures, other+" "+differenceText(d))
				}
			}
		}
		if parts == nil {
			absent = append(absent, other)
			continue
		}
		byVerdict[all(parts...)] = append(byVerdict[all(parts...)], other)
		if len(figures) == 1 {
			f.behind = query{of: series{sketch, semantic}, vs: series{other, semantic}}
		}
	}
	if figures == nil {
		return untestable("It needs sketch inputs, and direct, fuzz or examples beside them.")
	}
	f.Run, f.Verdict = "under semantic, sketch minus "+strings.Join(figures, ", minus "), Holds
	var reasons []string
	for _, part := range []struct {
		names   []string
		verdict Verdict
		format  string
	}{
		{byVerdict[Holds], Holds, "Sketch beats %s under all three rules."},
		{byVerdict[DoesNotHold], DoesNotHold, "The claimed lead over %s is ruled out under at least one rule."},
		{byVerdict[CannotTest], CannotTest, "The lead over %s is neither confirmed under all three rules nor ruled out."},
		{absent, CannotTest, "The run lacks %s inputs."},
	} {
		if part.names != nil {
			f.Verdict, reasons = all(f.Verdict, part.verdict), append(reasons, fmt.Sprintf(part.format, listed(part.names)))
		}
	}
	f.Reason = strings.Join(reasons, " ")
	return f
}

func (t *trial) thinkingLifts() Finding {
	ladders := t.ladders()
	if len(ladders) == 0 {
		return untestable("No model was sampled at two thinking levels on one dataset.")
	}
	lift := func(ladders []ladder, rule string) results.Significance {
		return t.lift(ladders, score(t.main(rule), t.tier))
	}
	gain, clusters := lift(ladders, majority), t.lift(ladders, clusterCount(t.strategy))
	f := Finding{behind: query{of: t.main(majority)}, Run: fmt.Sprintf("deepest minus shallowest: majority %s, semantic %s; clusters per task %+.2f",
		differenceText(gain), differenceText(lift(ladders, semantic)), clusters.Diff)}
	lifted := slices.DeleteFunc(slices.Clone(executionBased), func(rule string) bool {
		return atLeast(lift(ladders, rule), gain.Diff/2) != Holds
	})
	possible := slices.ContainsFunc(ladders, func(l ladder) bool { return highest(lift([]ladder{l}, majority)) >= paperThinkLift })
	rises := atLeast(gain, 0) == Holds
	switch {
	case !rises && !possible:
		f.Verdict, f.Reason = DoesNotHold, "Thinking does not lift majority significantly, and 12 points are ruled out for every model."
	case !rises:
		f.Verdict, f.Reason = CannotTest, tooFew
	case len(lifted) > 0:
		f.Verdict, f.Reason = DoesNotHold, fmt.Sprintf("Thinking lifts majority, but also %s, by at least half as much.", listed(lifted))
	case clusters.Diff >= 0:
		f.Verdict, f.Reason = DoesNotHold, "Thinking lifts majority alone, but the candidates do not grow more alike."
	default:
		f.Verdict, f.Reason = Holds, "Thinking lifts majority significantly, no other rule by half as much, and the clusters grow fewer."
	}
	return f
}

// average is the mean of a measure over the execution-based rules.
func average(of func(rule string) measure) measure {
	var measures []measure
	for _, rule := range executionBased {
		measures = append(measures, of(rule))
	}
	return func(c *config, task int) (mean float64, ok bool) {
		for _, m := range measures {
			var v float64
			v, ok = m(c, task)
			mean += v
		}
		return mean / float64(len(measures)), ok
	}
}

func (t *trial) generationDominates() Finding {
	configs := t.overall.members
	selection := average(func(rule string) measure {
		return hasFate(t.main(rule), t.tier, results.Abstention, results.Blind, results.Outvoted)
	})
	generation := hasFate(t.main(semantic), t.tier, results.GenerationFailure)
	missed := t.estimate(configs, selection)
	most, few := atLeast(t.compare(configs, generation.minus(selection)), 0), CannotTest
	if missed.Mean <= paperMostMissed {
		few = Holds
	} else if missed.Low > paperMostMissed {
		few = DoesNotHold
	}
	return Finding{
		Run:     fmt.Sprintf("selection failures %s and generation failures %s, in %% of tasks", estimateText(missed), estimateText(t.estimate(configs, generation))),
		Verdict: all(most, few), behind: query{of: t.main(semantic), show: "selection"},
		Reason: map[Verdict]string{
			Holds:       "Most errors are generation failures.",
			DoesNotHold: "Most errors are selection failures.",
			CannotTest:  "Neither kind of error is significantly the commoner.",
		}[most] + " Averaged over the three rules, selection failures " + map[Verdict]string{
			Holds:       "are no more than the paper's.",
			DoesNotHold: "are more than the paper's.",
			CannotTest:  "are more than the paper's, but not significantly.",
		}[few],
	}
}

func (t *trial) fewInputsSuffice() Finding {
	sizes := t.overall.sweeps[sweepKey{t.main(semantic), results.AxisD}]
	if len(sizes) == 0 || sizes[len(sizes)-1].Size <= paperAmpleInputs {
		return untestable(fmt.Sprintf("It needs more than %d inputs a task.", paperAmpleInputs))
	}
	configs, most := t.overall.members, sizes[len(sizes)-1].Size
	at := func(d int) measure {
		return average(func(rule string) measure { return score(sweepKey{t.main(rule), results.AxisD}.at(d), t.tier) })
	}
	random := score(t.main(results.Random), t.tier)
	whole, early := t.compare(configs, at(most).minus(random)), t.compare(configs, at(paperFewInputs).minus(random))
	late := t.compare(configs, at(most).minus(at(paperAmpleInputs)))
	f := Finding{
		Run: fmt.Sprintf("gain over a random sample %s at D = %d and %s at D = %d; beyond D = %d, %s",
			differenceText(early), paperFewInputs, differenceText(whole), most, paperAmpleInputs, differenceText(late)),
		behind: query{of: t.main(semantic), vs: sweepKey{t.main(semantic), results.AxisD}.at(paperFewInputs)},
	}
	if atLeast(whole, 0) != Holds {
		f.Verdict, f.Reason = CannotTest, "The three rules have no significant gain over a random sample to divide."
		return f
	}
	f.Reason = fmt.Sprintf("Averaged over the three rules, D = %d brings %.0f%% of the gain, and inputs beyond %d bring %.0f%%.",
		paperFewInputs, 100*early.Diff/whole.Diff, paperAmpleInputs, 100*late.Diff/whole.Diff)
	switch {
	case highest(early) < whole.Diff/2 || atLeast(late, whole.Diff/5) == Holds:
		f.Verdict = DoesNotHold
	case early.Diff > whole.Diff/2 && late.Diff < whole.Diff/5:
		f.Verdict = Holds
	default:
		f.Verdict, f.Reason = CannotTest, f.Reason+" "+tooFew
	}
	return f
}
