//go:build linux

package harness_test

import (
	"os"
	"slices"
	"testing"

	"semvote/datasets"
	"semvote/harness"
	"semvote/internal/testenv"
	"semvote/internal/textfile"
)

// slowTasks hold nearly all the time that grading takes.
var slowTasks = []string{
	"HumanEval/15", "HumanEval/36", "HumanEval/59", "HumanEval/83", "HumanEval/94", "HumanEval/129", "HumanEval/130", "HumanEval/139", "HumanEval/163",
	"Mbpp/126", "Mbpp/255", "Mbpp/271", "Mbpp/599", "Mbpp/603", "Mbpp/765",
}

// openBenchmarks returns every nth quick task, or all tasks if SEMVOTE_TEST_ALL is set.
func openBenchmarks(t *testing.T, nth int) []*datasets.Dataset {
	if testing.Short() {
		t.Skip("runs thousands of programs")
	}
	t.Setenv("SEMVOTE_DATA", testenv.Data(t, "benchmarks"))
	sets, err := datasets.Open(t.Context(), "humaneval+,mbpp+")
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for i, p := range slices.Concat(sets[0].Problems, sets[1].Problems) {
		if os.Getenv("SEMVOTE_TEST_ALL") != "" || i%nth == 0 && !slices.Contains(slowTasks, p.ID) {
			ids = append(ids, p.ID)
		}
	}
	if sets, err = datasets.Select(sets, ids); err != nil {
		t.Fatal(err)
	}
	return sets
}

func TestReferenceSolutionsPass(t *testing.T) {
	sets, samples := openBenchmarks(t, 1), map[string][]datasets.Sample{}
	for _, d := range sets {
		for _, p := range d.Problems {
			oracle, err := d.Oracle(p.ID)
			if err != nil {
				t.Fatal(err)
			}
			samples[p.ID] = []datasets.Sample{{Text: oracle.Reference}}
		}
	}
	rows := gradePools(t, sets, harness.Pool{Name: "reference", Samples: samples})
	for _, row := range rows {
		if !row.Plus {
			t.Errorf("%+v", row)
		}
	}
	if t.Logf("%d tasks", len(rows)); len(rows) != len(samples) {
		t.Errorf("want %d", len(samples))
	}
}

func TestVerdictsEqualEvalPlus(t *testing.T) {
	sets := openBenchmarks(t, 12)
	// Samples import all sorts of things, so the packages must be like those of the recorded verdicts.
	t.Setenv("SEMVOTE_PYTHON", testenv.Python(t, "numpy", "scipy"))
	var pools []harness.Pool
	want := map[[2]string]string{}
	for _, path := range []string{"pools/humaneval-gemini-2.5-flash", "pools/mbpp-gemini-2.5-flash", "codet/humaneval-codegen-16b"} {
		pool := harness.Pool{Path: testenv.Data(t, path+".jsonl.gz")}
		pool.Name = datasets.Stem(pool.Path)
		pools = append(pools, pool)
		for record, err := range textfile.Records(testenv.Data(t, "verdicts/"+pool.Name+".jsonl")) {
			var row struct {
				TaskID   string `json:"task_id"`
				Verdicts string
			}
			if err != nil || record.Decode(&row) != nil {
				t.Fatal("cannot read the verdicts", err)
			}
			want[[2]string{pool.Name, row.TaskID}] = row.Verdicts
		}
	}
	study := harness.Study{Datasets: sets, Source: &harness.Recorded{Datasets: sets, Pools: pools}}
	study.Extract = harness.ExtractNever
	rows := gradeStudy(t, study)
	for _, row := range rows {
		letter := want[[2]string{row.Config, row.TaskID}][row.Sample]
		if row.Base != (letter != 'F') || row.Plus != (letter == 'P') {
			t.Errorf("EvalPlus says %c: %+v", letter, row)
		}
	}
	if t.Logf("%d samples", len(rows)); len(rows) < 2000 {
		t.Error("too few samples were graded")
	}
}
