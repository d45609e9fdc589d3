package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func call(t *testing.T, line string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = semvote(t.Context(), strings.Fields(line), &out, &errs)
	return status, out.String(), errs.String()
}

func inEmptyFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	t.Setenv("SEMVOTE_CACHE", t.TempDir())
	for name, text := range files {
		os.MkdirAll(filepath.Dir(name), 0o777)
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

const (
	doubleTask = `{"task_id": "t", "prompt": "def f(x):\n", "entry_point": "f", "canonical_solution": "    return 2 * x", "base_input": [[1]], "plus_input": [[3]]}`
	rightOne   = `{"task_id": "t", "completion": "    return x + x"}`
	overfitOne = `{"task_id": "t", "completion": "    return 2"}`
)

func TestBadCallsAreRefusedBeforeAnyWork(t *testing.T) {
	inEmptyFolder(t, map[string]string{"t.jsonl": doubleTask, "s.jsonl": rightOne, "b/s.jsonl": rightOne, "broken.jsonl": rightOne + "\n{oops\n"})
	const good = " --dataset t.jsonl --samples s.jsonl --out run "
	for line, want := range map[string]string{
		"grade --dataset t.jsonl --samples gone.jsonl --out run": "gone.jsonl",
		"grade" + good + "broken.jsonl":                          "broken.jsonl:2",
		"grade" + good + "b/s.jsonl":                             "NAME=FILE",
		"grade" + good + "--dataset humanevil":                   "humanevil",
		"grade" + good + "--extract sometimes":                   "auto, never or always",
		"grade" + good + "--k 0":                                 "--k",
		"grade" + good + "--jobs -1":                             "--jobs",
		"grade" + good + "--jobs many":                           "--jobs",
		"grade" + good + "--tasks u":                             "u",
		"grade" + good + "--out b":                               "not a run's",
		"grade" + good + "--out s.jsonl":                         "s.jsonl",
		"grade --dataset t.jsonl --samples s.jsonl":              "--out",
		"run" + good + "--inputs skech":                          "skech",
		"run" + good + "--tests gone.jsonl":                      "gone.jsonl",
		"grad":                                                   "unknown command",
	} {
		if status, stdout, stderr := call(t, line); status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("semvote %s: status %d, stdout %q, stderr %q; want 2 and %q", line, status, stdout, stderr, want)
		}
	}
	t.Setenv("SEMVOTE_PYTHON", "no-such-python")
	if status, _, stderr := call(t, "grade"+good); status != exitFault || !strings.Contains(stderr, "install Python 3.10") {
		t.Errorf("with no Python: status %d, %q", status, stderr)
	}
	if exists("run") {
		t.Error("a refused call made its run folder")
	}
}

func TestChangedFilesGetNoStaleResult(t *testing.T) {
	inEmptyFolder(t, nil)
	for _, step := range []struct{ task, sample, label string }{
		{doubleTask, rightOne, "PASS"},
		{doubleTask, overfitOne, "OVERFIT"},
		{strings.Replace(doubleTask, "2 * x", "2 + 0 * x", 1), overfitOne, "PASS"},
	} {
		os.WriteFile("t.jsonl", []byte(step.task), 0o666)
		os.WriteFile("s.jsonl", []byte(step.sample), 0o666)
		call(t, "grade --dataset t.jsonl --samples s.jsonl --out run")
		if _, stdout, stderr := call(t, "export run --table verdicts"); !strings.Contains(stdout, `"`+step.label+`"`) {
			t.Errorf("want %s, got %s%s", step.label, stdout, stderr)
		}
	}
}

func TestAnotherRunIsNotOverwritten(t *testing.T) {
	inEmptyFolder(t, map[string]string{"t.jsonl": doubleTask, "a.jsonl": rightOne, "t=0.8/b.jsonl": overfitOne})
	for _, step := range []struct {
		line   string
		status int
	}{
		{"run --inputs fuzz --samples a.jsonl", 0},
		{"run --inputs fuzz --samples t=0.8/b.jsonl", exitUsage},
		{"grade --samples a.jsonl", exitUsage},
		{"run --inputs fuzz --samples a.jsonl t=0.8/b.jsonl", 0},
	} {
		if status, _, stderr := call(t, step.line+" --dataset t.jsonl --out run"); status != step.status {
			t.Errorf("%s: status %d, want %d: %s", step.line, status, step.status, stderr)
		}
	}
}
