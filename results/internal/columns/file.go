package columns

import (
	"bufio"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// A Writer writes one Arrow IPC file, compressed with Zstandard.
type Writer struct {
	*ipc.FileWriter
	file     *os.File
	buffered *bufio.Writer
	crc      hash.Hash32
}

// Create starts a file at path.
func Create(path string, schema *arrow.Schema) (*Writer, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, crc: crc32.NewIEEE()}
	w.buffered = bufio.NewWriterSize(io.MultiWriter(file, w.crc), 1<<16)
	if w.FileWriter, err = ipc.NewFileWriter(w.buffered, ipc.WithSchema(schema), ipc.WithZstd(), ipc.WithZstdLevel(1)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Finish completes the file, sees it onto the disk, and returns its size and checksum.
func (w *Writer) Finish() (int64, uint32, error) {
	for _, step := range []func() error{w.FileWriter.Close, w.buffered.Flush, w.file.Sync} {
		if err := step(); err != nil {
			return 0, 0, err
		}
	}
	info, err := w.file.Stat()
	if err != nil {
		return 0, 0, err
	}
	return info.Size(), w.crc.Sum32(), nil
}

// Close closes the file, finished or not.
func (w *Writer) Close() error { return w.file.Close() }

// A Reader reads the batches of an Arrow IPC file. It is safe for concurrent use.
type Reader struct{ file *ipc.FileReader }

// Verify checks a file against the checksum from Finish. Arrow's format has none
// over its own structure.
func Verify(file io.Reader, checksum uint32) error {
	crc := crc32.NewIEEE()
	if _, err := io.Copy(crc, file); err != nil {
		return err
	}
	if crc.Sum32() != checksum {
		return errors.New("its checksum has changed")
	}
	return nil
}

// NewReader reads the file's schema and its list of batches.
func NewReader(file *os.File) (r *Reader, err error) {
	defer damage(&err)
	f, err := ipc.NewFileReader(file)
	return &Reader{f}, err
}

// Schema returns the file's schema.
func (r *Reader) Schema() *arrow.Schema { return r.file.Schema() }

// Len returns the number of batches.
func (r *Reader) Len() int { return r.file.NumRecords() }

// Batch returns one batch.
func (r *Reader) Batch(i int) (batch arrow.RecordBatch, err error) {
	defer damage(&err)
	return r.file.RecordBatchAt(i)
}

// Rows returns the rows of one batch.
func Rows[T any](r *Reader, i int) ([]T, error) { return Where[T](r, i, nil) }

// Where returns those rows of one batch that pass a filter.
func Where[T any](r *Reader, i int, f Filter) (rows []T, err error) {
	defer damage(&err)
	batch, err := r.Batch(i)
	if err != nil {
		return nil, err
	}
	for _, part := range f.Parts(batch) {
		rows = decode(rows, part)
	}
	return rows, nil
}

// damage turns a panic, which is how Arrow's reader meets most bad bytes, into an error.
func damage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}
