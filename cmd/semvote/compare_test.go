package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"semvote/internal/testenv"
	"semvote/results"
)

// offline runs a command on the stored run, with no Python to be found.
func offline(t *testing.T, command string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	t.Setenv("PATH", "")
	var out, errs strings.Builder
	run := filepath.Join(testenv.Root(t), "results", "testdata", "formats", "1")
	status = semvote(t.Context(), append([]string{command, run}, args...), &out, &errs)
	return status, out.String(), errs.String()
}

func TestCompareAndOracleGapPrintJSON(t *testing.T) {
	var c results.Comparison
	_, out, errs := offline(t, "compare", "--aggregators", "semantic,first", "--inputs", "fuzz", "--d", "1,2", "--n", "3", "--json")
	if err := json.Unmarshal([]byte(out), &c); err != nil || len(c.Sizes) != 2 || c.Sizes[1].D != 2 || c.Sizes[1].N != 3 || len(c.PooledAccuracy) != 4 {
		t.Errorf("compare: %v\n%s%s", err, out, errs)
	}
	var g results.Gap
	_, out, errs = offline(t, "oracle-gap", "--aggregators", "first", "--inputs", "sketch", "--json")
	if err := json.Unmarshal([]byte(out), &g); err != nil || len(g.Pooled) != 2 || g.Pooled[0].Solved != g.Rows[0].Solved+g.Rows[2].Solved {
		t.Errorf("oracle-gap: %v\n%s%s", err, out, errs)
	}
}

func TestExportReplacesAFileOnlyWhenWhole(t *testing.T) {
	dir := t.TempDir()
	to := filepath.Join(dir, "configs.csv")
	for _, c := range []struct {
		status int
		args   []string
	}{
		{0, []string{"--table", "configs", "--to", to}},
		{exitUsage, []string{"--table", "absent", "--to", to}},
		{exitUsage, []string{"--to", to}},
		{exitUsage, []string{"--table", "configs", "--to", dir}},
		{exitUsage, []string{"--table", "configs", "--to", filepath.Join(dir, "absent", "x")}},
	} {
		status, out, errs := offline(t, "export", c.args...)
		text, _ := os.ReadFile(to)
		files, _ := os.ReadDir(dir)
		if status != c.status || out != "" || !strings.HasPrefix(string(text), "config,dataset,") || len(files) != 1 {
			t.Errorf("%v: status %d, %d files\n%s%s%s", c.args, status, len(files), out, errs, text)
		}
	}
}
