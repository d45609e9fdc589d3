package aggregators

// A poll counts weighted votes, one input at a time. It gives the sums of a
// comparison of all pairs of clusters in time linear in their number.
type poll struct {
	rows    [][]Outcome // by cluster
	weights []float64   // by cluster
	support []float64
	others  map[uint64]float64
}

func newPoll(groups [][]int, rows [][]Outcome, weights []float64) *poll {
	p := &poll{
		rows:    make([][]Outcome, len(groups)),
		weights: weights,
		support: make([]float64, len(groups)),
		others:  make(map[uint64]float64),
	}
	for g, samples := range groups {
		p.rows[g] = row(rows, samples[0])
	}
	return p
}

// on returns, by cluster, the weight of all clusters that share its outcome on
// an input. The result is good until the next call.
func (p *poll) on(input int) []float64 {
	// Most clusters agree on most inputs, so one outcome is counted outside the map.
	clear(p.others)
	var common float64
	for g, row := range p.rows {
		if row[input] == p.rows[0][input] {
			common += p.weights[g]
		} else {
			p.others[row[input].key()] += p.weights[g]
		}
	}
	for g, row := range p.rows {
		if row[input] == p.rows[0][input] {
			p.support[g] = common
		} else {
			p.support[g] = p.others[row[input].key()]
		}
	}
	return p.support
}

func sizes(groups [][]int) []float64 {
	n := make([]float64, len(groups))
	for g := range groups {
		n[g] = float64(len(groups[g]))
	}
	return n
}
