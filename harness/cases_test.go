package harness_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"semvote/datasets"
	"semvote/harness"
	"semvote/internal/testenv"
	"semvote/internal/textfile"
	"semvote/results"
)

// gradePools grades pools from an empty cache.
func gradePools(t *testing.T, sets []*datasets.Dataset, pools ...harness.Pool) []results.VerdictRow {
	t.Helper()
	return gradeStudy(t, harness.Study{Datasets: sets, Source: &harness.Recorded{Datasets: sets, Pools: pools}})
}

func gradeStudy(t *testing.T, study harness.Study) []results.VerdictRow {
	t.Helper()
	run, err := harness.Run(t.Context(), study, harness.Options{Dir: t.TempDir(), Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	rows, err := results.Verdicts.Read(run)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// The cases are model-written. Each stands for a kind of reply, program or file that graders get wrong.
func TestTroublesomeCases(t *testing.T) {
	t.Setenv("SEMVOTE_DATA", testenv.Data(t, "benchmarks"))
	t.Run("HumanEval", func(t *testing.T) { checkCases(t, "humaneval+", "HumanEval/") })
	t.Run("Mbpp", func(t *testing.T) { checkCases(t, "mbpp+", "Mbpp/") })
}

func checkCases(t *testing.T, dataset, prefix string) {
	sets, err := datasets.Open(t.Context(), dataset)
	if err != nil {
		t.Fatal(err)
	}
	type troublesome struct {
		Name, Kind, Reply, File, Expect, Why string
		TaskID                               string `json:"task_id"`
	}
	byConfig := map[string]troublesome{}
	var pools []harness.Pool
	var ids []string
	dir := t.TempDir()
	for record, err := range textfile.Records("testdata/cases.jsonl") {
		var c troublesome
		if err == nil {
			err = record.Decode(&c)
		}
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(c.TaskID, prefix) {
			continue
		}
		files := map[string]string{c.Name: c.File}
		if c.Kind != "file" {
			line := func(field string) string {
				text, _ := json.Marshal(map[string]string{"task_id": c.TaskID, field: c.Reply})
				return string(text)
			}
			files[c.Name] = line("solution")
			if c.Kind == "extract" { // harnesses save replies under either name
				files[c.Name+"-as-completion"] = line("completion")
			}
		}
		for name, text := range files {
			path := filepath.Join(dir, name+".jsonl")
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			byConfig[name], pools = c, append(pools, harness.Pool{Path: path})
		}
		ids = append(ids, c.TaskID)
	}
	if sets, err = datasets.Select(sets, ids); err != nil {
		t.Fatal(err)
	}
	verdicts := gradePools(t, sets, pools...)
	if len(verdicts) != len(pools) {
		t.Fatalf("%d verdicts for %d files", len(verdicts), len(pools))
	}
	for _, v := range verdicts {
		if c := byConfig[v.Config]; v.TaskID != c.TaskID || v.Plus != (c.Expect == "pass") || v.Kind == "syntax" {
			t.Errorf("%s should %s (%s), but got %+v", v.Config, c.Expect, c.Why, v)
		}
	}
}

func TestStarterSamplesEarnTheirLabels(t *testing.T) {
	paths, err := filepath.Glob("../datasets/starter/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	heading := regexp.MustCompile(`(?m)^-- ([A-Z_]+)(?: x(\d+))?: (.*) --$`)
	want, total := map[string][][]string{}, 0
	for i, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		id := fmt.Sprint("Starter/", i)
		for _, m := range heading.FindAllStringSubmatch(string(source), -1) {
			n, _ := strconv.Atoi(m[2])
			for range max(n, 1) {
				want[id], total = append(want[id], m), total+1
			}
		}
	}
	sets, err := datasets.Open(t.Context(), datasets.Starter)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := gradePools(t, sets, harness.Pool{Path: datasets.Starter})
	if len(verdicts) != total || len(want) < 20 {
		t.Fatalf("%d verdicts for %d samples of %d tasks", len(verdicts), total, len(want))
	}
	for _, v := range verdicts {
		if m := want[v.TaskID][v.Sample]; fmt.Sprint(v.Label) != m[1] {
			t.Errorf("%q is headed %s, but got %+v", m[3], m[1], v)
		}
	}
}
