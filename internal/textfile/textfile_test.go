package textfile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"semvote/internal/usage"
)

func write(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

// summary gives each record of a file as line:task_id:v.
func summary(path string) (string, error) {
	var parts []string
	for record, err := range Records(path) {
		if err != nil {
			return "", err
		}
		fields, err := record.Fields()
		if err != nil {
			return "", err
		}
		id, err := fields.TaskID()
		if err != nil {
			return "", err
		}
		v, err := fields.String("v")
		if err != nil {
			return "", err
		}
		parts = append(parts, fmt.Sprintf("%d:%s:%s", record.Line, id, v))
	}
	return strings.Join(parts, " "), nil
}

const (
	one   = `{"task_id": "é", "v": "}\"\\", "x": [NaN, {}]}`
	two   = `{"task_id": 2, "v": "\u00e9"}`
	clean = one + "\n" + two + "\n"
)

func TestForms(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		s, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return s
	}
	for name, c := range map[string]struct {
		content       string
		first, second int
	}{
		"clean":           {clean, 1, 2},
		"gzip":            {zipped(clean), 1, 2},
		"joined gzips":    {zipped(one+"\n") + zipped(two), 1, 2},
		"BOM":             {"\ufeff" + clean, 1, 2},
		"joined BOMs":     {"\ufeff" + one + "\n\ufeff" + two, 1, 2},
		"UTF-16 LE":       {utf16(unicode.LittleEndian), 1, 2},
		"gzipped UTF-16":  {zipped(utf16(unicode.BigEndian)), 1, 2},
		"CRLF":            {one + "\r\n" + two + "\r\n", 1, 2},
		"blank lines":     {"\n \t\n" + one + "  \n\n" + two + "\n\n", 3, 5},
		"no last newline": {one + "\n" + two, 1, 2},
		"array":           {"[" + one + "," + two + "]", 1, 1},
		"indented array":  {"[\n" + strings.ReplaceAll(one, ", ", ",\n  ") + ",\n" + two + "\n]\n", 2, 6},
		"field spelling":  {one + "\n" + `{" Task_ID ": 2.0, "V": "é", "v": null}`, 1, 2},
	} {
		want := fmt.Sprintf(`%d:é:}"\ %d:2:é`, c.first, c.second)
		if got, err := summary(write(t, c.content)); got != want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for content, want := range map[string]string{
		clean + `{"task_id": "cut`:                   "f:3: unreadable JSON: a string is never closed",
		`{"task_id": 1, "v": "a"` + "\n" + clean:     "f:1: unreadable JSON: expected a comma or }",
		clean + "{\"task_id\": 1, \"v\": \"a\nb\"}":  "f:3: unreadable JSON",
		clean + `{"task_id": 1, "v": "C:\dir"}`:      "f:3: unreadable JSON: expected a JSON escape",
		`{'task_id': 1}`:                             "f:1: unreadable JSON: expected a key in double quotes",
		"task_id,v\n1,a\n":                           `f:1: expected a JSON object, found "task_id,v"`,
		"[" + one + ",":                              "f:1: the JSON array is never closed",
		clean + "{\"task_id\": \"\xe9\"}":            "f:3: the text is not UTF-8",
		zipped(clean)[:40]:                           "f: the file is damaged or cut short",
		`{"id": 1}`:                                  `no "task_id", only the fields ["id"]`,
		`{"task_id": " "}`:                           `"task_id" must name a task`,
		`{"task_id": 1, "v": 5}`:                     `the field "v" must be a string, but holds 5`,
		`{"task_id": 1, "v": "a", "V": "b"}`:         `the field "v" is given twice`,
		"{" + strings.Repeat(`"":0,`, 1e5) + `"":0}`: "more than 10000 fields",
		`{"task_id": 1, "v": ` + deep + "}":          "nested more than 200 deep",
	} {
		if _, err := summary(write(t, content)); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
	}
	for path, want := range map[string]string{t.TempDir(): "is a folder", filepath.Join(t.TempDir(), "none"): "none: file does not exist"} {
		if _, err := Read(path); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Read(write(t, "a\nb\xe9\n")); err == nil || !strings.Contains(err.Error(), "f:2: the text is not UTF-8") {
		t.Errorf("Latin-1: %v", err)
	}
}

var deep = strings.Repeat("[", 1e5) + strings.Repeat("]", 1e5)

func TestStandardInputCanBeReadTwice(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func(was *os.File) { os.Stdin = was; pipes.Clear(); r.Close() }(os.Stdin)
	os.Stdin = r
	w.WriteString(zipped(two))
	w.Close()
	for range 2 {
		if got, err := summary(Stdin); got != "1:2:é" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestSmallGzipOfHugeText(t *testing.T) {
	path := write(t, zipped(`{"v": "`)+strings.Repeat(zipped(strings.Repeat("a", 4<<20)), 1024)) // 4 GiB
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, recordErr := summary(path)
	_, readErr := Read(path)
	runtime.ReadMemStats(&after)
	for _, err := range []error{recordErr, readErr} {
		if !usage.Is(err) || !strings.Contains(err.Error(), "64 MiB") {
			t.Errorf("got %v, want the limit", err)
		}
	}
	if took := after.TotalAlloc - before.TotalAlloc; took > 6*MaxRecord {
		t.Errorf("refusing took %d MiB", took>>20)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{clean, "[" + one + "," + two + "]", "\ufeff{}", `{"\`, "{\"\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scan := func(r io.Reader) (all []string) {
			for record, err := range Scan("f", r) {
				if _, _ = record.Fields(); !strings.Contains(text, record.Text) || err != nil && !usage.Is(err) {
					t.Errorf("got %q, %v", record.Text, err)
				}
				all = append(all, fmt.Sprint(record, err))
			}
			return all
		}
		if whole, bytewise := scan(strings.NewReader(text)), scan(iotest.OneByteReader(strings.NewReader(text))); !slices.Equal(whole, bytewise) {
			t.Errorf("read at once: %q; a byte at a time: %q", whole, bytewise)
		}
	})
}
