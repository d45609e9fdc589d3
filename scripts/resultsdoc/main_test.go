package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"semvote/results"
)

func TestRefresh(t *testing.T) {
	dir := t.TempDir()
	unit := &results.Unit{Config: "m", TaskID: "T/0", Candidates: make([]results.Candidate, 2), Verdicts: []results.Verdict{{Base: true, Plus: true}, {}}}
	w, err := results.Create(dir, results.Plan{})
	if err == nil {
		err = cmp.Or(w.Add(unit), w.Commit(results.Manifest{}, nil))
	}
	page := filepath.Join(t.TempDir(), "page.md")
	write := func(text string) error { return os.WriteFile(page, []byte(text), 0o666) }
	if err := cmp.Or(err, write("before\n<!-- headline -->\nstale\n<!-- end -->\nbetween\n<!-- figure labels -->\n<!-- end -->\n"), refresh(dir, page)); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(page)
	for part, want := range map[string]bool{"before\n": true, "\nbetween\n": true, "is 50.0% on the plus": true, "(figures/labels.svg)": true, "stale": false} {
		if strings.Contains(string(text), part) != want {
			t.Errorf("holds %q: want %v, in\n%s", part, want, text)
		}
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(page), "figures", "labels.svg")); err != nil {
		t.Error(err)
	}
	if err := cmp.Or(write("<!-- table rules -->\n<!-- end -->\n"), refresh(dir, page)); err == nil || !strings.Contains(err.Error(), "table rules") {
		t.Errorf("a table that the run lacks gave %v", err)
	}
}
