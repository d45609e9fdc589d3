package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/google/renameio/v2"

	"semvote/results/internal/columns"
)

// StagingDir is the folder, inside a run's, where tables are until all are whole.
const StagingDir = "tables.new"

// A staging is the tables that are being written.
type staging struct {
	run   string
	files map[string]*columns.Writer
}

func tablePath(run, name string) string { return filepath.Join(run, tablesDir, name+".arrow") }

func newStaging(run string, schemas map[string]*arrow.Schema) (*staging, error) {
	s := &staging{run, map[string]*columns.Writer{}}
	if err := os.RemoveAll(s.dir()); err != nil { // what a killed run left
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(s.dir(), tablesDir), 0o777); err != nil {
		return nil, err
	}
	for name, schema := range schemas {
		w, err := columns.Create(tablePath(s.dir(), name), schema)
		if err != nil {
			s.discard()
			return nil, err
		}
		s.files[name] = w
	}
	return s, nil
}

func (s *staging) dir() string { return filepath.Join(s.run, StagingDir) }

// put writes rows as one batch, even if there are none: readers find a unit's
// or a configuration's rows by the number of the batch.
func (t Table[T]) put(s *staging, rows []T) error {
	return s.files[string(t)].Write(columns.Encode(rows))
}

// publish puts the tables in the place of any earlier ones. All that needs room
// on the disk comes first. From then on the folder has no manifest until the
// last step, so a kill leaves the old run, the new one, or plainly neither.
func (s *staging) publish(m Manifest) error {
	m.Tables = map[string]File{}
	for name, w := range s.files {
		size, crc, err := w.Finish()
		if err != nil {
			return err
		}
		m.Tables[name] = File{size, crc}
	}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding the manifest: %w", err)
	}
	if err := renameio.WriteFile(filepath.Join(s.dir(), manifestFile), append(text, '\n'), 0o666); err != nil {
		return err
	}
	if err := syncDir(filepath.Join(s.dir(), tablesDir)); err != nil {
		return err
	}
	for _, name := range []string{manifestFile, tablesDir} {
		err := os.Rename(filepath.Join(s.run, name), filepath.Join(s.dir(), "old-"+name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range []string{tablesDir, manifestFile} {
		if err := syncDir(s.run); err != nil { // so that a power cut keeps the steps in order
			return err
		}
		if err := os.Rename(filepath.Join(s.dir(), name), filepath.Join(s.run, name)); err != nil {
			return err
		}
	}
	return syncDir(s.run)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// discard ignores errors: the files are either on the disk or not wanted, and
// the next run clears what is left.
func (s *staging) discard() {
	for _, w := range s.files {
		_ = w.Close()
	}
	if s.files != nil {
		_ = os.RemoveAll(s.dir())
	}
	s.files = nil
}
