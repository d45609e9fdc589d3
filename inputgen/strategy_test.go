package inputgen

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
)

func arguments(t *testing.T, args string) []pyvalue.Value {
	t.Helper()
	v, err := pyvalue.ParseLiteral(args)
	if err != nil || v.Kind != pyvalue.Tuple {
		t.Fatalf("%q is no tuple of literals: %v", args, err)
	}
	return v.Items
}

func inputs(t *testing.T, name string, seed uint64, p datasets.Problem, sets ...*datasets.Dataset) []aggregators.Input {
	t.Helper()
	s, err := Open(name, seed, sets...)
	if err != nil {
		t.Fatal(err)
	}
	set, err := s.Inputs(p)
	if err != nil {
		t.Fatal(err)
	}
	return set.Inputs
}

func starter(t *testing.T) *datasets.Dataset {
	t.Helper()
	sets, err := datasets.Open(t.Context(), datasets.Starter)
	if err != nil {
		t.Fatal(err)
	}
	return sets[0]
}

func TestPacksCoverBothBenchmarks(t *testing.T) {
	if len(packEntries()) != 164+378 {
		t.Fatalf("%d tasks", len(packEntries()))
	}
	for _, name := range []string{Sketch, Direct} {
		s, err := Open(name, 0)
		if err != nil {
			t.Fatal(err)
		}
		for id, entry := range packEntries() {
			set, err := s.Inputs(datasets.Problem{ID: id, Entry: entry})
			if err != nil || len(set.Inputs) != 50 || (set.Inputs[0].Sketch != "") != (name == Sketch) {
				t.Fatalf("%s, %s: %d inputs, %v", name, id, len(set.Inputs), err)
			}
		}
	}
}

func TestPacksKeepToTheirFunctions(t *testing.T) {
	for _, p := range []datasets.Problem{
		{ID: "HumanEval/53", Entry: "plus", Prompt: "def plus(x, y):"},
		{ID: "HumanEval/53", Entry: "add", Prompt: "def add(items):"},
		{ID: "HumanEval/999", Entry: "add"},
		{ID: "Starter/0", Entry: "other"},
	} {
		if got := inputs(t, Sketch, 0, p); got != nil {
			t.Errorf("%+v got %d inputs of another function", p, len(got))
		}
	}
}

func TestStarterHasInputs(t *testing.T) {
	for _, p := range starter(t).Problems {
		for name, least := range map[string]int{Sketch: 12, Fuzz: 50, FromPrompts: 1} {
			if got := inputs(t, name, 0, p); len(got) < least {
				t.Errorf("%s has %d %s inputs", p.ID, len(got), name)
			}
		}
		if got := inputs(t, Direct, 0, p); got != nil {
			t.Errorf("%s has direct inputs", p.ID)
		}
	}
}

func TestFuzzFollowsTypes(t *testing.T) {
	const integer, text = `-?\d+`, `'[^']*'`
	list := func(item string) string { return `\[(` + item + `(, )?)*\]` }
	for _, c := range []struct{ params, doc, shape string }{
		{"a: List[int], b: 'str', c: bool", "", list(integer) + ", " + text + ", (True|False)"},
		{"a: list[tuple[str, float]]", ">>> f([])\n0", list(`\(`+text+`, -?\d+\.\d+\)`) + ","},
		{"a: Optional[int], b: int | str", "", "(None|" + integer + "), (" + integer + "|" + text + ")"},
		{"a: dict[str, int], *, b=1", "", `\{(` + text + ": " + integer + `(, )?)*\},`},
		{"text, nums, k, scale=0.5", "", text + ", " + list(integer) + ", " + integer + `, -?\d+\.\d+`},
		{"a, b", "f(['x', 'yz'], 30) == 1", list(`'[xyz]*'`) + `, \d+`},
	} {
		got := inputs(t, Fuzz, 7, problem(c.params, c.doc))
		distinct := map[string]bool{}
		for _, in := range got {
			distinct[in.Args] = true
			if !regexp.MustCompile(`^\(` + c.shape + `\)$`).MatchString(in.Args) {
				t.Errorf("f(%s) got %s", c.params, in.Args)
			}
		}
		if len(distinct) < 25 {
			t.Errorf("f(%s) got only %d distinct inputs", c.params, len(distinct))
		}
	}
}

func TestFuzzKeepsShapes(t *testing.T) {
	for _, in := range inputs(t, Fuzz, 1, problem("a, b, n", "f([1, 2, 3, 4], [5, 6, 7, 8], 4) == 0")) {
		if args := arguments(t, in.Args); len(args[0].Items) != len(args[1].Items) || len(args[0].Items) != int(args[2].Int) {
			t.Errorf("the lengths in %s differ", in.Args)
		}
	}
}

func TestFuzzIsSeeded(t *testing.T) {
	p := problem("a: list[int]", "")
	if !reflect.DeepEqual(inputs(t, Fuzz, 1, p), inputs(t, Fuzz, 1, p)) || reflect.DeepEqual(inputs(t, Fuzz, 1, p), inputs(t, Fuzz, 2, p)) {
		t.Error("the inputs do not follow the seed")
	}
	one, _ := Open(Fuzz, 1)
	two, _ := Open(Fuzz, 2)
	if one.Hash == two.Hash {
		t.Error("the hash does not follow the seed")
	}
}

func writeFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "mine.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFile(t *testing.T) {
	d := starter(t)
	path := writeFile(t, "\ufeff"+`{"task_id": "starter_3", "inputs": [{"args": "(1,)", "sketch": "odd"}, "(2,)"]}`+"\r\n"+
		`{"task_id": "elsewhere", "inputs": []}`+"\r\n"+`{"task_id": 3, "inputs": [[1.0]]}`)
	want := []aggregators.Input{{Args: "(1,)", Sketch: "odd"}, {Args: "(2,)"}, {Args: "(1.0,)"}}
	if got := inputs(t, path, 0, d.Problems[3], d); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	one, _ := Open(path, 0)
	two, _ := Open(writeFile(t, `{"task_id": 3, "inputs": [[2]]}`), 0)
	if one.Name != "mine" || one.Hash == two.Hash {
		t.Errorf("name %q, hashes %q and %q", one.Name, one.Hash, two.Hash)
	}
}

func TestBadFiles(t *testing.T) {
	for name, want := range map[string]string{
		"skech":           "unknown input strategy",
		"missing.jsonl":   "missing.jsonl",
		writeFile(t, ""):  "no inputs",
		writeFile(t, "{"): "mine.jsonl:1",
		writeFile(t, "\n"+`{"task_id": 3, "inputs": ["(1,)", "(5)"]}`):                       `mine.jsonl:2: input 2: "(5)" is no tuple`,
		writeFile(t, `{"task_id": 3, "inputs": ["(range(3),)"]}`):                            "input 1",
		writeFile(t, `{"task_id": 3, "tests": []}`):                                          `no list named "inputs"`,
		writeFile(t, `{"task_id": "Mbpp/2", "inputs": [[1]]}`):                               "none of its task ids",
		writeFile(t, `{"task_id": 3, "inputs": [`+strings.Repeat("[1],", MaxInputs)+"[1]]}"): "limit",
	} {
		if _, err := Open(name, 0, starter(t)); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}

func TestFuzzStaysSmall(t *testing.T) {
	deep := strings.Repeat("[", 30) + "1" + strings.Repeat("]", 30)
	for _, p := range []datasets.Problem{
		problem("a: "+strings.Repeat("list[", 30)+"int"+strings.Repeat("]", 30), ""),
		problem("a, b", "f([1], "+deep+") == 1"),
	} {
		for _, in := range inputs(t, Fuzz, 1, p) {
			if len(in.Args) > 1<<16 {
				t.Fatalf("an input of %d bytes", len(in.Args))
			}
		}
	}
}
