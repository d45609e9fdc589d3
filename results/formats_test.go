package results

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
)

func storedRun(t *testing.T, format int) *Run {
	t.Helper()
	return open(t, filepath.Join("testdata", "formats", fmt.Sprint(format)))
}

func TestTheNewestStoredRunHasTodaysColumns(t *testing.T) {
	old, fresh := storedRun(t, Format), shape{}.run(t)
	for name, reader := range fresh.readers {
		want, err := reader()
		must(t, err)
		got, err := old.readers[name]()
		must(t, err)
		if !got.Schema().Equal(want.Schema()) {
			t.Errorf("the columns of %s have changed: see Versions in docs/run-folder.md", name)
		}
	}
}

// readsWhole checks that every value stored in a table reaches its Go row.
func readsWhole[T any](t *testing.T, r *Run, table Table[T]) {
	t.Helper()
	rows := read(t, r, table)
	lines := strings.Split(strings.TrimSpace(export(t, r, Export{Table: string(table)})), "\n")
	if len(rows) == 0 || len(rows) != len(lines) {
		t.Fatalf("%s: %d rows read of %d", table, len(rows), len(lines))
	}
	fields := func(text []byte) map[string]string {
		var raw map[string]json.RawMessage
		must(t, json.Unmarshal(text, &raw))
		values := map[string]string{}
		for name, value := range raw {
			var v any
			if name == "digest" { // exported as strings
				value = []byte(strings.ReplaceAll(string(value), `"`, ""))
			}
			if must(t, json.Unmarshal(value, &v)); v != nil && string(value) != "[]" {
				values[name] = fmt.Sprint(v)
			}
		}
		return values
	}
	for i, line := range lines {
		text, err := json.Marshal(rows[i])
		must(t, err)
		got := fields(text)
		for name, want := range fields([]byte(line)) {
			if got[name] != want {
				t.Fatalf("%s, row %d: %s is %s, and was stored as %s", table, i, name, got[name], want)
			}
		}
	}
}

func TestEveryFormatOpens(t *testing.T) {
	for format := 1; format <= Format; format++ {
		r := storedRun(t, format)
		same(t, "format", r.Manifest.Format, format)
		must(t, r.Verify())
		readsWhole(t, r, Configs)
		readsWhole(t, r, Tasks)
		readsWhole(t, r, Candidates)
		readsWhole(t, r, Verdicts)
		readsWhole(t, r, Inputs)
		readsWhole(t, r, Probes)
		readsWhole(t, r, Clusters)
		readsWhole(t, r, Examples)
		readsWhole(t, r, Assertions)
		readsWhole(t, r, Picks)
		readsWhole(t, r, PassAtKs)
		readsWhole(t, r, Labels)
		readsWhole(t, r, Accuracies)
		readsWhole(t, r, Significances)
		readsWhole(t, r, OracleGaps)
		readsWhole(t, r, Sweeps)
		readsWhole(t, r, PooledAccuracies)
		readsWhole(t, r, PooledSignificances)
		readsWhole(t, r, PooledSweeps)
		must(t, r.Export(io.Discard, Export{Table: evidenceTable}))

		// The paper's rules are fixed, so picking again from the units must give the stored scores.
		c := compare(t, r, Query{Aggregators: []string{"semantic", "majority", "codet"}, N: []int{1000}, Complete: true})
		for i, want := range c.Accuracy {
			got := c.Sizes[0].Accuracy[i]
			same(t, "picked again", []any{got.Aggregator, got.Base, got.Plus, got.Abstained}, []any{want.Aggregator, want.Base, want.Plus, want.Abstained})
		}
	}
}
