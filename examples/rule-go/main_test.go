package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"semvote/internal/testenv"
	"semvote/results"
)

// The two examples are one rule, so they must score alike.
func TestAgreesWithThePythonExample(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run, err := results.Open("../../results/testdata/formats/1")
	must(err)
	defer run.Close()

	var evidence, fromGo bytes.Buffer
	must(printPicks(&fromGo, run.Dir))
	must(run.Export(&evidence, results.Export{Table: "evidence"}))
	python := exec.Command(testenv.Python(t), "../rule-python/rule.py")
	python.Stdin, python.Stderr = &evidence, os.Stderr
	fromPython, err := python.Output()
	must(err)

	q := results.Query{Aggregators: []string{"go", "python"}, Complete: true}
	for name, picks := range map[string][]byte{"go": fromGo.Bytes(), "python": fromPython} {
		path := filepath.Join(t.TempDir(), "picks.jsonl")
		must(os.WriteFile(path, picks, 0o666))
		q.Picks = append(q.Picks, results.PickFile{Name: name, Path: path})
	}
	c, err := run.Compare(q)
	must(err)
	if a := c.PooledAccuracy[0]; a.Plus == 0 || a.Abstained > 0 || len(c.Notes) > 0 {
		t.Errorf("got %+v, with notes %q", a, c.Notes)
	}
	for _, s := range c.Significance {
		if s.A != s.B && s.Wins+s.Losses > 0 {
			t.Errorf("the examples differ: %+v", s)
		}
	}
}
