package datasets

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"semvote/internal/pyvalue"
	"semvote/internal/usage"
)

const addTask = `{"task_id": "Own/7", "prompt": "def add(a, b):\n", "entry_point": "add", "canonical_solution": "    return a + b\n", ` +
	`"base_input": [[1, 2.0]], "plus_input": ["((1,), (2,))"], "atol": 0.5}` + "\n"

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func own(content string) (*Dataset, error) {
	return OpenFS(fstest.MapFS{"own.jsonl": {Data: []byte(content)}}, "own.jsonl")
}

// withIDs returns one dataset of tasks that have the given ids.
func withIDs(t *testing.T, ids ...string) []*Dataset {
	var content string
	for _, id := range ids {
		content += strings.Replace(addTask, "Own/7", id, 1)
	}
	d, err := own(content)
	if err != nil {
		t.Fatal(err)
	}
	return []*Dataset{d}
}

func wire(t *testing.T, literals ...string) (values [][]byte) {
	t.Helper()
	for _, src := range literals {
		v, err := pyvalue.ParseLiteral(src)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, pyvalue.Marshal(v))
	}
	return values
}

func wantMistake(t *testing.T, err error, want string) {
	t.Helper()
	if !usage.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a usage error with: %s", err, want)
	}
}

func TestOwnTasks(t *testing.T) {
	want := Oracle{Reference: "def add(a, b):\n    return a + b\n", Base: wire(t, "(1, 2.0)"), Plus: wire(t, "((1,), (2,))"), Atol: 0.5}
	for _, edit := range [][2]string{{"", ""}, {"entry_point", "Entry_Point "}, {`"add"`, `" add "`}, {"0.5", `"0.5"`}, {"}\n", `, "match": ""}`}} {
		sets, err := Open(t.Context(), write(t, "my, tasks.JSONL", strings.Replace(addTask, edit[0], edit[1], 1)))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := sets[0].Oracle("Own/7")
		if diff := cmp.Diff(want, got); diff != "" || sets[0].Name != "my, tasks" || sets[0].Problems[0] != (Problem{"Own/7", "def add(a, b):\n", "add"}) {
			t.Errorf("%q: %s %v\n%s", edit, sets[0].Name, sets[0].Problems, diff)
		}
	}
}

func TestMistakesInTasks(t *testing.T) {
	for edit, want := range map[[2]string]string{
		{"entry_point", "entry"}:       `own.jsonl:1: the task has no "entry_point"`,
		{`"add"`, `"add(a, b)"`}:       `must be a function's name`,
		{"prompt", "question"}:         `no "prompt"`,
		{"canonical_solution", "code"}: `no "canonical_solution"`,
		{"[[1, 2.0]]", "[1, 2.0]"}:     `input 1 of "base_input": 1 is no tuple`,
		{"[[1, 2.0]]", "[]"}:           `but no "base_input"`,
		{"[[1, 2.0]]", `"(1, 2)"`}:     `must be a list of inputs`,
		{"((1,), (2,))", "(1)"}:        `input 1 of "plus_input": 1 is no tuple`,
		{"((1,), (2,))", "(x, 1)"}:     `expected a Python literal`,
		{"_input", "s"}:                `the task has no tests`,
		{"0.5", "-1"}:                  `"atol" must be a number`,
		{"0.5", `"0,5"`}:               `"atol" must be a number`,
		{"}\n", `, "match": "sets"}`}:  `"match" must be`,
		{"}\n", "}\n" + addTask}:       `own.jsonl:2: the task "Own/7" is also on line 1`,
		{addTask, "\n"}:                `has no tasks`,
	} {
		_, err := own(strings.ReplaceAll(addTask, edit[0], edit[1]))
		wantMistake(t, err, want)
	}
	_, err := Open(t.Context(), "humanevil")
	wantMistake(t, err, `unknown dataset "humanevil"`)
	_, err = Open(t.Context(), write(t, "a.jsonl", addTask)+","+write(t, "b.jsonl", addTask+"\n"))
	wantMistake(t, err, `"Own/7" is in both a and b`)
}

func TestTasksWithAssertions(t *testing.T) {
	const docstring = "\"\"\"\nSum up.\nassert set(sum(f(1))) == {1}\n\"\"\"\n"
	for _, c := range []struct {
		record  string
		problem Problem
		oracle  Oracle
	}{{
		`{"task_id": "H/0", "prompt": "def f():\n", "entry_point": "f", "test": "def check(candidate):\n    assert candidate()\n"}`,
		Problem{"H/0", "def f():\n", "f"},
		Oracle{BaseScript: "\n\ndef check(candidate):\n    assert candidate()\ncheck(f)\n"},
	}, {
		`{"task_id": 11, "text": "Sum up.", "code": "def f(x): pass\r\ndef sum(x): pass", "test_setup_code": "x = 1",
		  "test_list": ["assert set(sum(f(1))) == {1}", "assert x"], "challenge_test_list": ["assert 2"]}`,
		Problem{"11", docstring, "sum"},
		Oracle{Reference: "def f(x): pass\r\ndef sum(x): pass", BaseScript: "\nx = 1\nassert set(sum(f(1))) == {1}\nassert x\n", PlusScript: "\nx = 1\nassert 2\n"},
	}, {
		`{"task_id": 11, "prompt": "Sum up.", "test_imports": ["import math"], "test_list": ["assert set(sum(f(1))) == {1}"]}`,
		Problem{"11", docstring, "f"},
		Oracle{BaseScript: "import math\n\nassert set(sum(f(1))) == {1}\n"},
	}} {
		d, err := own(c.record)
		if err != nil {
			t.Fatal(err)
		}
		o, _ := d.Oracle(c.problem.ID)
		if diff := cmp.Diff(c.problem, d.Problems[0]) + cmp.Diff(c.oracle, o); diff != "" {
			t.Error(diff)
		}
	}
}

func TestResolve(t *testing.T) {
	sets := withIDs(t, "HumanEval/23", "HumanEval/0", "Mbpp/17", "café", "a-b", "a_b", "Mbpp/0")
	for written, want := range map[string]string{
		"HumanEval_23": "HumanEval/23", "humaneval23": "HumanEval/23", "HumanEval+/023": "HumanEval/23", `HumanEvalPlus\23`: "HumanEval/23",
		"mbpp/17": "Mbpp/17", " MBPP 17 ": "Mbpp/17", "17": "Mbpp/17", "mbpp-00": "Mbpp/0", "CAFE\u0301": "café", "a_b": "a_b",
		"HumanEval/17": "", "99": "", "cafe": "",
	} {
		if _, got, err := Resolve(sets, written); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", written, got, err, want)
		}
	}
	for _, written := range []string{"0", "A B"} {
		_, _, err := Resolve(sets, written)
		wantMistake(t, err, "could be")
	}
	_, _, err := Resolve(append(sets, withIDs(t, "x")...), "17")
	wantMistake(t, err, "write it in full")
}

func TestSelect(t *testing.T) {
	sets := append(withIDs(t, "A/1", "A/2", "A/3"), withIDs(t, "B/1")...)
	got, err := Select(sets, []string{"a_3", " A/1", "", "A/3"})
	if err != nil || len(got) != 1 || len(got[0].Problems) != 2 || got[0].Problems[0].ID != "A/1" || len(sets[0].Problems) != 3 {
		t.Errorf("got %v, %v", got, err)
	}
	_, err = Select(sets, []string{"A/4"})
	wantMistake(t, err, `no task "A/4"`)
}
