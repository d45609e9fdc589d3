package aggregators

// Differences lists the inputs on which two samples that compile differ.
func Differences(e *Evidence, a, b int) []int {
	var inputs []int
	for i := range e.Inputs {
		if e.Outcomes[a][i] != e.Outcomes[b][i] {
			inputs = append(inputs, i)
		}
	}
	return inputs
}

// Splitters returns a few inputs that together tell all the clusters apart.
// Each parts the most pairs of samples that those before it left together; of
// equals it is the shortest, which is the easiest to judge by eye.
func Splitters(e *Evidence, clusters []Cluster) []int {
	var chosen []int
	class := make([]uint64, len(clusters)) // equal for clusters not yet told apart
	members := make(map[uint64]int)
	together := func(classOf func(c int) uint64) (pairs int) {
		clear(members)
		for c := range clusters {
			k, n := classOf(c), len(clusters[c].Samples)
			pairs += members[k] * n
			members[k] += n
		}
		return pairs
	}
	for left := together(func(int) uint64 { return 0 }); left > 0; {
		next := -1
		for i, in := range e.Inputs {
			pairs := together(func(c int) uint64 { return mix(class[c], clusters[c].Outcomes[i].key()) })
			if pairs < left || pairs == left && next >= 0 && len(in.Args) < len(e.Inputs[next].Args) {
				next, left = i, pairs
			}
		}
		if next < 0 {
			break
		}
		chosen = append(chosen, next)
		for c := range clusters {
			class[c] = mix(class[c], clusters[c].Outcomes[next].key())
		}
	}
	return chosen
}
