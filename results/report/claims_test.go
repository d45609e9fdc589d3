package report

import (
	"testing"

	"semvote/results"
)

func TestClaims(t *testing.T) {
	const holds, fails, open = Holds, DoesNotHold, CannotTest
	large := changed(ordinary("a"), func(w *world) { w.tasks = 150 })
	thinking := func(level string, change func(*world)) world {
		w := changed(large, change)
		w.config = results.Config{Name: level, Model: "m", Thinking: level}
		return w
	}
	same := func(*world) {}
	for name, tc := range map[string]struct {
		worlds []world
		want   map[string]Verdict
	}{
		"as in the paper": {paperLike(), map[string]Verdict{"C1": holds, "C2": holds, "C3": holds, "C4": open, "C5": holds, "C6": holds, "C7": holds}},
		"majority never abstains": {[]world{large},
			map[string]Verdict{"C1": fails, "C2": fails, "C3": holds, "C5": open, "C7": holds}},
		"one configuration lacks the lead": {append(paperLike(), large), map[string]Verdict{"C1": fails}},
		"too small to tell": {[]world{changed(large, func(w *world) { w.tasks = 5 })},
			map[string]Verdict{"C1": open, "C2": open, "C3": open, "C4": open, "C5": open, "C6": open, "C7": open}},
		"graded only": {[]world{changed(large, func(w *world) { w.strategies = nil })}, map[string]Verdict{"C1": open, "C7": open}},
		"wrong samples outvote right ones": {[]world{changed(large, func(w *world) { w.hopeless, w.sloppy = 0, 0.75 })},
			map[string]Verdict{"C6": fails, "C7": open}},
		"thinking does nothing": {[]world{thinking("low", same), thinking("high", same)}, map[string]Verdict{"C5": fails}},
		"thinking lifts every rule": {[]world{thinking("low", func(w *world) { w.hopeless = 0.4 }), thinking("high", same)},
			map[string]Verdict{"C5": fails}},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := load(newRun(t, results.Manifest{}, tc.worlds...))
			check(t, err)
			for _, c := range s.claims() {
				if want, ok := tc.want[c.ID]; ok && c.Tier == results.Plus && c.Verdict != want {
					t.Errorf("%s %s, want %q. %s. %s", c.ID, c.Verdict, want, c.Run, c.Reason)
				}
				if c.Reason == "" {
					t.Errorf("%s has no reason", c.ID)
				}
			}
		})
	}
}

// lead is a comparison on 500 tasks, of which many differ.
func lead(diff, margin float64) *results.Significance {
	p := 0.5
	if diff > margin {
		p = 0.001
	}
	return &results.Significance{Tasks: 500, Wins: 40, Losses: 20, Diff: diff, Low: diff - margin, High: diff + margin, P: p, PTest: p, PHolm: p}
}

func TestSketchClaim(t *testing.T) {
	for _, tc := range []struct {
		name  string
		leads map[string]*results.Significance
		want  Verdict
	}{
		{"ahead of all", map[string]*results.Significance{"direct": lead(0.015, 0.01), "fuzz": lead(0.1, 0.03), "examples": lead(0.05, 0.02)}, Holds},
		{"one strategy absent", map[string]*results.Significance{"direct": lead(0.015, 0.01), "fuzz": lead(0.1, 0.03)}, CannotTest},
		{"level with direct", map[string]*results.Significance{"direct": lead(0, 0.004), "fuzz": lead(0.1, 0.03)}, DoesNotHold},
		{"unsure", map[string]*results.Significance{"direct": lead(0, 0.01), "fuzz": lead(0.1, 0.03), "examples": lead(0.05, 0.02)}, CannotTest},
	} {
		s := &study{overall: newScope("")}
		for other, d := range tc.leads {
			for _, rule := range executionBased {
				s.overall.pairs[pair{series{"sketch", rule}, series{other, rule}, results.Plus}] = d
			}
		}
		if f := (&trial{s, results.Plus}).sketchWins(); f.Verdict != tc.want {
			t.Errorf("%s: %s, want %q. %s", tc.name, f.Verdict, tc.want, f.Reason)
		}
	}
}

func TestRulesAlikeGoesByThePlainP(t *testing.T) {
	s, err := load(newRun(t, results.Manifest{}, ordinary("a")))
	check(t, err)
	s.overall.pairs[pair{s.main(semantic), s.main(weighted), results.Plus}].P = 0.035
	if f := (&trial{s, results.Plus}).rulesAlike(); f.Verdict != DoesNotHold {
		t.Errorf("%s. %s", f.Verdict, f.Reason)
	}
}
