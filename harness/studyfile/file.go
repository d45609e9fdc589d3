// Package studyfile reads a study from TOML. docs/live.md lists the keys.
package studyfile

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"semvote/datasets"
	"semvote/harness"
	"semvote/harness/prompts"
	"semvote/inputgen"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// A File is a study as its file states it. A caller may change it before Build.
type File struct {
	Datasets   []string           `toml:"datasets"`
	Tasks      []string           `toml:"tasks"`
	N          int                `toml:"n"`
	K          int                `toml:"k"`
	M          int                `toml:"m"`
	Strategies []string           `toml:"strategies"`
	Bundled    bool               `toml:"bundled_inputs"`
	Tests      int                `toml:"tests"`
	TestsFile  string             `toml:"tests_file"`
	Timeout    Duration           `toml:"timeout"`
	Extract    harness.Extraction `toml:"extract"`
	Seed       uint64             `toml:"seed"`
	SampleSeed int                `toml:"sample_seed"`
	Sampling

	Prompts map[string]string `toml:"prompts"`
	Models  []Model           `toml:"models"`
	Writer  *Model            `toml:"writer"`
	Pools   []Pool            `toml:"pools"`

	name string // for messages
}

// Sampling is set for the whole study, or for one model.
type Sampling struct {
	Temperature *float64 `toml:"temperature"`
	MaxTokens   int      `toml:"max_tokens"`
}

// A Model is one [[models]] table, or the [writer].
type Model struct {
	Model    string   `toml:"model"`
	Name     string   `toml:"name"`
	Thinking []string `toml:"thinking"`
	Sampling
	Price *struct {
		Input  *float64 `toml:"input"`
		Output *float64 `toml:"output"`
	} `toml:"price"`

	Provider       string   `toml:"provider"`
	BaseURL        string   `toml:"base_url"`
	KeyEnv         string   `toml:"api_key_env"`
	Concurrency    int      `toml:"concurrency"`
	RequestTimeout Duration `toml:"request_timeout"`
}

// A Pool is one [[pools]] table.
type Pool struct {
	Samples   string `toml:"samples"`
	Name      string `toml:"name"`
	CodeField string `toml:"code_field"`
	Model     string `toml:"model"`
	Thinking  string `toml:"thinking"`
}

// A Duration is written as in "5s". It is no integer type, so that a bare
// number is not taken for nanoseconds.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration < 0 {
		return errors.New(`give a time with its unit, such as "5s"`)
	}
	return nil
}

//go:embed paper.toml
var paper string

// Preset returns a built-in study.
func Preset(name string) (*File, error) {
	if name != "paper" {
		return nil, usage.Errorf("there is no preset %q: the only one is paper", name)
	}
	return parse("the paper preset", []byte(paper))
}

// Read reads a study file. The paths in it are relative to its folder.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	f, err := parse(textfile.Name(path), text)
	if err != nil {
		return nil, err
	}
	beside := func(name string) string {
		if name == "" || filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(filepath.Dir(path), name)
	}
	// A built-in name, such as mbpp+ or fuzz, has no dot or slash.
	for _, names := range [][]string{f.Datasets, f.Strategies} {
		for i, name := range names {
			if strings.ContainsAny(name, "./") {
				names[i] = beside(name)
			}
		}
	}
	for i := range f.Pools {
		if f.Pools[i].Samples != datasets.Starter {
			f.Pools[i].Samples = beside(f.Pools[i].Samples)
		}
	}
	for kind, name := range f.Prompts {
		f.Prompts[kind] = beside(name)
	}
	f.TestsFile = beside(f.TestsFile)
	return f, nil
}

func parse(name string, text []byte) (*File, error) {
	f := &File{name: name, N: 50, K: 10, M: 5, Strategies: []string{inputgen.Sketch}, SampleSeed: 1}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(f)
	// The library's long messages quote the file, where someone may have put a key.
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return nil, usage.Errorf("%s:%d: unknown key %q: see docs/live.md for the keys, and put the study's own above the first [table]",
			name, line, strings.Join(first.Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		// The library would name a character by its first byte.
		lines := bytes.Split(text, []byte("\n"))
		if line <= len(lines) && column <= len(lines[line-1]) {
			if r, size := utf8.DecodeRune(lines[line-1][column-1:]); size > 1 {
				return nil, usage.Errorf("%s:%d: found %#U outside quotes: retype the line with plain spaces and quotes", name, line, r)
			}
		}
		return nil, usage.Errorf("%s:%d: %s", name, line, plainly(bad))
	}
	if err != nil {
		return nil, usage.Errorf("%s: %s", name, plainly(err))
	}
	return f, nil
}

// plainly words a TOML error without Go's names for things.
func plainly(err error) string {
	text := strings.TrimPrefix(err.Error(), "toml: ")
	m := regexp.MustCompile(`^cannot decode TOML (.+) into .*?(\S+)$`).FindStringSubmatch(text)
	if m == nil {
		return text
	}
	want := map[string]string{
		"[]string": `a list, such as ["a", "b"]`, "string": "text in quotes", "bool": "true or false",
		"int": "a whole number", "uint64": "a whole number", "float64": "a number",
	}[m[2]]
	return fmt.Sprintf("found %s, and need %s", m[1], cmp.Or(want, "what docs/live.md shows for this key"))
}

// Scaffold writes the paper's study into a new or empty folder, with the
// prompt templates beside it, and returns the study file's path.
func Scaffold(dir string) (string, error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return "", usage.Errorf("%s is not empty: name a new folder", dir)
	}
	if err := os.MkdirAll(filepath.Join(dir, "prompts"), 0o777); err != nil {
		return "", usage.Errorf("%w; name another folder", err)
	}
	study, templates := paper+"\n[prompts]\n", prompts.New(1, 1)
	for _, kind := range prompts.Kinds() {
		name := "prompts/" + string(kind) + ".txt"
		study += fmt.Sprintf("%s = %q\n", kind, name)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(templates.Text(kind)), 0o666); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, "study.toml")
	return path, os.WriteFile(path, []byte(study), 0o666)
}
