package aggregators

import "slices"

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
	groups := cluster(e.valid(), e.Outcomes, Outcome.key)
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	clusters := make([]Cluster, len(groups))
	for i, g := range groups {
		clusters[i] = Cluster{Samples: g, Outcomes: row(e.Outcomes, g[0])}
	}
	return clusters
}

// cluster groups samples whose rows have the same keys. Like the digests that
// it is made of, a row's hash stands in for the row.
func cluster(samples []int, rows [][]Outcome, key func(Outcome) uint64) [][]int {
	return groupBy(samples, func(s int) (h uint64) {
		for _, o := range row(rows, s) {
			h = mix(h, key(o))
		}
		return h
	})
}

// mix folds x into the hash h, with the finaliser of SplitMix64.
func mix(h, x uint64) uint64 {
	h += x + 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func (o Outcome) key() uint64 { return o.Digest ^ uint64(o.Status)<<62 }

// failuresAlike is a key under which only returned values differ.
func failuresAlike(o Outcome) uint64 {
	if o.Status != Returned {
		return Outcome{Status: Crashed}.key()
	}
	return o.key()
}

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

// tally sets totals to the weight behind each outcome of one input.
func tally(totals map[uint64]float64, groups [][]int, rows [][]Outcome, input int, weights []float64) {
	clear(totals)
	for g, samples := range groups {
		totals[rows[samples[0]][input].key()] += weights[g]
	}
}

func sizes(groups [][]int) []float64 {
	n := make([]float64, len(groups))
	for g := range groups {
		n[g] = float64(len(groups[g]))
	}
	return n
}
