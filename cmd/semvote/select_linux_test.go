package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"semvote/internal/testenv"
)

func TestSelectCommand(t *testing.T) {
	tests := filepath.Join(t.TempDir(), "tests.txt")
	if err := os.WriteFile(tests, []byte("assert median([]) == 0\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(testenv.Root(t), "examples", "select"))
	files, _ := filepath.Glob("*.py")
	run := func(flags ...string) (int, string, string) {
		var out, errs strings.Builder
		status := semvote(t.Context(), append(append([]string{"select", "--entry", "median"}, flags...), files...), &out, &errs)
		return status, out.String(), errs.String()
	}
	for _, test := range []struct {
		flags          []string
		status         int
		stdout, stderr string
	}{
		{nil, 0, "c.py\n", "4 of 8 programs"},
		{[]string{"--tests", tests}, 0, "b.py\n", "1 of 8 programs"},
		{[]string{"--min-agreement", "0.6"}, exitUnsure, "", "below the 0.6"},
		{[]string{"--min-agreement", "60"}, exitUsage, "", "from 0 to 1"},
		{[]string{"--inputs", "absent.txt"}, exitUsage, "", "absent.txt"},
	} {
		if status, out, errs := run(test.flags...); status != test.status || out != test.stdout || !strings.Contains(errs, test.stderr) {
			t.Errorf("%v: status %d, stdout %q, stderr %q", test.flags, status, out, errs)
		}
	}

	var got struct {
		Accepted          bool
		File              string
		Agreement, Margin float64
		Clusters          []struct{ Files []string }
		Split             struct{ Outcomes []string }
	}
	status, out, _ := run("--json", "--min-agreement", "0.5")
	if err := json.Unmarshal([]byte(out), &got); err != nil || status != 0 || !got.Accepted || got.File != "c.py" ||
		got.Agreement != 4./8 || got.Margin != 3./8 || len(got.Clusters) != 5 || got.Split.Outcomes[0] == got.Split.Outcomes[1] {
		t.Errorf("status %d, %v:\n%s", status, err, out)
	}
}
