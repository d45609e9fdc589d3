package datasets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"semvote/internal/cachedir"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// A benchmark is a published dataset, pinned to one release.
type benchmark struct {
	name, file, version string
	url                 string
	sha256              string // of the unzipped file
	first, last         int    // the task numbers of the benchmark that it was drawn from
}

var benchmarks = []benchmark{{
	name: "humaneval+", file: "HumanEvalPlus.jsonl", version: "v0.1.10", first: 0, last: 163,
	url:    "https://github.com/evalplus/humanevalplus_release/releases/download/v0.1.10/HumanEvalPlus.jsonl.gz",
	sha256: "42526ec0e7d5f3ee0b06d6ced98f8c8bae3d76519151bfb3d36f79010645bd7f",
}, {
	name: "mbpp+", file: "MbppPlus.jsonl", version: "v0.2.0", first: 1, last: 974,
	url:    "https://github.com/evalplus/mbppplus_release/releases/download/v0.2.0/MbppPlus.jsonl.gz",
	sha256: "b54e762755248ca411b523c917fa9f93c07b5ff2966bf60b3917b853926a3dad",
}}

const downloadTimeout = 5 * time.Minute

func benchmarkNamed(name string) *benchmark {
	name = strings.TrimRight(strings.TrimSuffix(strings.ToLower(name), "plus"), "+-_ ") + "+"
	for i := range benchmarks {
		if benchmarks[i].name == name {
			return &benchmarks[i]
		}
	}
	return nil
}

// Locate returns the file that Open would read for a benchmark, having checked
// it. It downloads nothing: the path is empty where Open would have to.
func Locate(name string) (path string, err error) {
	b := benchmarkNamed(name)
	if b == nil {
		return "", usage.Errorf("unknown benchmark %q: give humaneval+ or mbpp+", name)
	}
	d, path, err := b.local()
	if d == nil {
		return "", err
	}
	return path, nil
}

func (b *benchmark) open(ctx context.Context) (*Dataset, error) {
	d, path, err := b.local()
	if d != nil || err != nil {
		return d, err
	}
	text, err := b.download(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot download %s: %w; try again, or fetch %s by other means and name its folder in SEMVOTE_DATA", b.name, err, b.url)
	}
	if err := renameio.WriteFile(path, text, 0o644); err != nil {
		return nil, fmt.Errorf("cannot keep %s in the cache: %w; free some space, or name another folder in SEMVOTE_CACHE", b.name, err)
	}
	return b.read(path)
}

// local reads the benchmark from SEMVOTE_DATA or the cache. Where the cache
// has no sound copy, it returns only the path at which to put one.
func (b *benchmark) local() (d *Dataset, path string, err error) {
	if dir := os.Getenv("SEMVOTE_DATA"); dir != "" {
		for _, file := range []string{b.file, b.file + ".gz"} {
			path = filepath.Join(dir, file)
			if d, err = b.read(path); !errors.Is(err, fs.ErrNotExist) {
				return d, path, err
			}
		}
		return nil, "", usage.Errorf("SEMVOTE_DATA is %s, which has no %s or %[2]s.gz; put %s there, or unset SEMVOTE_DATA to have it downloaded", dir, b.file, b.url)
	}
	dir, err := cachedir.Dir("datasets")
	if err != nil {
		return nil, "", err
	}
	path = filepath.Join(dir, b.version+"-"+b.file)
	d, _ = b.read(path)
	return d, path, nil
}

func (b *benchmark) read(path string) (*Dataset, error) {
	f, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	d, err := read(f, b.name)
	if err != nil {
		return nil, err
	}
	if d.SHA256 != b.sha256 {
		return nil, usage.Errorf("%s: not %s %s, as its SHA-256 is %s; fetch %s again, or give a changed file's path as the dataset", path, b.name, b.version, d.SHA256, b.url)
	}
	d.benchmark = b
	return d, nil
}

// download returns the unzipped file, checked against the pinned sum.
func (b *benchmark) download(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, b.url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	var text []byte
	f, err := textfile.Decode(b.file, response.Body)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(f, textfile.MaxRecord))
	}
	if err != nil {
		return nil, errors.New(err.Error()) // no longer a usage error: the user did nothing wrong
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(text)); sum != b.sha256 {
		return nil, fmt.Errorf("its SHA-256 is %s, not the pinned %s", sum, b.sha256)
	}
	return text, nil
}
