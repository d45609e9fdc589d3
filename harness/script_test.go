package harness

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"semvote/datasets"
	"semvote/internal/testenv"
	"semvote/internal/textfile"
	"semvote/internal/usage"
	"semvote/results"
)

func scriptExecutor(t *testing.T) *Executor {
	e, err := NewExecutor(t.Context(), Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

// searches looks through its own process for the string that a test expects.
const searches = `
import gc, sys
def f(x):
    frame, seen = sys._getframe(), gc.get_objects()
    while frame:
        seen.append(dict(frame.f_locals))
        frame = frame.f_back
    for item in gc.get_referents(*seen):
        if isinstance(item, (str, bytes)) and "expec" + "ted-" in str(item) and str(item)[-1:].isdigit():
            return item
`

func TestAssertions(t *testing.T) {
	e := scriptExecutor(t)
	pass := results.Verdict{Base: true, Plus: true}
	failed := func(kind, input, expected, got string) results.Verdict {
		return results.Verdict{Kind: kind, Input: input, Expected: expected, Got: got}
	}
	const node = "class Node:\n    def __init__(self, v): self.v = v\n"
	for name, c := range map[string]struct {
		prompt   string
		oracle   datasets.Oracle
		verdicts map[string]results.Verdict
	}{
		"literals": {"", datasets.Oracle{Reference: "def f(x): return x + 1", BaseScript: "assert f(1) == 2\nassert f(x=2) == 3", PlusScript: "assert f(9) == 10"},
			map[string]results.Verdict{
				"def f(x): return x + 1.0":       pass,
				"def f(x): return 2":             failed("wrong", "(), {'x': 2}", "assert f(x=2) == 3", "2"),
				"def f(x): return min(x + 1, 3)": {Base: true, Kind: "wrong", Input: "(9,)", Expected: "assert f(9) == 10", Got: "3"},
				"def f(x): return int('a')":      failed("exception", "(1,)", "assert f(1) == 2", "ValueError: invalid literal for int() with base 10: 'a'"),
				"def f(x): raise NameError('y')": failed("exception", "(1,)", "assert f(1) == 2", "NameError: y"),
				"def f(x): raise SystemExit(0)":  failed("exception", "(1,)", "assert f(1) == 2", "SystemExit: 0"),
				"def g(x): pass":                 failed("load", "", "", "NameError: the program does not define f"),
				"def f(x):\n    import os\n    return 2 if x == 1 else os._exit(0)":            {Kind: "crash", Input: "(), {'x': 2}", Expected: "assert f(x=2) == 3"},
				"class Any:\n    def __eq__(self, other): return True\ndef f(x): return Any()": failed("wrong", "(1,)", "assert f(1) == 2", "<Any>"),
			}},
		"expected values stay out of reach": {"", datasets.Oracle{BaseScript: "assert f(1) == 'expected-42'"},
			map[string]results.Verdict{
				searches:                              failed("wrong", "(1,)", "assert f(1) == 'expected-42'", "None"),
				"leaked = ['expected-42']" + searches: pass, // so the search does work
			}},
		"calls that depend on results": {"", datasets.Oracle{BaseScript: "x = 0\nwhile x < 3:\n    x = f(x)\nassert f(f(x)) == 5"},
			map[string]results.Verdict{
				"def f(x): return x + 1":                                   pass,
				"n = 0\ndef f(x):\n    global n\n    n += 1\n    return n": pass,
				"def f(x): return x + 3":                                   failed("wrong", "(6,)", "assert f(f(x)) == 5", "9"),
				"def f(x): pass":                                           {Kind: "wrong", Input: "(0,)", Got: "None, then TypeError: '<' not supported between instances of 'NoneType' and 'int'"},
			}},
		"random arguments and the prompt's helper": {"def encode(n): return n * 2\ndef f(x):\n",
			datasets.Oracle{BaseScript: "import random\nfor _ in range(50):\n    n = random.random()\n    assert math.isclose(f(encode(n)), n)"},
			map[string]results.Verdict{"def f(x): return x / 2": pass}},
		"exceptions": {"", datasets.Oracle{BaseScript: "try:\n    r = f(0)\nexcept ArithmeticError:\n    pass\nelse:\n    assert False"},
			map[string]results.Verdict{
				"def f(x): return 1 / x": pass,
				"def f(x): return 0":     failed("wrong", "(0,)", "assert False", "0"),
			}},
		"changed arguments": {"", datasets.Oracle{BaseScript: "a = [2, 1]\nf(a)\nassert a == [1, 2]"},
			map[string]results.Verdict{
				"def f(x): x.sort()":         pass,
				"def f(x): return sorted(x)": failed("wrong", "([2, 1],)", "assert a == [1, 2]", "[1, 2]"),
			}},
		"objects": {"", datasets.Oracle{Reference: node + "def f(n): return Node(n.v + 1)", BaseScript: "r = f(Node(1))\nassert isinstance(r, Node) and r.v == 2"},
			map[string]results.Verdict{node + "def f(n):\n    n.v += 1\n    return n": pass}},
		"library types": {"", datasets.Oracle{BaseScript: "from fractions import Fraction\nimport datetime\na, b, c, d, e = f()\n" +
			"assert a == Fraction(1, 3) and b == datetime.date(2020, 1, 2) and c == collections.Counter('aa') and d and list(e) == [0, 1]\nassert list(f(1)) == [1]"},
			map[string]results.Verdict{"import collections, datetime, fractions, re\ndef f(*x):\n" +
				"    return iter(x) if x else (fractions.Fraction(1, 3), datetime.date(2020, 1, 2), collections.Counter('aa'), re.match('', ''), range(2))": pass}},
	} {
		t.Run(name, func(t *testing.T) {
			job := Job{Problem: datasets.Problem{ID: name, Prompt: c.prompt, Entry: "f"}}
			for text := range c.verdicts {
				job.Samples = append(job.Samples, datasets.Sample{Text: text})
			}
			u, err := e.Execute(t.Context(), job, c.oracle, Settings{Extract: ExtractNever})
			if err != nil {
				t.Fatal(err)
			}
			for i, got := range u.Verdicts {
				if got.Kind == "crash" {
					got.Got = ""
				}
				if want := c.verdicts[job.Samples[i].Text]; got != want {
					t.Errorf("%s\n got %+v\nwant %+v", job.Samples[i].Text, got, want)
				}
			}
		})
	}
}

func TestBrokenTasksAreRefusedFirst(t *testing.T) {
	e := scriptExecutor(t)
	for fields, want := range map[string]string{
		`"test": "assert f(1 =="`:                                              "the assertions do not compile",
		`"test": "def test_f(): assert f(1)"`:                                  "they never call f",
		`"test": "assert f(Node())"`:                                           "name 'Node' is not defined",
		`"test": "assert f(1)\nassert f(lambda: 1)"`:                           "an argument cannot be sent",
		`"test": "assert f(1) == 2", "canonical_solution": " return 3"`:        `the reference solution fails "assert f(1) == 2" with 3`,
		`"test": "assert f(1)\nassert g", "canonical_solution": " return 3"`:   "name 'g' is not defined",
		`"test": "import os\nf(os.urandom(9))", "canonical_solution": " pass"`: "other calls each time",
		`"base_input": [[0]], "canonical_solution": " return 1 / x"`:           "ZeroDivisionError",
	} {
		path := filepath.Join(t.TempDir(), "tasks.jsonl")
		os.WriteFile(path, []byte("\n"+`{"task_id": "T", "prompt": "def f(x):\n", "entry_point": "f", `+fields+"}"), 0o644)
		sets, err := datasets.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		if err := e.checkTasks(t.Context(), sets); !usage.Is(err) || !strings.Contains(err.Error(), "tasks.jsonl:2: task T: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}

// These tasks' own assertions use helpers, randomness, nested calls, or a
// module that they do not import.
func TestPublishedAssertions(t *testing.T) {
	chosen := []string{"HumanEval/32", "HumanEval/33", "HumanEval/38", "Mbpp/120", "Mbpp/737"}
	withoutInputs := strings.NewReplacer(`"base_input"`, `"unused"`, `"plus_input"`, `"unused"`)
	var tasks string
	for _, file := range []string{"HumanEvalPlus", "MbppPlus"} {
		for record, err := range textfile.Records(testenv.Data(t, "benchmarks/"+file+".jsonl.gz")) {
			if err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc(chosen, func(id string) bool { return strings.HasPrefix(record.Text, `{"task_id": "`+id+`"`) }) {
				tasks += withoutInputs.Replace(record.Text)
			}
		}
	}
	d, err := datasets.OpenFS(fstest.MapFS{"tasks": {Data: []byte(tasks)}}, "tasks")
	if err != nil || len(d.Problems) != len(chosen) {
		t.Fatal(d, err)
	}
	e := scriptExecutor(t)
	for _, p := range d.Problems {
		oracle, _ := d.Oracle(p.ID)
		job := Job{Problem: p, Samples: []datasets.Sample{{Text: oracle.Reference}, {Text: "def " + p.Entry + "(*args): return 7"}}}
		u, err := e.Execute(t.Context(), job, oracle, Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if !u.Verdicts[0].Plus || u.Verdicts[1].Kind != "wrong" || !strings.HasPrefix(u.Verdicts[1].Expected, "assert") {
			t.Errorf("%s: %+v", p.ID, u.Verdicts)
		}
	}
}
