package explain

import (
	"cmp"
	"slices"

	"semvote/aggregators"
	"semvote/results"
)

// A Strategy is what one set of inputs showed.
type Strategy struct {
	Name         string    `json:"name"`
	InputCount   int       `json:"input_count"`
	ClusterCount int       `json:"cluster_count"`
	Clusters     []Cluster `json:"clusters"`
	Inputs       []Input   `json:"inputs"`
	Picks        []Pick    `json:"picks"`
}

// A Cluster is samples that behave alike on every input.
type Cluster struct {
	Number     int   `json:"number"` // 1 for the largest
	Samples    []int `json:"samples"`
	Returned   int   `json:"returned"` // inputs on which it returns a value
	BasePasses int   `json:"base_passes"`
	PlusPasses int   `json:"plus_passes"`
	Shown      []int `json:"shown"` // a sample for each label that the cluster holds
}

// An Input is one that splits the clusters, or on which every candidate fails.
type Input struct {
	Args     string   `json:"args"`
	Sketch   string   `json:"sketch,omitempty"`
	AllFail  bool     `json:"all_fail"`
	Outcomes []string `json:"outcomes"` // by cluster
}

// A Pick is a rule's choice.
type Pick struct {
	Rule       string              `json:"aggregator"`
	Sample     results.SampleIndex `json:"sample"`
	Cluster    int                 `json:"cluster"` // its Number; 0 for none
	Confidence float64             `json:"confidence"`
	BaseFate   results.Fate        `json:"base_fate"`
	PlusFate   results.Fate        `json:"plus_fate"`
}

func newStrategy(u *results.Unit, p *results.Probe, picks []results.Pick, all bool) Strategy {
	e := u.Evidence(p)
	clusters := aggregators.Clusters(e)
	s := Strategy{Name: p.Strategy, InputCount: len(p.Inputs), ClusterCount: len(clusters), Clusters: []Cluster{}, Inputs: []Input{}, Picks: []Pick{}}
	var picked []int
	for _, pick := range picks {
		if pick.Strategy != p.Strategy || pick.Aggregator == results.Random || pick.Aggregator == results.Oracle {
			continue
		}
		picked = append(picked, int(pick.Sample))
		in := slices.IndexFunc(clusters, func(c aggregators.Cluster) bool { return slices.Contains(c.Samples, int(pick.Sample)) })
		s.Picks = append(s.Picks, Pick{pick.Aggregator, pick.Sample, in + 1, pick.Confidence, pick.BaseFate, pick.PlusFate})
	}

	var kept []aggregators.Cluster
	var rightKept bool
	for i, c := range clusters {
		described := describe(u, c, i+1, picked)
		chosen := slices.ContainsFunc(s.Picks, func(p Pick) bool { return p.Cluster == i+1 })
		if right := described.PlusPasses > 0; all || i < MaxClusters || chosen || right && !rightKept {
			kept, s.Clusters = append(kept, c), append(s.Clusters, described)
			rightKept = rightKept || right
		}
	}

	inputs := aggregators.Splitters(e, kept)
	if !all {
		inputs = inputs[:min(len(inputs), MaxInputs)]
	}
	// One input that fails everywhere is enough to make majority abstain.
	for i := range p.Inputs {
		if allFail(clusters, i) {
			if !slices.Contains(inputs, i) {
				inputs = append(inputs, i)
			}
			break
		}
	}
	for _, i := range inputs {
		in := Input{Args: p.Inputs[i].Args, Sketch: p.Inputs[i].Sketch, AllFail: allFail(clusters, i)}
		for _, c := range kept {
			in.Outcomes = append(in.Outcomes, preview(p, c.Outcomes[i]))
		}
		s.Inputs = append(s.Inputs, in)
	}
	return s
}

// describe shows a picked sample where it can, so that fewer programs need reading.
func describe(u *results.Unit, c aggregators.Cluster, number int, picked []int) Cluster {
	d := Cluster{Number: number, Samples: c.Samples, Returned: c.Returned()}
	for _, s := range c.Samples {
		d.BasePasses += count(u.Verdicts[s].Base)
		d.PlusPasses += count(u.Verdicts[s].Plus)
	}
	for _, s := range slices.Concat(picked, c.Samples) {
		sameLabel := func(t int) bool {
			return u.Verdicts[t].Base == u.Verdicts[s].Base && u.Verdicts[t].Plus == u.Verdicts[s].Plus
		}
		if slices.Contains(c.Samples, s) && !slices.ContainsFunc(d.Shown, sameLabel) {
			d.Shown = append(d.Shown, s)
		}
	}
	return d
}

func allFail(clusters []aggregators.Cluster, input int) bool {
	returns := func(c aggregators.Cluster) bool { return c.Outcomes[input].Status == aggregators.Returned }
	return len(clusters) > 0 && !slices.ContainsFunc(clusters, returns)
}

func preview(p *results.Probe, o aggregators.Outcome) string {
	return cmp.Or(p.Previews[o.Digest], o.Status.String())
}
