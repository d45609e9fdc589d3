//go:build linux

package harness_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"semvote/harness"
	"semvote/internal/llm/llmtest"
	"semvote/internal/usage"
)

func ExampleSelect() {
	selection, err := harness.Select(context.Background(), harness.Query{
		Entry: "clamp",
		Programs: []string{
			"def clamp(x, low, high):\n    return min(x, high)",
			"def clamp(x, low, high):\n    return max(low, min(x, high))",
			"def clamp(x, low, high):\n    return sorted([low, x, high])[1]",
		},
		Inputs: []string{"(5, 0, 9)", "(-1, 0, 9)", "(12, 0, 9)"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, with agreement %.2f\n", selection.Name, selection.Agreement)
	fmt.Println(selection.Split.Args, selection.Split.Outcomes)
	// Output:
	// program 1, with agreement 0.67
	// (-1, 0, 9) [0 -1]
}

// functions makes a program of each body, whose lines are parted by "; ".
func functions(head string, bodies ...string) (programs []string) {
	for _, body := range bodies {
		programs = append(programs, head+"\n    "+strings.ReplaceAll(body, "; ", "\n    ")+"\n")
	}
	return programs
}

func TestSelect(t *testing.T) {
	const (
		plain  = "def f(xs):"
		hinted = "def f(xs: list[int]):"
		shown  = "def f(xs):\n    '''\n    >>> f([2, 1])\n    1\n    '''"
		boxed  = "class Box:\n    def __init__(self, v): self.v = v\ndef f(xs):"
	)
	lists := []string{"([3, 1, 2],)", "([],)", "([5],)", "([2, 7],)"}
	for _, test := range []struct {
		name      string
		q         harness.Query
		pick      int
		agreement float64
		note      string
	}{
		{"an error swallowed", harness.Query{Inputs: lists, Programs: slices.Concat(
			functions(plain, "return min(xs, default=0)"), slices.Repeat(functions(plain, "return min(xs)"), 7))}, 1, 7. / 8, ""},
		{"errors of several types", harness.Query{Inputs: lists, Programs: functions(plain,
			"return min(xs, default=0)", "return min(xs)", "return sorted(xs)[0]", "assert xs; return min(xs)", "return -max(-x for x in xs)")}, 1, 2. / 5, ""},
		{"changes in place", harness.Query{Inputs: lists, Programs: functions(plain,
			"xs.reverse()", "pass", "xs.sort()", "xs[:] = sorted(xs)")}, 2, 2. / 4, ""},
		{"objects", harness.Query{Inputs: lists, Programs: functions(boxed,
			"return Box(len(xs))", "return Box(sum(xs))", "return Box(sum(reversed(xs)))")}, 1, 2. / 3, ""},
		{"generators", harness.Query{Inputs: lists, Programs: functions(plain,
			"yield from xs", "yield from sorted(xs)", "return iter(sorted(xs))")}, 1, 2. / 3, ""},
		{"type hints", harness.Query{Programs: functions(hinted,
			"return len(set(xs))", "return len(xs)", "return sum(1 for _ in xs)")}, 1, 2. / 3, ""},
		{"an odd signature", harness.Query{Programs: slices.Concat(
			functions("def f(a: str, b: str):", "return a"), functions(hinted, "return len(xs)", "return len(xs[:])"))}, 1, 2. / 3, ""},
		{"an example outweighs a majority", harness.Query{Programs: functions(shown,
			"return max(xs)", "return sorted(xs)[-1]", "return min(xs)")}, 2, 1. / 3, ""},
		{"a program cannot vouch for itself", harness.Query{Programs: slices.Concat(
			functions(shown, "return min(xs)"), functions(plain, "return max(xs)", "return max(xs[:])"))}, 1, 2. / 3, ""},
		{"a prompt can", harness.Query{Prompt: shown, Programs: functions(plain,
			"return max(xs)", "return max(xs[:])", "return min(xs)")}, 2, 1. / 3, ""},
		{"assertions on objects", harness.Query{Tests: []string{"assert f([1, 2]).v == 2"}, Strategies: []string{"examples"}, Programs: functions(boxed,
			"return Box(sum(xs))", "return Box(sum(xs[:]))", "return Box(len(xs))")}, 2, 1. / 3, ""},
		{"an assertion that none passes", harness.Query{Tests: []string{"assert f([1]) == 7"}, Programs: functions(plain,
			"return len(xs)")}, 0, 1, "fails 1 of 1"},
		{"an endless loop", harness.Query{Programs: functions(hinted,
			"n = 0; while True: n += 1", "return len(xs)", "return len(xs[:])")}, 1, 2. / 3, ""},
		{"broken files and a reply", harness.Query{Inputs: lists, Programs: []string{
			"def f(:", "def g(): pass", "import absent\ndef f(xs): return 0", "Sure:\n```python\ndef f(xs):\n    return len(xs)\n```"}}, 3, 1. / 4, ""},
		{"all alike", harness.Query{Inputs: lists, Programs: functions(plain, "return len(xs)", "return len(xs[:])")}, 0, 1, "No input told"},
		{"a tie", harness.Query{Inputs: lists, Programs: functions(plain, "return len(xs)", "return sum(xs)")}, 0, 1. / 2, "As many"},
		{"no inputs", harness.Query{Strategies: []string{"examples"}, Programs: []string{"x = 1", "def f(xs): return xs"}}, 1, 0, "no example shows"},
		{"wrong inputs", harness.Query{Inputs: []string{"(1,)", "(2,)"}, Programs: functions(plain,
			"return len(xs) if isinstance(xs, list) else 0", "return len(xs)", "return sum(xs)")}, 1, 0, "2 of 3 fail on every input"},
		{"opaque results", harness.Query{Inputs: lists, Programs: functions(plain, "return lambda: xs", "return lambda: 0")}, 0, 0, "every call that returned"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.q.Entry, test.q.Jobs = "f", 1
			got, err := harness.Select(t.Context(), test.q)
			if err != nil {
				t.Fatal(err)
			}
			notes := strings.Join(got.Notes, "\n")
			if got.Pick != test.pick || got.Agreement != test.agreement || got.Informative != (test.agreement > 0) ||
				!strings.Contains(notes, test.note) || test.note == "" && notes != "" {
				t.Errorf("got %+v, want pick %d, agreement %v and the note %q", got, test.pick, test.agreement, test.note)
			}
		})
	}
}

func TestSelectImportsButCannotWrite(t *testing.T) {
	dir := t.TempDir()
	helper := filepath.Join(dir, "helper.py")
	if err := os.WriteFile(helper, []byte("def twice(x): return 2 * x\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	q := harness.Query{Entry: "f", Programs: functions("import helper\ndef f(x: int):",
		"open(helper.__file__, 'w'); return 2 * x", "return helper.twice(x)")}
	if _, err := harness.Select(t.Context(), q); !usage.Is(err) || !strings.Contains(err.Error(), "--path") {
		t.Errorf("without the path: %v", err)
	}
	q.Paths = []string{dir}
	got, err := harness.Select(t.Context(), q)
	if err != nil || got.Pick != 1 || got.Split.Outcomes[1] != "PermissionError" {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestSelectPicksByTheDeadline(t *testing.T) {
	got, err := harness.Select(t.Context(), harness.Query{
		Entry: "f", Deadline: 6 * time.Second, Settings: harness.Settings{Timeout: time.Hour}, Jobs: 1,
		Programs: functions("import time\ndef f(x: int):", "time.sleep(1e6)", "return x", "return -x", "return 0 - x"),
	})
	if err != nil || got.Pick != 2 || !strings.Contains(strings.Join(got.Notes, ""), "deadline stopped") {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestSelectAsksAModelForInputs(t *testing.T) {
	server := llmtest.New(t, func(llmtest.Call) llmtest.Answer {
		return llmtest.Answer{Text: `{"sketches": [{"description": "signs", "inputs": ["(4,)", "(-4,)", "(0,)"]}]}`}
	})
	got, err := harness.Select(t.Context(), harness.Query{
		Entry: "f", Model: "stand-in", BaseURL: server.URL + "/v1",
		Programs: functions("def f(x):", "return x", "return abs(x)", "return max(x, -x)"),
	})
	if err != nil || got.Pick != 1 || got.Inputs != 3 || got.Split.Args != "(-4,)" {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestSelectRefusesBadQueries(t *testing.T) {
	good := []string{"def f(x: int): return x"}
	for want, q := range map[string]harness.Query{
		"--entry":            {Programs: good},
		"0 programs":         {Entry: "f"},
		"what it defines: f": {Entry: "g", Programs: good},
		"does not compile":   {Entry: "f", Programs: []string{"def f(:"}},
		"no tuple":           {Entry: "f", Programs: good, Inputs: []string{"(7)"}},
		"--model":            {Entry: "f", Programs: good, Strategies: []string{"sketch"}},
		"unknown input":      {Entry: "f", Programs: good, Strategies: []string{"fizz"}},
		"no folder":          {Entry: "f", Programs: good, Paths: []string{"absent"}},
	} {
		if _, err := harness.Select(t.Context(), q); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}
