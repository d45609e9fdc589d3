// Package stats holds the statistics of a study: the bootstrap over tasks,
// paired tests, Holm's correction and pass@k. docs/statistics.md defines them.
package stats

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/stat/distuv"
)

// Resamples is the number of resamples behind every interval and sampled p-value.
const Resamples = 10_000

// tiny is below any real sum of scores, and above the rounding error of one.
const tiny = 1e-9

// A Score is one task's part in a mean: the Sum of its scores in Count
// configurations. A task is resampled whole, so its configurations stay together.
type Score struct {
	Sum   float64
	Count float64
}

// Scores returns the scores of tasks that count once each.
func Scores(values []float64) []Score {
	scores := make([]Score, len(values))
	for i, v := range values {
		scores[i] = Score{v, 1}
	}
	return scores
}

// An Estimate is a mean with its 95% percentile interval.
type Estimate struct {
	Mean, Low, High float64
	P               float64 // two-sided, against a mean of zero
}

// A Bootstrap resamples tasks. Each result depends on the seed and the scores
// alone: not on their order, nor on what else was asked. It remembers its
// results, since rules often score alike. It is safe for concurrent use.
type Bootstrap struct {
	seed             uint64
	estimates, flips sync.Map // by the hash of the scores
}

// NewBootstrap returns a Bootstrap with the given seed.
func NewBootstrap(seed uint64) *Bootstrap { return &Bootstrap{seed: seed} }

// Mean estimates the mean score.
func (b *Bootstrap) Mean(scores []Score) Estimate {
	if len(scores) == 0 {
		return Estimate{P: 1}
	}
	return seeded(b.seed, &b.estimates, scores, estimate)
}

// seeded calls f, unless memo has the answer, with the scores in order and a
// generator seeded by them.
func seeded[T any](seed uint64, memo *sync.Map, scores []Score, f func([]Score, *rand.PCG) T) T {
	scores = slices.Clone(scores)
	slices.SortFunc(scores, func(a, b Score) int {
		return cmp.Or(cmp.Compare(a.Sum, b.Sum), cmp.Compare(a.Count, b.Count))
	})
	bytes := make([]byte, 0, 16*len(scores))
	for _, s := range scores {
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(s.Sum))
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(s.Count))
	}
	key := xxh3.Hash128Seed(bytes, seed)
	if known, ok := memo.Load(key); ok {
		return known.(T)
	}
	result := f(scores, rand.NewPCG(key.Hi, key.Lo))
	memo.Store(key, result)
	return result
}

func estimate(sorted []Score, rng *rand.PCG) Estimate {
	total := sum(sorted)
	mean := total.Sum / total.Count
	if sorted[0] == sorted[len(sorted)-1] {
		if mean == 0 {
			return Estimate{P: 1}
		}
		return Estimate{mean, mean, mean, twoSided(0)}
	}
	means := resample(sorted, rng)
	below, above := 0, 0
	for _, m := range means {
		if m <= 0 {
			below++
		}
		if m >= 0 {
			above++
		}
	}
	const tail = Resamples / 40
	return Estimate{mean, nth(means, tail-1), nth(means, Resamples-tail), twoSided(min(below, above))}
}

func twoSided(extreme int) float64 {
	return min(1, 2*float64(1+extreme)/(Resamples+1))
}

func sum(scores []Score) (total Score) {
	for _, s := range scores {
		total.Sum += s.Sum
		total.Count += s.Count
	}
	if math.Abs(total.Sum) < tiny {
		total.Sum = 0
	}
	return total
}

// resample returns the means of resamples of the tasks. Most tasks have one
// same score, so it draws how many of the others a resample holds, and then
// only those: the same distribution, for a fraction of the draws.
func resample(sorted []Score, rng *rand.PCG) []float64 {
	usual, others := splitMode(sorted)
	n, m := len(sorted), uint64(len(others))
	draw := binomial(n, float64(m)/float64(n))
	means := make([]float64, Resamples)
	for i := range means {
		k := draw(rng.Uint64())
		total, count := float64(n-k)*usual.Sum, float64(n-k)*usual.Count
		if others[0] != others[m-1] {
			for ; k >= 2; k -= 2 {
				bits := rng.Uint64()
				a, b := others[(bits>>32)*m>>32], others[(bits&math.MaxUint32)*m>>32]
				total, count = total+(a.Sum+b.Sum), count+(a.Count+b.Count)
			}
		}
		// What is left is one draw, or draws that are all alike.
		last := others[(rng.Uint64()>>32)*m>>32]
		total, count = total+float64(k)*last.Sum, count+float64(k)*last.Count
		if math.Abs(total) >= tiny {
			means[i] = total / count
		}
	}
	return means
}

// binomial returns a function that turns random bits into a number of successes
// in n trials. It inverts the distribution, starting where the top byte points.
func binomial(n int, p float64) func(bits uint64) int {
	cdf, total := make([]float64, n+1), 0.0
	for k := range n {
		total += distuv.Binomial{N: float64(n), P: p}.Prob(float64(k))
		cdf[k] = total
	}
	cdf[n] = math.Inf(1)
	var start [256]int
	for top := range start {
		start[top], _ = slices.BinarySearch(cdf, float64(top)/256)
	}
	return func(bits uint64) int {
		k := start[bits>>56]
		for u := float64(bits>>11) / (1 << 53); cdf[k] < u; {
			k++
		}
		return k
	}
}

// splitMode returns the commonest score, and the scores that differ from it.
func splitMode(sorted []Score) (Score, []Score) {
	from, to := 0, 0
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		if end-start > to-from {
			from, to = start, end
		}
	}
	return sorted[from], slices.Concat(sorted[:from], sorted[to:])
}

// nth reorders xs and returns what a sort would put at index n. A sort would
// take longer than the resampling.
func nth(xs []float64, n int) float64 {
	for {
		pivot := xs[n]
		less, more := 0, len(xs)
		for i := 0; i < more; {
			switch {
			case xs[i] < pivot:
				xs[i], xs[less] = xs[less], xs[i]
				less++
				i++
			case xs[i] > pivot:
				more--
				xs[i], xs[more] = xs[more], xs[i]
			default:
				i++
			}
		}
		switch {
		case n < less:
			xs = xs[:less]
		case n >= more:
			xs, n = xs[more:], n-more
		default:
			return pivot
		}
	}
}
