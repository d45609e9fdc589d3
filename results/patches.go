package results

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"semvote/internal/label"
	"semvote/internal/usage"
	"semvote/results/internal/columns"
)

// A PatchRow is the grade of one C++ patch.
type PatchRow struct {
	Task          string      `json:"task"`
	Patch         string      `json:"patch"`
	Label         label.Label `json:"label"`
	Visible       bool        `json:"visible"`
	Hidden        bool        `json:"hidden"`
	VisibleReason string      `json:"visible_reason,omitempty"`
	VisibleDetail string      `json:"visible_detail,omitempty"`
	HiddenReason  string      `json:"hidden_reason,omitempty"`
	HiddenDetail  string      `json:"hidden_detail,omitempty"`
	Seconds       float64     `json:"seconds"`
	Tokens        int64       `json:"tokens,omitempty"`
}

// A PatchTable is the path of a table of PatchRows.
type PatchTable string

// ClaimPatchTable returns the table for --out: the file itself if its name ends
// in .arrow, and else tables/patches.arrow in that folder. It leaves a table
// there, and refuses a file or folder that holds anything else.
func ClaimPatchTable(out string) (PatchTable, error) {
	path := out
	if filepath.Ext(out) != ".arrow" {
		path = tablePath(out, "patches")
	}
	if holdsPatches(path) {
		return PatchTable(path), nil
	}
	if entries, err := os.ReadDir(out); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", usage.Errorf("%s holds something other than graded patches; give --out a new name", out)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = PatchTable(path).Write(nil)
	}
	if err != nil {
		return "", usage.Errorf("cannot write to --out: %w", err)
	}
	return PatchTable(path), nil
}

func holdsPatches(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	r, err := columns.NewReader(file)
	return err == nil && r.Schema().HasField("patch") && r.Schema().HasField("hidden_reason")
}

// Write replaces the table in one step.
func (t PatchTable) Write(rows []PatchRow) error {
	dir, err := os.MkdirTemp(filepath.Dir(string(t)), ".patches")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	staged := filepath.Join(dir, "patches.arrow")
	w, err := columns.Create(staged, columns.Schema[PatchRow]())
	if err != nil {
		return err
	}
	defer w.Close()
	if err := w.Write(columns.Encode(rows)); err != nil {
		return err
	}
	if _, _, err := w.Finish(); err != nil {
		return err
	}
	return os.Rename(staged, string(t))
}
