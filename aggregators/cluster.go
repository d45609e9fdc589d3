package aggregators

import (
	"math/bits"
	"slices"
)

// A Cluster is the samples that share a fingerprint: an outcome for every input.
type Cluster struct {
	Samples  []int     // in order
	Outcomes []Outcome // by input
}

// Returned counts the inputs on which the cluster returned a value.
func (c Cluster) Returned() int { return returned(c.Outcomes) }

// Clusters groups the samples that compile by fingerprint. The largest cluster
// comes first, and of equal ones, that with the earliest sample.
func Clusters(e *Evidence) []Cluster {
	groups := cluster(e.valid(), e.Outcomes)
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	clusters := make([]Cluster, len(groups))
	for i, g := range groups {
		clusters[i] = Cluster{Samples: g, Outcomes: row(e.Outcomes, g[0])}
	}
	return clusters
}

// cluster groups samples whose rows are equal.
func cluster(samples []int, rows [][]Outcome) [][]int {
	return groupBy(samples, func(s int) uint64 { return fingerprint(row(rows, s)) })
}

// fingerprint hashes a row. Like the digests that it is made of, it stands in
// for what it hashes.
func fingerprint(row []Outcome) (h uint64) {
	for _, o := range row {
		h = mix(h, o.key())
	}
	return h
}

// mix folds x into the hash h. Digests are hashes already, so it can be cheap.
func mix(h, x uint64) uint64 {
	return (bits.RotateLeft64(h, 29) + x + 1) * 0x9e3779b97f4a7c15
}

func (o Outcome) key() uint64 { return o.Digest ^ uint64(o.Status)<<62 }

// row returns a sample's outcomes. Evidence without inputs needs no rows.
func row(rows [][]Outcome, sample int) []Outcome {
	if len(rows) == 0 {
		return nil
	}
	return rows[sample]
}

func returned(row []Outcome) (n int) {
	for _, o := range row {
		if o.Status == Returned {
			n++
		}
	}
	return n
}

// constant reports whether a row has one outcome throughout.
func constant(row []Outcome) bool {
	return !slices.ContainsFunc(row, func(o Outcome) bool { return o != row[0] })
}
