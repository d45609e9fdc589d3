package harness_test

import (
	"slices"
	"testing"
	"time"

	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/pyexec"
	"semvote/internal/testenv"
)

// A misread example would count against every right candidate, so each must hold
// for the reference solution, except where the prompt itself is wrong.
func TestPromptExamplesHoldForTheReferences(t *testing.T) {
	t.Setenv("SEMVOTE_DATA", testenv.Data(t, "benchmarks"))
	sets, err := datasets.Open(t.Context(), "humaneval+,mbpp+")
	if err != nil {
		t.Fatal(err)
	}
	pool, err := pyexec.Start(t.Context(), pyexec.Options{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()

	var without, failed []string
	for _, d := range sets {
		references := make([]string, len(d.Problems))
		for i, p := range d.Problems {
			oracle, err := d.Oracle(p.ID)
			if err != nil {
				t.Fatal(err)
			}
			references[i] = oracle.Reference
		}
		programs, err := pool.Parse(t.Context(), references)
		if err != nil {
			t.Fatal(err)
		}
		examples, checks, passed := 0, 0, 0
		for i, p := range d.Problems {
			request := pyexec.Request{Program: programs[i], LoadLimit: 5 * time.Second}
			for _, e := range inputgen.Examples(p) {
				if examples++; e.Assertion != "" {
					request.Calls = append(request.Calls, pyexec.Call{Statement: e.Assertion, Limit: 5 * time.Second})
				}
			}
			if checks += len(request.Calls); len(request.Calls) == 0 {
				without = append(without, p.ID)
				continue
			}
			err := pool.Run(t.Context(), request, func(_ int, r pyexec.Result) bool {
				if r.Status == pyexec.Returned {
					passed++
				} else {
					failed = append(failed, p.ID)
				}
				return true
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		t.Logf("%s: %d examples, %d checks, %d passed", d.Name, examples, checks, passed)
	}
	if want := []string{"HumanEval/38", "HumanEval/41", "HumanEval/50", "HumanEval/83", "HumanEval/160"}; !slices.Equal(without, want) {
		t.Errorf("tasks without a check: %v, want %v", without, want)
	}
	if want := []string{"HumanEval/47", "HumanEval/116", "HumanEval/116", "HumanEval/148"}; !slices.Equal(failed, want) {
		t.Errorf("failed checks: %v, want %v", failed, want)
	}
}
