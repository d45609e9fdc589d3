package results

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"semvote/internal/label"
	"semvote/internal/usage"
	"semvote/results/internal/columns"
)

func TestPatchTable(t *testing.T) {
	dir := t.TempDir()
	rows := []PatchRow{{Task: "t", Patch: "p", Label: label.Overfit, Visible: true, HiddenReason: "assertion", Seconds: 1}}
	for out, path := range map[string]string{"run": "run/tables/patches.arrow", "one.arrow": "one.arrow"} {
		table, err := ClaimPatchTable(filepath.Join(dir, out))
		if err != nil {
			t.Fatal(err)
		}
		if err := table.Write(rows); err != nil {
			t.Fatal(err)
		}
		if _, err := ClaimPatchTable(filepath.Join(dir, out)); err != nil {
			t.Fatalf("claiming %s again: %v", out, err)
		}
		file, err := os.Open(filepath.Join(dir, path))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		r, err := columns.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := columns.Rows[PatchRow](r, 0); err != nil || !slices.Equal(got, rows) {
			t.Errorf("%s holds %+v, %v", path, got, err)
		}
	}

	foreign := filepath.Join(dir, "mine.arrow")
	if err := os.WriteFile(foreign, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, out := range []string{dir, foreign} {
		if _, err := ClaimPatchTable(out); !usage.Is(err) {
			t.Errorf("claiming %s: got %v, want a refusal", out, err)
		}
	}
}
