package results

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"semvote/internal/testenv"
	"semvote/internal/usage"
)

func export(t *testing.T, r *Run, e Export) string {
	t.Helper()
	var b strings.Builder
	must(t, r.Export(&b, e))
	return b.String()
}

func TestModelTextStaysText(t *testing.T) {
	u := paperUnit("t", "Fa")
	u.Candidates[0].Code, u.Probes[0].Previews = "=cmd()\n\"\x1b[2J\xff", map[uint64]string{'a': "@a\xc3"}
	r := writeUnits(t, Plan{Configs: []string{"c"}, Tasks: []string{"t"}, Strategies: []string{"s"}}, u)

	var row CandidateRow
	must(t, json.Unmarshal([]byte(export(t, r, Export{Table: "candidates"})), &row))
	same(t, "JSON", row.Code, "=cmd()\n\"\x1b[2J\uFFFD")
	cells, err := csv.NewReader(strings.NewReader(export(t, r, Export{Table: "candidates", Format: "CSV"}))).ReadAll()
	must(t, err)
	same(t, "CSV", cells[1][3], "'"+row.Code)
	same(t, "outcomes", export(t, r, Export{Table: "outcomes", Format: "csv"}),
		"config,task_id,strategy,sample,input,status,digest,preview\nc,t,s,0,0,value,97,'@a\uFFFD\n")
}

func TestEvidenceDoesNotDependOnVerdicts(t *testing.T) {
	u, changed := small.unit(0, 3), small.unit(0, 3)
	for i, v := range changed.Verdicts {
		changed.Verdicts[i] = Verdict{Base: !v.Base, Plus: !v.Base, Expected: "secret"}
	}
	got := export(t, writeUnits(t, small.plan(), u), Export{Table: "evidence"})
	same(t, "evidence", export(t, writeUnits(t, small.plan(), changed), Export{Table: "evidence"}), got)
	same(t, "rows", strings.Count(got, "\n"), len(small.strategies))
}

func TestPickedProgramsAndEvalPlusResults(t *testing.T) {
	r := paperRun(t)
	tasks := []string{"solved", "abstained"}
	same(t, "picked", export(t, r, Export{Table: "picked", Tasks: tasks}),
		`{"task_id":"solved","solution":"Pa","config":"c","strategy":"s","aggregator":"majority","sample":1}
{"task_id":"abstained","solution":"","config":"c","strategy":"s","aggregator":"majority","sample":null}
`)
	var file struct{ Eval map[string][]map[string]any }
	must(t, json.Unmarshal([]byte(export(t, r, Export{Table: "evalplus"})), &file))
	got := file.Eval["blind"][0]
	same(t, "EvalPlus", []any{len(file.Eval), got["solution"], got["base_status"], got["plus_status"], got["plus_fail_tests"]},
		[]any{5, "Ba", "pass", "fail", []any{}})
}

func TestWrongExportsWriteNothing(t *testing.T) {
	r := small.run(t)
	for want, e := range map[string]Export{
		"use one of accuracy":       {Table: "scores"},
		"use jsonl, csv or parquet": {Table: "picks", Format: "xlsx"},
		"leave out --format":        {Table: "evalplus", Format: "csv"},
		"leave out --tasks":         {Table: "accuracy", Tasks: []string{"Task/1"}},
		`no task "Task/99"`:         {Table: "picks", Tasks: []string{"Task/99"}},
		"both have Task/1":          {Table: "evalplus"},
		"with --configs":            {Table: "picked"},
		"name one of each":          {Table: "picked", Aggregators: []string{"first", "ast"}},
	} {
		var b strings.Builder
		if err := r.Export(&b, e); !usage.Is(err) || !strings.Contains(err.Error(), want) || b.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q", err, b.Len(), want)
		}
	}
}

// The script opens every table and export with pyarrow and polars, and works out the statistics again with SciPy.
func TestOtherToolsAgree(t *testing.T) {
	python := testenv.Python(t, "pyarrow", "polars", "scipy")
	args := []string{filepath.Join(testenv.Root(t), "scripts", "check_tables.py")}
	for _, s := range []shape{small, {configs: 1, tasks: 2, samples: 2}} {
		r := s.run(t)
		must(t, os.Mkdir(filepath.Join(r.Dir, "exports"), 0o777))
		for name := range r.Manifest.Tables {
			for _, format := range []string{"parquet", "jsonl", "csv"} {
				data := export(t, r, Export{Table: name, Format: format})
				must(t, os.WriteFile(filepath.Join(r.Dir, "exports", name+"."+format), []byte(data), 0o666))
			}
		}
		args = append(args, r.Dir)
	}
	out, err := exec.Command(python, args...).CombinedOutput()
	t.Logf("%s", out)
	must(t, err)
}
