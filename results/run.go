package results

import (
	"fmt"
	"iter"
	"os"
	"reflect"
	"sync"

	"semvote/internal/usage"
	"semvote/results/internal/columns"
)

// A Run is a finished run folder, open for reading. It stays the run that was
// opened even if another replaces it, and is safe for concurrent use.
type Run struct {
	Dir      string
	Manifest Manifest

	files   []*os.File
	readers map[string]func() (*columns.Reader, error)
}

// Open opens the run in dir.
func Open(dir string) (*Run, error) {
	m, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	r := &Run{Dir: dir, Manifest: m, readers: map[string]func() (*columns.Reader, error){}}
	for name := range schemas() {
		if err == nil {
			err = r.open(name)
		}
	}
	if err == nil {
		err = r.open(outcomesTable)
	}
	if again, _ := ReadManifest(dir); !reflect.DeepEqual(again, m) {
		err = fmt.Errorf("%s was rewritten while it was being opened: try again", dir)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) open(name string) error {
	file, err := os.Open(r.path(name))
	if os.IsNotExist(err) {
		return r.damaged(name, os.ErrNotExist)
	} else if err != nil {
		return err
	}
	r.files = append(r.files, file)
	info, err := file.Stat()
	if err != nil {
		return err
	}
	want := r.Manifest.Tables[name]
	if info.Size() != want.Bytes {
		return r.damaged(name, fmt.Errorf("it has %d bytes, and the manifest says %d", info.Size(), want.Bytes))
	}
	r.readers[name] = sync.OnceValues(func() (*columns.Reader, error) {
		if err := columns.Verify(file, want.CRC32); err != nil {
			return nil, r.damaged(name, err)
		}
		reader, err := columns.NewReader(file)
		return reader, r.damaged(name, err)
	})
	return nil
}

func (r *Run) path(table string) string { return tablePath(r.Dir, table) }

// damaged explains an error in reading a table. It returns nil for nil.
func (r *Run) damaged(table string, cause error) error {
	if cause == nil {
		return nil
	}
	return usage.Errorf("%s is damaged (%w): repeat the command that made the run", r.path(table), cause)
}

// Verify checks every table against its checksum. Reading a table checks only that one.
func (r *Run) Verify() error {
	for _, reader := range r.readers {
		if _, err := reader(); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the run's files.
func (r *Run) Close() {
	for _, file := range r.files {
		_ = file.Close() // they were only read
	}
}

// batch returns those rows of one batch that pass a filter.
func (t Table[T]) batch(r *Run, i int, f columns.Filter) ([]T, error) {
	reader, err := r.readers[string(t)]()
	if err != nil {
		return nil, err
	}
	rows, err := columns.Where[T](reader, i, f)
	return rows, r.damaged(string(t), err)
}

// batches yields the rows of each batch in turn. An error comes last.
func (t Table[T]) batches(r *Run) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		reader, err := r.readers[string(t)]()
		if err != nil {
			yield(nil, err)
			return
		}
		for i := range reader.Len() {
			if rows, err := t.batch(r, i, nil); !yield(rows, err) || err != nil {
				return
			}
		}
	}
}

// Rows yields a table's rows, and holds only a batch at a time. An error comes last.
func (t Table[T]) Rows(r *Run) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for rows, err := range t.batches(r) {
			if err != nil {
				yield(nil, err)
			}
			for i := range rows {
				if !yield(&rows[i], nil) {
					return
				}
			}
		}
	}
}

// Read returns all of a table's rows.
func (t Table[T]) Read(r *Run) ([]T, error) { return t.where(r, func(*T) bool { return true }) }

func (t Table[T]) where(r *Run, keep func(*T) bool) ([]T, error) {
	all := []T{}
	for row, err := range t.Rows(r) {
		if err != nil {
			return nil, err
		}
		if keep(row) {
			all = append(all, *row)
		}
	}
	return all, nil
}
