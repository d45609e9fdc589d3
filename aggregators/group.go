package aggregators

import (
	"math"
	"slices"
)

// valid lists the samples that compile.
func (e *Evidence) valid() []int {
	samples := make([]int, 0, len(e.Candidates))
	for i, c := range e.Candidates {
		if c.Valid {
			samples = append(samples, i)
		}
	}
	return samples
}

// groupBy partitions samples by key, and orders the groups by their earliest sample.
func groupBy[K comparable](samples []int, key func(sample int) K) [][]int {
	index := make(map[K]int)
	buf := make([]int, 3*len(samples))
	groupOf, sizes, members := buf[:len(samples)], buf[len(samples):2*len(samples)], buf[2*len(samples):]
	for i, s := range samples {
		k := key(s)
		g, ok := index[k]
		if !ok {
			g = len(index)
			index[k] = g
		}
		groupOf[i] = g
		sizes[g]++
	}
	groups := make([][]int, len(index))
	for g := range groups {
		groups[g], members = members[:0:sizes[g]], members[sizes[g]:]
	}
	for i, s := range samples {
		groups[groupOf[i]] = append(groups[groupOf[i]], s)
	}
	return groups
}

// best returns the items of the highest score, in order, and that score.
// Scores that differ only by rounding tie, so the order of a sum cannot matter.
func best[T any](items []T, score func(i int) float64) (top []T, high float64) {
	high = math.Inf(-1)
	for i, item := range items {
		s := score(i)
		switch slack := 1e-11 * math.Abs(s); {
		case s > high+slack:
			top, high = append(top[:0], item), s
		case s >= high-slack:
			top = append(top, item)
		}
	}
	return top, high
}

// largest returns the groups with most members.
func largest(groups [][]int) [][]int {
	top, _ := best(groups, func(g int) float64 { return float64(len(groups[g])) })
	return top
}

// earliest ties all members of the winning groups and picks the first. Its
// confidence is the share of all samples that are in the pick's group.
func (e *Evidence) earliest(winners [][]int) Choice {
	if len(winners) == 0 {
		return abstain()
	}
	lead := slices.MinFunc(winners, func(a, b []int) int { return a[0] - b[0] })
	tied := slices.Concat(winners...)
	slices.Sort(tied)
	return Choice{Pick: lead[0], Tied: tied, Confidence: e.share(lead)}
}

func (e *Evidence) share(samples []int) float64 {
	return float64(len(samples)) / float64(len(e.Candidates))
}

// guess is the choice of a rule that has no evidence to tell samples apart.
func guess(samples []int) Choice {
	if len(samples) == 0 {
		return abstain()
	}
	return Choice{Pick: samples[0], Tied: samples}
}

// keep returns the items that pass test, in a new slice.
func keep[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// prefer is keep, except that it keeps all items rather than none.
func prefer[T any](items []T, test func(T) bool) []T {
	if kept := keep(items, test); len(kept) > 0 {
		return kept
	}
	return items
}

// distinct counts the different program texts among samples.
func (e *Evidence) distinct(samples []int) int {
	seen := make(map[string]bool)
	for _, s := range samples {
		seen[e.Candidates[s].Code] = true
	}
	return len(seen)
}
