package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"semvote/aggregators"
	"semvote/results"
)

// unit has a sample for each value: what it returns on the second of three
// inputs. 0 is right, and -1 does not compile. All raise on the third input.
func unit(values ...int) *results.Unit {
	u := &results.Unit{Config: "model", TaskID: "Task/1", Prompt: "def f(x):\n    ...\n"}
	p := results.Probe{
		Strategy: "sketch", Previews: map[uint64]string{99: "TypeError"},
		Inputs: []aggregators.Input{{Args: "(0,)"}, {Args: "(1,)", Sketch: "odd"}, {Args: "(None,)"}},
	}
	for _, v := range values {
		c := aggregators.Candidate{Code: fmt.Sprintf("def f(x):\n    return %d * x", v), Valid: v >= 0}
		verdict := results.Verdict{Kind: "wrong", Input: "(2,)", Expected: "0", Got: fmt.Sprint(2 * v)}
		row := []aggregators.Outcome{{}, {Digest: uint64(v)}, {Status: aggregators.Raised, Digest: 99}}
		p.Previews[uint64(v)] = fmt.Sprint(v)
		if v == 0 {
			verdict = results.Verdict{Base: true, Plus: true}
		} else if v < 0 {
			c.Code, verdict, row = "Sorry\x1b[2J", results.Verdict{Kind: "syntax"}, nil
		}
		u.Candidates, u.Verdicts, p.Outcomes = append(u.Candidates, results.Candidate{Candidate: c}), append(u.Verdicts, verdict), append(p.Outcomes, row)
	}
	u.Probes = []results.Probe{p}
	return u
}

func explained(u *results.Unit, opt Options) *Task {
	semantic, _ := aggregators.Named("semantic")
	majority, _ := aggregators.Named("majority")
	return New(u, u.Picks([]aggregators.Rule{semantic, majority}, 0, 0), opt)
}

func TestText(t *testing.T) {
	var b strings.Builder
	if err := explained(unit(0, 1, 1, -1), Options{}).Text(&b, nil); err != nil {
		t.Fatal(err)
	}
	const want = `Task/1 in model
Samples: 4. Compile: 3. Pass the base tests: 1. Pass the plus tests: 1.

  | def f(x):
  |     ...

Picks on sketch inputs
rule      plus       base       sample  cluster  confidence
semantic  outvoted   outvoted        1        1        0.50
majority  abstained  abstained       -        -           -

Clusters on 3 sketch inputs
cluster  size  pass plus  pass base  returns on  samples
      1     2          0          0      2 of 3  1-2
      2     1          1          1      2 of 3  0

Inputs that split the clusters
(1,)  # odd
    cluster 1   1
    cluster 2   0
(None,)  # no candidate returns a value
    cluster 1   TypeError
    cluster 2   TypeError

Hidden tests
FAIL_BOTH wrong: 1-2
    input     (2,)
    expected  0
    got       2
PASS: 0
FAIL_BOTH syntax: 3

Sample 0: PASS, sketch cluster 2
  | def f(x):
  |     return 0 * x

Sample 1: FAIL_BOTH, sketch cluster 1
  | def f(x):
  |     return 1 * x

Sample 3: FAIL_BOTH
  | Sorry\x1b[2J
`
	if diff := cmp.Diff(want, b.String()); diff != "" {
		t.Error(diff)
	}
}

func TestSmallClustersAreLeftOutUnlessRight(t *testing.T) {
	u := unit(1, 2, 3, 4, 5, 6, 7, 0, 8)
	for all, want := range map[bool][]int{false: {1, 2, 3, 4, 5, 8}, true: {1, 2, 3, 4, 5, 6, 7, 8, 9}} {
		var got []int
		for _, c := range explained(u, Options{All: all}).Strategies[0].Clusters {
			got = append(got, c.Number)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("All = %v: %s", all, diff)
		}
	}
}

func TestBlindClusterShowsBothSides(t *testing.T) {
	u := unit(0, 0, 0)
	u.Verdicts[2] = results.Verdict{Base: true, Kind: "timeout"}
	if diff := cmp.Diff([]int{0, 2}, explained(u, Options{}).Strategies[0].Clusters[0].Shown); diff != "" {
		t.Error(diff)
	}
}

func TestGradedTaskShowsAProgramForEachVerdict(t *testing.T) {
	u := unit(1, 1, 0, 0)
	u.Probes = nil
	var got []int
	for _, p := range explained(u, Options{Samples: []int{3}}).Programs {
		got = append(got, p.Sample)
	}
	if diff := cmp.Diff([]int{0, 2, 3}, got); diff != "" {
		t.Error(diff)
	}
}
