package aggregators

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// forRandomEvidence calls test on small tasks of every shape, empty ones too.
// Each call of draw gives a fresh copy of the task.
func forRandomEvidence(t *testing.T, test func(r *rand.Rand, draw func() *Evidence)) {
	for seed := range uint64(400) {
		test(rand.New(rand.NewPCG(seed, 2)), func() *Evidence {
			r := rand.New(rand.NewPCG(seed, 1))
			return randomEvidence(r, r.IntN(14), r.IntN(6), r.IntN(5))
		})
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestChoicesAreWellFormed(t *testing.T) {
	forRandomEvidence(t, func(_ *rand.Rand, draw func() *Evidence) {
		e := draw()
		for _, rule := range All() {
			c := rule.Choose(e)
			if c.Abstained() {
				if len(c.Tied) > 0 || c.Confidence != 0 || len(e.valid()) > 0 && rule.Name != "majority" {
					t.Errorf("%s abstains: %+v", rule.Name, c)
				}
				continue
			}
			broken := slices.ContainsFunc(c.Tied, func(s int) bool { return !e.Candidates[s].Valid })
			if broken || !slices.Contains(c.Tied, c.Pick) || !slices.IsSorted(c.Tied) || !(0 <= c.Confidence && c.Confidence <= 1) {
				t.Errorf("%s: %+v", rule.Name, c)
			}
		}
		if !reflect.DeepEqual(e, draw()) {
			t.Error("a rule changed the evidence")
		}
	})
}

func permuted[T any](items []T, order []int) (out []T) {
	for _, i := range order[:len(items)] {
		out = append(out, items[i])
	}
	return out
}

func TestInputOrderDoesNotMatter(t *testing.T) {
	forRandomEvidence(t, func(r *rand.Rand, draw func() *Evidence) {
		e, shuffled := draw(), draw()
		order := r.Perm(len(e.Inputs))
		for s, row := range e.Outcomes {
			shuffled.Outcomes[s] = permuted(row, order)
		}
		shuffled.Tests = permuted(e.Tests, r.Perm(len(e.Tests)))
		for _, rule := range All() {
			a, b := rule.Choose(e), rule.Choose(shuffled)
			if a.Pick != b.Pick || !slices.Equal(a.Tied, b.Tied) || math.Abs(a.Confidence-b.Confidence) > 1e-9 {
				t.Errorf("%s: %+v, but shuffled %+v", rule.Name, a, b)
			}
		}
	})
}

func TestSampleOrderOnlyBreaksTies(t *testing.T) {
	forRandomEvidence(t, func(r *rand.Rand, draw func() *Evidence) {
		e, shuffled := draw(), draw()
		if len(e.Inputs) == 0 {
			return // rules fall back to the first sample
		}
		order := r.Perm(len(e.Candidates))
		shuffled.Candidates, shuffled.Outcomes = permuted(e.Candidates, order), permuted(e.Outcomes, order)
		for _, checks := range [][]Check{shuffled.Examples, shuffled.Tests} {
			for i, c := range checks {
				checks[i].Passed, checks[i].Outcomes = permuted(c.Passed, order), permuted(c.Outcomes, order)
			}
		}
		for _, rule := range All() {
			if rule.Name == "first" || rule.Name == "majority-fallback" {
				continue
			}
			got := rule.Choose(shuffled).Tied
			for i, s := range got {
				got[i] = order[s]
			}
			slices.Sort(got)
			if want := rule.Choose(e).Tied; !slices.Equal(got, want) {
				t.Errorf("%s ties %v, but shuffled %v", rule.Name, want, got)
			}
		}
	})
}

func TestMajorityAndSemanticShareACluster(t *testing.T) {
	forRandomEvidence(t, func(_ *rand.Rand, draw func() *Evidence) {
		e := draw()
		if m, s := Majority(e), Semantic(e); !m.Abstained() && len(Differences(e, m.Pick, s.Pick)) > 0 {
			t.Errorf("majority picks %d, semantic %d", m.Pick, s.Pick)
		}
	})
}

func TestMBRExecMatchesThePairwiseSum(t *testing.T) {
	forRandomEvidence(t, func(_ *rand.Rand, draw func() *Evidence) {
		e := draw()
		valid := e.valid()
		want, _ := best(valid, func(i int) (agreements float64) {
			for _, other := range valid {
				agreements += float64(len(e.Inputs) - len(Differences(e, valid[i], other)))
			}
			return agreements
		})
		if got := MBRExec(e).Tied; len(e.Inputs) > 0 && !slices.Equal(got, want) {
			t.Errorf("tied %v, want %v", got, want)
		}
	})
}

func TestSplittersTellAllClustersApart(t *testing.T) {
	forRandomEvidence(t, func(_ *rand.Rand, draw func() *Evidence) {
		e := draw()
		clusters := Clusters(e)
		e.Outcomes = columns(e.Outcomes, Splitters(e, clusters))
		if got := Clusters(e); len(got) != len(clusters) {
			t.Errorf("%d clusters on the splitters, %d on all inputs", len(got), len(clusters))
		}
	})
}

func BenchmarkRules(b *testing.B) {
	e := randomEvidence(rand.New(rand.NewPCG(1, 1)), 50, 50, 50)
	for _, rule := range All() {
		b.Run(rule.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				rule.Choose(e)
			}
		})
	}
}
