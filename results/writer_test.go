package results

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"semvote/aggregators"
)

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func units(t *testing.T, r *Run, keep func(config, task string) bool) (all []*Unit) {
	t.Helper()
	for u, err := range r.Units(keep) {
		must(t, err)
		all = append(all, u)
	}
	return all
}

func writeUnits(t *testing.T, plan Plan, all ...*Unit) *Run {
	t.Helper()
	dir := t.TempDir()
	w, err := Create(dir, plan)
	must(t, err)
	for _, u := range all {
		must(t, w.Add(u))
	}
	must(t, w.Commit(Manifest{}, nil))
	return open(t, dir)
}

func TestUnitsComeBack(t *testing.T) {
	for _, s := range []shape{small, {configs: 2, tasks: 3, samples: 2}, {}} {
		var want []*Unit
		s.each(func(u *Unit) { want = append(want, u) })
		r := s.run(t)
		same(t, "all units", units(t, r, nil), want)
		same(t, "one task's units",
			units(t, r, func(_, task string) bool { return task == taskName(35) }),
			slices.DeleteFunc(want, func(u *Unit) bool { return u.TaskID != taskName(35) }))
		if _, err := r.Summary(); err != nil {
			t.Error(err)
		}
	}
}

func TestTablesDoNotDependOnTheCores(t *testing.T) {
	a := small.run(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	b := small.run(t)
	for name := range a.Manifest.Tables {
		x, _ := os.ReadFile(a.path(name))
		y, _ := os.ReadFile(b.path(name))
		if len(x) == 0 || !bytes.Equal(x, y) {
			t.Errorf("%s differs", name)
		}
	}
}

// paperUnit has a sample for each pair of letters: its verdict (P passes, B
// passes base only, F fails), and its outcome on one input, where ! raises.
func paperUnit(task string, samples ...string) *Unit {
	u := &Unit{Config: "c", TaskID: task, Probes: []Probe{{Strategy: "s", Inputs: make([]aggregators.Input, 1)}}}
	for _, s := range samples {
		o := aggregators.Outcome{Digest: uint64(s[1])}
		if s[1] == '!' {
			o.Status = aggregators.Raised
		}
		u.Candidates = append(u.Candidates, Candidate{Candidate: aggregators.Candidate{Code: s, Valid: true}})
		u.Verdicts = append(u.Verdicts, Verdict{Base: s[0] != 'F', Plus: s[0] == 'P', Kind: map[string]string{"Fa": "wrong", "Fb": "wrong", "Ba": "timeout", "F!": "exception"}[s]})
		u.Probes[0].Outcomes = append(u.Probes[0].Outcomes, []aggregators.Outcome{o})
	}
	return u
}

func paperRun(t *testing.T) *Run {
	majority, _ := aggregators.Named("majority")
	first, _ := aggregators.Named("first")
	return writeUnits(t, Plan{
		Configs: []string{"c"}, Strategies: []string{"s"}, Tasks: strings.Fields("solved hopeless abstained blind outvoted"),
		Rules: []aggregators.Rule{majority, first}, K: []int{3, 1, 2, 4},
	},
		paperUnit("solved", "Fb", "Pa", "Pa"),
		paperUnit("hopeless", "Fa", "Fa"),
		paperUnit("abstained", "P!", "F!"),
		paperUnit("blind", "Ba", "Pb", "Pa"),
		paperUnit("outvoted", "Pb", "Fa", "Fa"),
	)
}

func TestTotalsWorkedOutOnPaper(t *testing.T) {
	r := paperRun(t)
	same(t, "oracle gap", read(t, r, OracleGaps)[:2], []OracleGap{
		{"c", "s", "majority", Base, 5, 2, 1, 2, 1, 0, 1},
		{"c", "s", "majority", Plus, 5, 1, 1, 3, 1, 1, 1},
	})
	var scores [][]any
	for _, a := range read(t, r, Accuracies) {
		scores = append(scores, []any{a.Aggregator, a.Base, a.Plus, a.ExpectedPlus, a.Abstained})
	}
	random := (2.0/3 + 0 + 0.5 + 2.0/3 + 1.0/3) / 5
	same(t, "accuracy", scores, [][]any{
		{"majority", 0.4, 0.2, 1.5 / 5, 1}, {"first", 0.6, 0.4, 0.4, 0},
		{Random, random + 1.0/15, random, random, 0}, {Oracle, 0.8, 0.8, 0.8, 0},
	})
	same(t, "pass@k", read(t, r, PassAtKs), []PassAtK{
		{"c", 1, 5, random + 1.0/15, random}, {"c", 2, 5, (3 + 2.0/3) / 5, (3 + 2.0/3) / 5}, {"c", 3, 3, 1, 1},
	})
	s := read(t, r, Significances)[1]
	same(t, "majority against first", []any{s.Tier, s.Diff, s.Wins, s.Losses, *s.PExact}, []any{Plus, -0.2, 1, 2, 1.0})

	var sweeps [][]any
	for _, s := range read(t, r, Sweeps)[:4] {
		sweeps = append(sweeps, []any{s.Axis, s.Size, strings.Join(s.PlusFailed, " ")})
	}
	same(t, "majority's sweeps", sweeps, [][]any{
		{AxisD, 1, "hopeless abstained blind outvoted"},
		{AxisN, 1, "solved hopeless abstained blind"},
		{AxisN, 2, "solved hopeless abstained blind"},
		{AxisN, 3, "hopeless abstained blind outvoted"},
	})
}

func TestTablesAgree(t *testing.T) {
	r := small.run(t)
	type key struct{ config, strategy, aggregator string }
	accuracy := map[key]Accuracy{}
	for _, a := range append(read(t, r, Accuracies), read(t, r, PooledAccuracies)...) {
		accuracy[key{a.Config, a.Strategy, a.Aggregator}] = a
	}
	gaps := read(t, r, OracleGaps)
	for _, g := range append(gaps, PoolGaps(gaps, small.configs)...) {
		a, oracle := accuracy[key{g.Config, g.Strategy, g.Aggregator}], accuracy[key{g.Config, g.Strategy, Oracle}]
		count := func(share float64) int { return int(math.Round(share * float64(a.Tasks))) }
		if g.Solved+g.GenerationFailures+g.Abstained+g.Blind+g.Outvoted != a.Tasks || g.Solved != count(of(g.Tier, a.Base, a.Plus)) ||
			g.Solved+g.SelectionFailures != count(of(g.Tier, oracle.Base, oracle.Plus)) {
			t.Errorf("%+v does not add up to %+v", g, a)
		}
	}
	ends := 0
	for _, s := range append(read(t, r, Sweeps), read(t, r, PooledSweeps)...) {
		if a := accuracy[key{s.Config, s.Strategy, s.Aggregator}]; s.Size == map[string]int{AxisD: small.inputs, AxisN: small.samples}[s.Axis] {
			same(t, "the end of a sweep", []any{s.Base, s.ExpectedPlus, s.Abstained}, []any{a.Base, a.ExpectedPlus, a.Abstained})
			ends++
		}
	}
	if want := len(gaps) + len(PoolGaps(gaps, small.configs)); ends != want {
		t.Errorf("%d sweeps end at full size, want %d", ends, want)
	}

	for _, rule := range aggregators.All() {
		for config, want := range map[string]bool{"model-0": true, "model-1": !rule.NeedsTests, Pooled: !rule.NeedsTests} {
			if a, ok := accuracy[key{config, "fuzz", rule.Name}]; ok != want || ok && a.Tasks%small.tasks != 0 {
				t.Errorf("%s in %s: listed is %v, on %d tasks", rule.Name, config, ok, a.Tasks)
			}
		}
	}
}

func TestWriterRefusesWrongUnits(t *testing.T) {
	short := small.unit(0, 1)
	short.Verdicts = nil
	for want, all := range map[string][]*Unit{
		"not in the plan":      {small.unit(9, 1)},
		"do not come together": {small.unit(0, 1), small.unit(1, 1), small.unit(0, 2)},
		"0 verdicts":           {short},
	} {
		dir := t.TempDir()
		w, err := Create(dir, small.plan())
		must(t, err)
		for _, u := range all {
			_ = w.Add(u)
		}
		if err := w.Commit(Manifest{}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, _ := filepath.Glob(filepath.Join(dir, "*")); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}
