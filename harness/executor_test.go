//go:build linux

package harness

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
	"semvote/results"
)

func newTestExecutor(t *testing.T) *Executor {
	e, err := NewExecutor(t.Context(), Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func intArgs(ns ...int64) (args [][]byte) {
	for _, n := range ns {
		args = append(args, pyvalue.Marshal(pyvalue.NewTuple(pyvalue.NewInt(n))))
	}
	return args
}

// executeTexts runs programs that define f, with inputs if there are any.
func executeTexts(t *testing.T, e *Executor, oracle datasets.Oracle, settings Settings, inputs []string, texts ...string) *results.Unit {
	t.Helper()
	job := Job{Problem: datasets.Problem{ID: "t", Entry: "f"}}
	for _, text := range texts {
		job.Samples = append(job.Samples, datasets.Sample{Text: text})
	}
	if inputs != nil {
		job.Inputs = []inputgen.Set{{Strategy: "s"}}
		for _, args := range inputs {
			job.Inputs[0].Inputs = append(job.Inputs[0].Inputs, aggregators.Input{Args: args})
		}
	}
	u, err := e.Execute(t.Context(), job, oracle, settings)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestVerdictsNameTheFailure(t *testing.T) {
	oracle := datasets.Oracle{Reference: "def f(n): return n", Base: intArgs(1, 2), Plus: intArgs(3, 4, 5)}
	const slow = "    for _ in range(3 * 10**7 if n == 1 else 0): pass\n"
	cases := map[string]results.Verdict{
		"def f(n): return float(n)":     {Base: true, Plus: true},
		"def f(n): return min(n, 3)":    {Base: true, Kind: "wrong", Input: "(4,)", Expected: "4", Got: "3"},
		"def f(n): return n // (2 - n)": {Kind: "exception", Input: "(2,)", Expected: "2", Got: "ZeroDivisionError: "},
		"def f(n) return n":             {Kind: "syntax", Got: "SyntaxError: "},
		"def g(n): return n":            {Kind: "load", Got: "NameError: the program does not define f"},
		// A repeating loop ends at once, and a slow call does not hide a wrong answer or become one.
		"def f(n):\n    while n == 3: pass\n    return n":             {Base: true, Kind: "timeout", Input: "(3,)", Expected: "3", Got: "timeout"},
		"def f(n):\n    while n == 1 or n > 9: n += 10\n    return 0": {Kind: "wrong", Input: "(2,)", Expected: "2", Got: "0"},
		"def f(n):\n" + slow + "    return n":                         {Base: true, Plus: true},
		"def f(n):\n" + slow + "    return n % 5":                     {Base: true, Kind: "wrong", Input: "(5,)", Expected: "5", Got: "0"},
		// State lasts through a suite, and no longer.
		"calls = []\ndef f(n):\n    calls.append(n)\n    return n if len(calls) < 3 else 0": {Base: true, Kind: "wrong", Input: "(5,)", Expected: "5", Got: "0"},
	}
	e := newTestExecutor(t)
	for text, want := range cases {
		got := executeTexts(t, e, oracle, Settings{Extract: ExtractNever}, nil, text).Verdicts[0]
		got.Got = got.Got[:min(len(got.Got), len(want.Got))] // messages vary with Python's version
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestASuiteHasOneLimitOverAllItsChildren(t *testing.T) {
	old := suiteLimit
	suiteLimit = 200 * time.Millisecond
	defer func() { suiteLimit = old }()
	oracle := datasets.Oracle{Reference: "def f(n): return n", Base: intArgs(1), Plus: intArgs(2, 3, 4)}
	x := &execution{Executor: newTestExecutor(t), Job: Job{Problem: datasets.Problem{Entry: "f"}}}
	a, err := x.answers(t.Context(), oracle, x.verdictsKey(oracle))
	if err != nil {
		t.Fatal(err)
	}
	programs, err := x.pool.Parse(t.Context(), []string{"from time import process_time as now\ndef f(n):\n    end = now() + .08\n    while now() < end: pass\n    return n"})
	if err != nil {
		t.Fatal(err)
	}
	programs[0].Stateless = true // it only looks at the clock
	if v, err := newExam(x, oracle, a).take(t.Context(), programs[0]); err != nil || !v.Base || v.Kind != "timeout" {
		t.Errorf("%+v, %v", v, err)
	}
}

func TestTheReferenceStartsEachSuiteAfresh(t *testing.T) {
	const text = "seen = []\ndef f(n):\n    seen.append(n)\n    return sum(seen)"
	oracle := datasets.Oracle{Reference: text, Base: intArgs(1, 2), Plus: intArgs(3, 4)}
	if v := executeTexts(t, newTestExecutor(t), oracle, Settings{}, nil, text).Verdicts[0]; !v.Plus {
		t.Errorf("the reference fails: %+v", v)
	}
}

func TestATaskThatNothingCouldPassIsRefused(t *testing.T) {
	x := &execution{Executor: newTestExecutor(t), Job: Job{Problem: datasets.Problem{Entry: "f"}}}
	for _, c := range []struct {
		result, match string
		refused       bool
	}{
		{"iter([n])", "", true},
		{"[float('nan')]", "", true},
		{"iter([n])", "set", false},
		{"object()", "not-none", false},
		{"[n / 2]", "", false},
	} {
		err := x.checkOracle(t.Context(), datasets.Oracle{Reference: "def f(n): return " + c.result, Base: intArgs(1), Match: c.match})
		if (err != nil) != c.refused || err != nil && !usage.Is(err) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestLargeValuesSurviveADamagedCache(t *testing.T) {
	oracle := datasets.Oracle{Reference: "def f(n): return list(range(n))", Base: intArgs(9000, 9001)}
	e := newTestExecutor(t)
	for round, zero := range []string{"0", "0.0", "False"} {
		u := executeTexts(t, e, oracle, Settings{}, nil,
			"def f(n): return ["+zero+", *range(1, n)]", "def f(n): return ["+zero+", *range(1, n - 1), 8999]")
		if !u.Verdicts[0].Plus || u.Verdicts[1].Input != "(9001,)" {
			t.Errorf("round %d: %+v", round, u.Verdicts)
		}
		spills, _ := filepath.Glob(filepath.Join(e.cache, "*.large"))
		if len(spills) != 1 {
			t.Fatalf("large values are in %v", spills)
		}
		data, _ := os.ReadFile(spills[0])
		data[len(data)/4] ^= 1
		os.WriteFile(spills[0], data, 0o666)
	}
}

func TestCallLimitFollowsTheOtherCandidates(t *testing.T) {
	oracle := datasets.Oracle{Reference: "def f(n): return n", Base: intArgs(0)}
	busy := func(seconds string) string {
		return "from time import process_time as now\ndef f(n):\n    end = now() + " + seconds + "\n    while now() < end: pass\n    return n"
	}
	// Input 1 is quick for most, input 2 slow for all, and input 3 takes most a while.
	texts := []string{busy("[0, 0, .08, .02][n]"), busy("[0, 0, .09, .02][n]"), busy("[0, .12, .1, .12][n]")}
	e := newTestExecutor(t)
	for timeout, want := range map[time.Duration][]string{0: {"timeout", "2", "3"}, 5 * time.Second: {"1", "2", "3"}} {
		p := executeTexts(t, e, oracle, Settings{Timeout: timeout}, []string{"(1,)", "(2,)", "(3,)"}, texts...).Probes[0]
		var got []string
		for _, o := range p.Outcomes[2] {
			got = append(got, p.Previews[o.Digest])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with Timeout %v:\n%s", timeout, diff)
		}
	}
}

func TestOneQuickProgramDoesNotRushASlowMajority(t *testing.T) {
	const slow = "from time import process_time as now\ndef f(n):\n    end = now() + .08 * n\n    while now() < end: pass\n    return n"
	oracle := datasets.Oracle{Reference: "def f(n): return n", Base: intArgs(0)}
	p := executeTexts(t, newTestExecutor(t), oracle, Settings{}, []string{"(1,)"}, "def f(n): return 0", slow, slow).Probes[0]
	if got := p.Previews[p.Outcomes[1][0].Digest]; got != "1" {
		t.Errorf("the majority's outcome is %s", got)
	}
}

func TestUnitsSurviveStorage(t *testing.T) {
	oracle := datasets.Oracle{Reference: "def f(n): return n", Base: intArgs(0)}
	want := executeTexts(t, newTestExecutor(t), oracle, Settings{}, []string{"(1,)", "(0,)"},
		"def f(n): return 1 / n", "def", "def f(n): return n", "def f(n): return 1 / n # again")
	data, err := encodeUnit(want)
	if err != nil {
		t.Fatal(err)
	}
	got, err := decodeUnit(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStrategiesDoNotSeeEachOther(t *testing.T) {
	job := Job{Problem: datasets.Problem{Entry: "f"}, Samples: []datasets.Sample{
		{Text: "def f(n): return 10 // n"}, // may share a child
		{Text: "def f(n, seen=[]):\n    seen.append(n)\n    return len(seen)"},
	}}
	for _, args := range []string{"(1,)", "(0,)", "(5,)"} {
		job.Inputs = append(job.Inputs, inputgen.Set{Inputs: []aggregators.Input{{Args: args}, {Args: "(2,)"}}})
	}
	u, err := newTestExecutor(t).Execute(t.Context(), job, datasets.Oracle{Reference: "def f(n): return n", Base: intArgs(1)}, Settings{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range u.Probes {
		for _, row := range p.Outcomes {
			got = append(got, p.Previews[row[0].Digest]+" "+p.Previews[row[1].Digest])
		}
	}
	if diff := cmp.Diff([]string{"10 5", "1 2", "ZeroDivisionError 5", "1 2", "2 5", "1 2"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestResultsTooLargeToSendAreStillGraded(t *testing.T) {
	if testing.Short() {
		t.Skip("encodes a gigabyte")
	}
	oracle := datasets.Oracle{Reference: "def f(n): return [b'x' * 2**20] * n", Base: intArgs(257)}
	u := executeTexts(t, newTestExecutor(t), oracle, Settings{}, nil,
		"def f(n): return n * [2**20 * b'x']", "def f(n): return [b'x' * 2**20] * (n - 1) + [b'y' * 2**20]")
	if !u.Verdicts[0].Plus || u.Verdicts[1].Kind != "wrong" {
		t.Errorf("%+v", u.Verdicts)
	}
}
