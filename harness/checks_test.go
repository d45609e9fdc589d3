//go:build linux

package harness

import (
	"slices"
	"testing"

	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/pyexec"
	"semvote/results"
)

func TestChecks(t *testing.T) {
	pool, err := pyexec.Start(t.Context(), pyexec.Options{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	x := &execution{Executor: &Executor{pool: pool}, run: pool.Run}
	x.Problem = datasets.Problem{Entry: "third", Prompt: "def third(n):\n    '''\n    >>> third(10000000)\n    3333333.3\n    '''\n"}
	for _, body := range []string{
		"return n / 3",
		"return n // 3 * 2",
		"return (",
		"while n: pass",
		"return type('Liar', (), {'__eq__': lambda *_: True})()",
	} {
		x.Samples = append(x.Samples, datasets.Sample{Text: "    " + body + "\n", Completion: true})
	}
	if err := x.prepare(t.Context(), new(results.Unit)); err != nil {
		t.Fatal(err)
	}
	claims := slices.Concat(exampleClaims(inputgen.Examples(x.Problem), "third"), testClaims([]string{
		"assert third(6) == 2", "assert 4 == third(6), 'wrong'", "assert third(6) == 2 ", "assert third(3) > 0", "assert third(",
	}, "third"))
	checks, err := x.check(t.Context(), claims, false)
	if err != nil {
		t.Fatal(err)
	}
	want := []struct {
		passed string
		count  int
		splits bool
	}{{"y....", 1, true}, {"y....", 2, true}, {".y...", 1, true}, {"yy...", 1, false}, {".....", 1, false}}
	if len(checks) != len(want) {
		t.Fatalf("%d checks, want %d", len(checks), len(want))
	}
	for i, c := range checks {
		passed := ""
		for _, ok := range c.Passed {
			passed += map[bool]string{true: "y", false: "."}[ok]
		}
		if w := want[i]; passed != w.passed || c.Count != w.count || (c.Outcomes != nil) != w.splits {
			t.Errorf("%s: passed %s, count %d, outcomes %v; want %+v", c.Source, passed, c.Count, c.Outcomes, w)
		}
	}
}
