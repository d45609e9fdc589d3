// Package datasets reads tasks, with the oracles that grade them, and the
// files of samples and generated tests that answer them. docs/files.md
// describes the formats.
package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// MaxTasks bounds the tasks of one dataset.
const MaxTasks = 100_000

// A Dataset is a benchmark, or a file of the user's own tasks. It is safe for
// concurrent use.
type Dataset struct {
	Name     string    // humaneval+, mbpp+, or the file's Stem
	SHA256   string    // of the unzipped text, in hexadecimal
	Problems []Problem // in file order

	places    map[string]int             // in Problems, by id
	records   map[string]textfile.Record // by id; Select leaves these whole
	spellings map[string][]string        // ids, by each loose spelling
	benchmark *benchmark                 // nil for the user's own tasks
}

// Open returns the datasets that spec names, with commas between them:
// humaneval+, mbpp+, or the path of a task file. It downloads a benchmark that
// is neither in SEMVOTE_DATA nor in the cache. No two tasks share an id.
func Open(ctx context.Context, spec string) ([]*Dataset, error) {
	names := strings.Split(spec, ",")
	if _, err := os.Stat(spec); err == nil {
		names = []string{spec}
	}
	var sets []*Dataset
	for _, name := range names {
		d, err := openOne(ctx, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sets, func(other *Dataset) bool { return other.SHA256 == d.SHA256 }) {
			continue
		}
		for _, other := range sets {
			if err := d.checkApart(other); err != nil {
				return nil, err
			}
		}
		sets = append(sets, d)
	}
	return sets, nil
}

func openOne(ctx context.Context, name string) (*Dataset, error) {
	if b := benchmarkNamed(name); b != nil {
		return b.open(ctx)
	}
	if strings.EqualFold(name, Starter) {
		f, err := openStarter(StarterTasks)
		if err != nil {
			return nil, err
		}
		return read(f, Starter)
	}
	if _, err := os.Stat(name); err != nil && name != textfile.Stdin && filepath.Ext(name) == "" {
		return nil, usage.Errorf("unknown dataset %q: give humaneval+, mbpp+, starter, or the path of a JSONL file of tasks", name)
	}
	f, err := textfile.Open(name)
	if err != nil {
		return nil, err
	}
	return readOwn(f, Stem(name))
}

// OpenFS reads a file of tasks from fsys.
func OpenFS(fsys fs.FS, path string) (*Dataset, error) {
	f, err := textfile.OpenFS(fsys, path)
	if err != nil {
		return nil, err
	}
	return readOwn(f, Stem(path))
}

// Stem names a dataset or a configuration after its file or folder.
func Stem(path string) string {
	if path == textfile.Stdin {
		return "stdin"
	}
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	name := filepath.Base(path)
	for _, ext := range []string{".gz", ".jsonl", ".json"} {
		if stem := len(name) - len(ext); stem > 0 && strings.EqualFold(name[stem:], ext) {
			name = name[:stem]
		}
	}
	return name
}

// readOwn also tries each oracle, so that a mistake shows before any work.
func readOwn(f *textfile.File, name string) (*Dataset, error) {
	d, err := read(f, name)
	if err != nil {
		return nil, err
	}
	for _, p := range d.Problems {
		if _, err := d.Oracle(p.ID); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func read(f *textfile.File, name string) (*Dataset, error) {
	defer f.Close()
	d := &Dataset{Name: name, places: map[string]int{}, records: map[string]textfile.Record{}, spellings: map[string][]string{}}
	sum := sha256.New()
	for record, err := range textfile.Scan(f.Name, io.TeeReader(f, sum)) {
		if err == nil {
			err = d.add(record)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(d.Problems) == 0 {
		return nil, usage.Errorf("%s: the file has no tasks", f.Name)
	}
	d.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return d, nil
}

func (d *Dataset) add(record textfile.Record) error {
	fields, err := record.Fields()
	if err != nil {
		return err
	}
	p, err := problemOf(fields)
	if err != nil {
		return err
	}
	if first, seen := d.records[p.ID]; seen {
		return record.Errorf("the task %q is also on line %d; give each task its own task_id", p.ID, first.Line)
	}
	if len(d.Problems) == MaxTasks {
		return record.Errorf("more than %d tasks, which is the limit; split the file", MaxTasks)
	}
	d.records[p.ID] = record
	d.list(p)
	d.learnSpellings(p.ID, fields.Has("test_list"))
	return nil
}

func (d *Dataset) list(p Problem) {
	d.places[p.ID] = len(d.Problems)
	d.Problems = append(d.Problems, p)
}

func (d *Dataset) checkApart(other *Dataset) error {
	if d.Name == other.Name {
		return usage.Errorf("two datasets are named %q; rename one of the files", d.Name)
	}
	for _, p := range d.Problems {
		if _, shared := other.records[p.ID]; shared {
			return usage.Errorf("the task %q is in both %s and %s; run them one at a time", p.ID, other.Name, d.Name)
		}
	}
	return nil
}

// Problem returns the problem with exactly this id.
func (d *Dataset) Problem(id string) (Problem, bool) {
	if i, ok := d.places[id]; ok {
		return d.Problems[i], true
	}
	return Problem{}, false
}

// Published reports whether d is one of the pinned benchmarks.
func (d *Dataset) Published() bool { return d.benchmark != nil }

// Place returns the file and line of a task, for a message.
func (d *Dataset) Place(id string) string {
	return fmt.Sprintf("%s:%d", d.records[id].File, d.records[id].Line)
}

// Oracle parses a task's hidden part. The dataset keeps no copy of the result.
func (d *Dataset) Oracle(id string) (Oracle, error) {
	record, ok := d.records[id]
	if !ok {
		return Oracle{}, fmt.Errorf("%s has no task %q", d.Name, id)
	}
	fields, err := record.Fields()
	if err != nil {
		return Oracle{}, err
	}
	return oracleOf(fields)
}
