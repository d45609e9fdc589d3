package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Comparison is the estimate of a paired difference, with its tests.
type Comparison struct {
	Estimate
	Wins, Losses int // tasks with a difference above zero, and below

	// Test is the p-value to judge by, since the bootstrap's is too small when
	// few tasks differ. It is McNemar's where Exact, and otherwise the larger of
	// the bootstrap's and that of a test that flips the differences' signs.
	Test  float64
	Exact bool // every difference is a task's 1, 0 or -1
}

// Compare tests the differences between two sets of scores on the same tasks.
// Negating them negates the estimate and leaves the p-values as they are.
func (b *Bootstrap) Compare(diffs []Score) Comparison {
	c := Comparison{Exact: true}
	sign := math.Copysign(1, sum(diffs).Sum)
	oriented := make([]Score, len(diffs))
	var sizes []Score
	for i, d := range diffs {
		oriented[i].Count = d.Count
		size := math.Abs(d.Sum)
		c.Exact = c.Exact && d.Count == 1 && (size < tiny || size == 1)
		if size < tiny {
			continue
		}
		if d.Sum > 0 {
			c.Wins++
		} else {
			c.Losses++
		}
		oriented[i].Sum = sign * d.Sum
		sizes = append(sizes, Score{Sum: sign * d.Sum})
	}

	slices.SortFunc(sizes, func(a, b Score) int { return cmp.Compare(a.Sum, b.Sum) }) // so that sums round alike in any order
	c.Estimate = b.Mean(oriented)
	if sign < 0 {
		c.Mean, c.Low, c.High = 0-c.Mean, 0-c.High, 0-c.Low // -x would make a negative zero
	}
	if c.Exact {
		c.Test = McNemar(c.Wins, c.Losses)
	} else {
		c.Test = min(max(c.P, seeded(b.seed, &b.flips, sizes, signFlip)), signFlipBound(sizes))
	}
	return c
}

// McNemar returns the two-sided p-value of McNemar's exact test.
func McNemar(wins, losses int) float64 {
	if wins == losses {
		return 1
	}
	coin := distuv.Binomial{N: float64(wins + losses), P: 0.5}
	return min(1, 2*coin.CDF(float64(min(wins, losses))))
}

// signFlip returns the share of random signs under which the differences sum
// to as far from zero as they did. It is to fractions what McNemar's test is to
// wins and losses.
func signFlip(diffs []Score, rng *rand.PCG) float64 {
	// One random byte signs eight differences, whose 256 sums are worked out once.
	sums := make([]float64, Resamples)
	for eight := range slices.Chunk(diffs, 8) {
		var signed [256]float64
		for signs := range signed {
			for i, d := range eight {
				signed[signs] += d.Sum * float64(signs>>i&1*2-1)
			}
		}
		var bits uint64
		for i := range sums {
			if bits >>= 8; i%8 == 0 {
				bits = rng.Uint64()
			}
			sums[i] += signed[byte(bits)]
		}
	}
	seen, extreme := math.Abs(sum(diffs).Sum), 0
	for _, s := range sums {
		if math.Abs(s) >= seen-tiny {
			extreme++
		}
	}
	return float64(1+extreme) / (Resamples + 1)
}

// signFlipBound is Hoeffding's upper bound on that share. It reaches below the
// smallest p-value that sampling can show, which a large family would need.
func signFlipBound(diffs []Score) float64 {
	total, squares := sum(diffs).Sum, tiny
	for _, d := range diffs {
		squares += d.Sum * d.Sum
	}
	return 2 * math.Exp(-total*total/(2*squares))
}

// Holm returns the p-values of one family of tests, corrected by Holm's method.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	corrected, highest := make([]float64, len(ps)), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(ps)-rank)*ps[i]))
		corrected[i] = highest
	}
	return corrected
}

// PassAtK returns the chance that k of n samples, c of them right, hold a right
// one: 1 − C(n−c, k)/C(n, k). It needs k ≤ n.
func PassAtK(n, c, k int) float64 {
	if n-c < k {
		return 1
	}
	none := 1.0
	for i := range k {
		none *= float64(n-c-i) / float64(n-i)
	}
	return 1 - none
}
