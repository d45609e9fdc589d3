package results

import (
	"path/filepath"
	"testing"
)

func TestRulesAbstainBelowTheThreshold(t *testing.T) {
	r, err := Open(filepath.Join("testdata", "formats", "1"))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	picks, err := Picks.Read(r)
	if err != nil {
		t.Fatal(err)
	}
	const threshold = 0.5
	unsure, all := 0, 0
	for _, p := range picks {
		if p.Aggregator == "semantic" {
			all++
			unsure += int(one(p.Confidence < threshold))
		}
	}
	c, err := r.Compare(Query{Aggregators: []string{"semantic"}, MinConfidence: threshold})
	if err != nil {
		t.Fatal(err)
	}
	abstained := 0
	for _, a := range c.Accuracy {
		if a.Aggregator == "semantic" {
			abstained += a.Abstained
		}
	}
	if abstained != unsure || unsure == 0 || unsure == all {
		t.Errorf("%d abstentions, but %d of %d picks are below %v", abstained, unsure, all, threshold)
	}
}
