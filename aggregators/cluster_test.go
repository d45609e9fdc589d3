package aggregators

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestClusters(t *testing.T) {
	var samples [][]int
	var returned []int
	for _, c := range Clusters(evidence("ba", "aE", "!", "ab", "aF", "ab", "aE")) {
		samples, returned = append(samples, c.Samples), append(returned, c.Returned())
	}
	if diff := cmp.Diff([][]int{{1, 6}, {3, 5}, {0}, {4}}, samples); diff != "" {
		t.Error(diff)
	}
	if want := []int{1, 2, 2, 1}; !slices.Equal(returned, want) {
		t.Errorf("returned %v, want %v", returned, want)
	}
}

func TestSplitters(t *testing.T) {
	// Inputs 2 and 3 each part six pairs, and 3 is shorter. Only 1 parts the first three.
	e := evidence("aaaa", "aaaa", "abaa", "aabb", "aabb")
	e.Inputs[2].Args = "([1, 2, 3],)"
	e.Inputs[3].Args = "([],)"
	if got, want := Splitters(e, Clusters(e)), []int{3, 1}; !slices.Equal(got, want) {
		t.Errorf("splitters %v, want %v", got, want)
	}
	if got, want := Differences(e, 2, 3), []int{1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("differences %v, want %v", got, want)
	}
}

func TestPrefix(t *testing.T) {
	sketched := func(e *Evidence, sketches string) *Evidence {
		for i, s := range sketches {
			e.Inputs[i].Sketch = string(s)
		}
		return e
	}
	e := sketched(evidence("abcdef", "!", "ghijkl", "mnopqr"), "xxxyzz").withTests(check('a', 2, "aEba"))
	want := sketched(evidence("adebf", "!", "gjkhl"), "xyzxz").withTests(check('a', 2, "aEb"))
	if diff := cmp.Diff(want, e.Prefix(5, 3)); diff != "" {
		t.Error(diff)
	}
	for _, size := range []int{0, 6, 99} {
		if diff := cmp.Diff(e, e.Prefix(size, size)); diff != "" {
			t.Errorf("Prefix(%d, %[1]d) is not everything:\n%s", size, diff)
		}
	}
}
