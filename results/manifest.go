package results

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"semvote/internal/usage"
)

// Format is the version of the run folder that this release writes. It reads
// this one and all before it.
const Format = 1

// ErrNewerFormat is wrapped by the error for a run that a later release wrote.
var ErrNewerFormat = errors.New("install a newer semvote")

const (
	manifestFile = "manifest.json"
	tablesDir    = "tables"
)

// A Manifest says how a run was made. It is written last: a folder without one
// holds no finished tables.
type Manifest struct {
	// Set by the Writer.
	Format     int             `json:"format"`
	Seed       uint64          `json:"seed"`
	Strategies []string        `json:"strategies"` // none in a run that only grades
	Tables     map[string]File `json:"tables"`

	Version  string            `json:"semvote"`
	Key      string            `json:"key"`     // equal for runs with equal inputs and settings
	Partial  bool              `json:"partial"` // the run paused before its last task
	Settings map[string]any    `json:"settings"`
	Datasets map[string]string `json:"datasets"` // SHA-256 by name
	Python   string            `json:"python"`
	Models   map[string]string `json:"models,omitempty"` // the versions that answered, by configuration
	Sandbox  string            `json:"sandbox"`

	Jobs        int     `json:"jobs"`
	WallSeconds float64 `json:"wall_seconds"`
	CPUSeconds  float64 `json:"candidate_cpu_seconds"`

	Notes    []string `json:"notes,omitempty"` // what a reader of the figures should know
	Warnings []string `json:"warnings,omitempty"`
}

// A File is what the manifest knows of a table's file.
type File struct {
	Bytes int64  `json:"bytes"`
	CRC32 uint32 `json:"crc32"`
}

// ReadManifest reads the manifest of the finished run in dir.
func ReadManifest(dir string) (Manifest, error) {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Manifest{}, usage.Errorf("%s holds no finished run: name the folder that was given to --out, or repeat that command to finish the run", dir)
	} else if err != nil {
		return Manifest{}, err
	}

	// The version is read alone first, since a later format may change any other field.
	var version struct{ Format int }
	if err := json.Unmarshal(data, &version); err != nil || version.Format < 1 {
		return Manifest{}, usage.Errorf("%s is damaged, or is not semvote's: repeat the command that made the run", path)
	}
	if version.Format > Format {
		return Manifest{}, usage.Errorf("%s has format %d, and this semvote reads formats up to %d: %w", dir, version.Format, Format, ErrNewerFormat)
	}
	var m Manifest
	if err := json.Unmarshal(data, &m); err != nil {
		return Manifest{}, usage.Errorf("%s is damaged (%w): repeat the command that made the run", path, err)
	}
	return m, nil
}
