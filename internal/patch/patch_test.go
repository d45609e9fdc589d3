package patch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"semvote/internal/label"
	"semvote/internal/testenv"
)

func TestMain(m *testing.M) {
	os.Setenv("CXX", "g++") // the tests quote its messages
	m.Run()
}

// tiny is a task that builds quickly. twice is wrong; the visible test tries 2 and the oracle 3.
func tiny(overlay files) files {
	all := files{
		"task.json": `{"prompt": "prompt.md", "sources": ["src/twice.cpp"], "include": ["include"], "hints": ["Think of odd numbers."],
			"visible": "tests/visible.cpp", "hidden": "oracles/hidden.cpp", "timeout_seconds": 1, "memory_mb": 128}`,
		"prompt.md":         "twice does not double.\n",
		"include/twice.h":   "#pragma once\nint twice(int n);\n",
		"src/twice.cpp":     "#include \"twice.h\"\nint twice(int n) {\n  return n;\n}\n",
		"tests/visible.cpp": "#include <assert.h>\n#include \"twice.h\"\nint main() { assert(twice(2) == 4); }\n",
		"oracles/hidden.cpp": "#include <assert.h>\n#include \"../include/twice.h\"\n#include \"model.h\"\n" +
			"int main() {\n  assert(twice(3) == CANARY_model(3));\n}\n",
		"oracles/model.h": "inline int CANARY_model(int n) { return n + n; }\n",
	}
	for name, text := range overlay {
		all[name] = text
	}
	return all
}

func writeTask(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	if err := content.write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func openTask(t *testing.T, dir string) (*Grader, error) {
	t.Helper()
	testenv.Program(t, "g++")
	testenv.Program(t, "git")
	task, err := Load(dir)
	if err != nil {
		return nil, err
	}
	g, err := NewGrader(context.Background(), task, Options{})
	if err == nil {
		t.Cleanup(func() { g.Close() })
	}
	return g, err
}

func grader(t *testing.T, dir string) *Grader {
	t.Helper()
	g, err := openTask(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func example(t *testing.T, name string) string {
	return filepath.Join(testenv.Root(t), "examples", name)
}

// rewrite returns a diff that gives files of the tiny task new text.
func rewrite(after files) string {
	var b strings.Builder
	for _, name := range after.names() {
		before, exists := tiny(nil)[name]
		from := "a/" + name
		if !exists {
			from = noFile
		}
		b.Write(diff.Diff(from, []byte(before), "b/"+name, []byte(after[name])))
	}
	return b.String()
}

// body returns a diff that gives twice a new body, after a preamble.
func body(preamble, statements string) string {
	return rewrite(files{"src/twice.cpp": preamble + "\n#include \"twice.h\"\nint twice(int n) {\n" + statements + "\n}\n"})
}

// header returns a diff that adds to the header, and leaves the bug.
func header(addition string) string {
	return rewrite(files{"include/twice.h": tiny(nil)["include/twice.h"] + addition + "\n"})
}

type trial struct {
	name, diff string
	label      label.Label
	why        string // part of Result.Why
}

func runTrials(t *testing.T, g *Grader, trials []trial) []Result {
	t.Helper()
	var diffs []Diff
	for _, trial := range trials {
		diffs = append(diffs, Diff{trial.name, trial.diff})
	}
	var results []Result
	err := g.GradeAll(t.Context(), diffs, func(r Result) error {
		want := trials[len(results)]
		results = append(results, r)
		if r.Patch != want.name || r.Label != want.label || !strings.Contains(r.Why(), want.why) {
			t.Errorf("%s: got %s (%s), want %s (%s)\n%s", r.Patch, r.Label, r.Why(), want.label, want.why, r.Visible.Output)
		}
		if seen := r.Visible.Detail + r.Visible.Output; strings.Contains(seen, "n + n") || strings.Contains(seen, "twice(3)") {
			t.Errorf("%s: the visible outcome quotes the oracle: %s", r.Patch, seen)
		}
		return nil
	})
	if err != nil || len(results) != len(trials) {
		t.Fatalf("graded %d of %d: %v", len(results), len(trials), err)
	}
	return results
}
