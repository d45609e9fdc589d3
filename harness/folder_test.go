//go:build linux

package harness_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"semvote/datasets"
	"semvote/harness"
	"semvote/internal/usage"
)

func TestARunOnAnotherDatasetLeavesTheFolderAlone(t *testing.T) {
	options := harness.Options{Dir: t.TempDir(), Cache: t.TempDir(), Jobs: 1}
	grade := func(dataset, config string) error {
		path := filepath.Join(t.TempDir(), dataset+".jsonl")
		task := `{"task_id": "t", "entry_point": "f", "prompt": "def f(n):\n", "canonical_solution": "    return n", "base_input": [[1]]}`
		if err := os.WriteFile(path, []byte(task), 0o600); err != nil {
			t.Fatal(err)
		}
		sets, err := datasets.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		pool := harness.Pool{Name: config, Samples: map[string][]datasets.Sample{"t": {{Text: "def f(n): return n"}}}}
		run, err := harness.Run(t.Context(), harness.Study{Datasets: sets, Source: &harness.Recorded{Datasets: sets, Pools: []harness.Pool{pool}}}, options)
		if err == nil {
			run.Close()
		}
		return err
	}
	if err := grade("first", "samples"); err != nil {
		t.Fatal(err)
	}
	for _, other := range [][2]string{{"second", "samples"}, {"first", "renamed"}} {
		if err := grade(other[0], other[1]); !usage.Is(err) || !strings.Contains(err.Error(), "holds another run") {
			t.Errorf("%v: %v", other, err)
		}
	}
}
