// Package textfile is the one place that opens users' text files. A file may
// be gzipped, and may be UTF-8 or, with a byte-order mark, UTF-16. The path
// "-" is standard input. Every error is a usage error that names the file.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"semvote/internal/usage"
)

// Limits, in bytes.
const (
	MaxFile   = 1 << 30   // of a file's text, once unzipped
	MaxPiped  = 256 << 20 // of what comes through a pipe, which is kept in memory
	MaxRecord = 64 << 20  // of one JSON record, or of a file that is read whole
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

const saveAsUTF8 = "the text is not UTF-8; save the file as UTF-8"

// Name returns what messages call the file at path.
func Name(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}

// Read returns the whole of a small file as UTF-8. Line ends stay as they are.
func Read(path string) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	f.limit = MaxRecord
	text, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) {
		line := 1
		for l := range bytes.Lines(text) {
			if !utf8.Valid(l) {
				break
			}
			line++
		}
		return nil, usage.Errorf("%s:%d: %s", f.Name, line, saveAsUTF8)
	}
	return text, nil
}

// A File reads as text, up to MaxFile.
type File struct {
	Name string // for messages
	io.Closer
	text        io.Reader
	read, limit int
}

// Open opens a file to be read as a stream.
func Open(path string) (*File, error) {
	raw, err := OpenRaw(path)
	if err != nil {
		return nil, err
	}
	return Decode(Name(path), raw)
}

// OpenFS is Open for a file of fsys.
func OpenFS(fsys fs.FS, path string) (*File, error) {
	raw, err := fsys.Open(path)
	if err != nil {
		return nil, explain(path, err)
	}
	return Decode(path, raw)
}

// Decode is Open for bytes from elsewhere. It takes over closing raw.
func Decode(name string, raw io.ReadCloser) (*File, error) {
	buffered := bufio.NewReader(raw)
	var r io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			raw.Close()
			return nil, explain(name, err)
		}
	}
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return &File{Name: name, Closer: raw, text: text, limit: MaxFile}, nil
}

func (f *File) Read(p []byte) (int, error) {
	n, err := f.text.Read(p)
	if f.read += n; f.read > f.limit {
		return 0, usage.Errorf("%s: more than %d MiB of text, which is the limit; check that it is the right file, or split it", f.Name, f.limit>>20)
	}
	if err != nil && err != io.EOF {
		err = explain(f.Name, err)
	}
	return n, err
}

// OpenRaw opens a file's bytes as they are stored. A pipe may be opened again,
// and gives the same bytes.
func OpenRaw(path string) (io.ReadCloser, error) {
	if path != Stdin {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, explain(path, err)
		case info.IsDir():
			return nil, usage.Errorf("%s: is a folder; name a file", path)
		case info.Mode().IsRegular():
			f, err := os.Open(path)
			if err != nil {
				return nil, explain(path, err)
			}
			return f, nil
		}
	}
	drained, _ := pipes.LoadOrStore(path, sync.OnceValues(func() ([]byte, error) { return drain(path) }))
	content, err := drained.(func() ([]byte, error))()
	return io.NopCloser(bytes.NewReader(content)), err
}

// pipes keeps what each pipe gave, because a run reads a file more than once:
// to hash it, to check it and to use it.
var pipes sync.Map

func drain(path string) (content []byte, err error) {
	f := os.Stdin
	if path != Stdin {
		if f, err = os.Open(path); err != nil {
			return nil, explain(path, err)
		}
		defer f.Close()
	}
	if content, err = io.ReadAll(io.LimitReader(f, MaxPiped+1)); err != nil {
		return nil, explain(Name(path), err)
	}
	if len(content) > MaxPiped {
		return nil, usage.Errorf("%s: more than %d MiB, which is the limit for a pipe; gzip it, or save it to a file", Name(path), MaxPiped>>20)
	}
	return content, nil
}

func explain(name string, err error) error {
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%w; check the path", fs.ErrNotExist)
	case errors.As(err, &pathErr):
		err = pathErr.Err
	default:
		err = fmt.Errorf("the file is damaged or cut short (%w); copy or download it again", err)
	}
	return usage.Errorf("%s: %w", name, err)
}
