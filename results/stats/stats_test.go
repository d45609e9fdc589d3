package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, within)
	}
}

// record returns the differences of n tasks with so many wins and losses.
func record(n, wins, losses int) []Score {
	diffs := make([]float64, n)
	copy(diffs, slices.Concat(slices.Repeat([]float64{1}, wins), slices.Repeat([]float64{-1}, losses)))
	return Scores(diffs)
}

func TestMcNemar(t *testing.T) {
	near(t, "4 to 0", McNemar(4, 0), 2.0/16, 1e-12)
	near(t, "1 to 9", McNemar(1, 9), 2*11.0/1024, 1e-12)
	near(t, "3 to 2", McNemar(3, 2), 1, 1e-12)
	near(t, "0 to 0", McNemar(0, 0), 1, 0)
}

func TestHolm(t *testing.T) {
	want := []float64{0.12, 0.04, 0.12, 0.6} // 0.05 × 2 is raised to the 0.04 × 3 before it
	for i, p := range Holm([]float64{0.05, 0.01, 0.04, 0.6}) {
		near(t, "p", p, want[i], 1e-12)
	}
	near(t, "capped", Holm([]float64{0.7, 0.9})[0], 1, 0)
}

func TestPassAtK(t *testing.T) {
	near(t, "pass@1", PassAtK(10, 3, 1), 0.3, 1e-12)
	near(t, "pass@2", PassAtK(5, 2, 2), 1-3.0/10, 1e-12)
	near(t, "too few wrong", PassAtK(5, 2, 4), 1, 0)
	near(t, "none right", PassAtK(500, 0, 500), 0, 0)
}

func TestFewDifferingTasks(t *testing.T) {
	c := NewBootstrap(1).Compare(record(150, 4, 0))
	// A resample misses all four wins with probability (146/150)^150.
	near(t, "P", c.P, 2*math.Pow(146.0/150, 150), 0.008)
	near(t, "Test", c.Test, 0.125, 1e-12)
	if !c.Exact || c.Wins != 4 || c.Losses != 0 {
		t.Errorf("got %+v", c)
	}

	halves := record(150, 4, 0)
	halves[0].Sum = 0.5
	c = NewBootstrap(1).Compare(halves)
	near(t, "Test by flipping signs", c.Test, 0.125, 0.012)
	if c.Exact {
		t.Error("fractions were taken for wins and losses")
	}
}

func TestAClearDifferenceSurvivesALargeFamily(t *testing.T) {
	diffs := record(150, 60, 2)
	diffs[0].Count = 2
	if c := NewBootstrap(1).Compare(diffs); c.Exact || c.Test > 1e-9 || c.Test < McNemar(60, 2) {
		t.Errorf("got %+v", c)
	}
}

func TestNoDifference(t *testing.T) {
	for _, diffs := range [][]Score{nil, record(9, 0, 0), {{0.1 + 0.2 - 0.3, 1}, {1e-17, 2}}} {
		if c := NewBootstrap(1).Compare(diffs); c.Estimate != (Estimate{P: 1}) || c.Test != 1 || c.Wins != 0 {
			t.Errorf("%v: got %+v", diffs, c)
		}
	}
}

func randomScores(rng *rand.Rand) []Score {
	scores := make([]Score, 30+rng.IntN(100))
	for i := range scores {
		scores[i].Count = float64(1 + rng.IntN(10)/8)
		if rng.IntN(3) == 0 {
			scores[i].Sum = rng.Float64()*2 - 0.9
		}
	}
	return scores
}

func TestOrderAndDirectionDoNotMatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		diffs := randomScores(rng)
		a := NewBootstrap(3).Compare(diffs)
		if other := NewBootstrap(4).Compare(diffs); other == a {
			t.Error("the seed has no effect")
		}
		rng.Shuffle(len(diffs), func(i, j int) { diffs[i], diffs[j] = diffs[j], diffs[i] })
		for i := range diffs {
			diffs[i].Sum = -diffs[i].Sum
		}
		want := Comparison{Estimate{-a.Mean, -a.High, -a.Low, a.P}, a.Losses, a.Wins, a.Test, false}
		if got := NewBootstrap(3).Compare(diffs); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAgreesWithPlainResampling(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 8 {
		scores, means := randomScores(rng), make([]float64, Resamples)
		for i := range means {
			var total Score
			for range scores {
				s := scores[rng.IntN(len(scores))]
				total = Score{total.Sum + s.Sum, total.Count + s.Count}
			}
			means[i] = total.Sum / total.Count
		}
		got := NewBootstrap(1).Mean(scores)
		k := rng.IntN(Resamples)
		selected := nth(slices.Clone(means), k)
		slices.Sort(means)
		near(t, "nth", selected, means[k], 0)
		low, high := means[249], means[9750]
		near(t, "Low", got.Low, low, (high-low)/25)
		near(t, "High", got.High, high, (high-low)/25)
		below, _ := slices.BinarySearch(means, 0)
		near(t, "P", got.P, twoSided(min(below, Resamples-below)), 0.04)
	}
}
