package patch

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"semvote/internal/label"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// A Task is a manifest: code with a bug, and two test programs. Its paths are
// relative to Dir.
type Task struct {
	Prompt   string    `json:"prompt"`
	Sources  []string  `json:"sources"`
	Include  []string  `json:"include"`
	Frozen   []string  `json:"frozen"` // files and folders that a patch may not change
	Visible  string    `json:"visible"`
	Hidden   string    `json:"hidden"`
	CXXFlags []string  `json:"cxxflags"`
	Hints    []string  `json:"hints"` // one more is given after each failed attempt
	Controls []Control `json:"controls"`
	Timeout  int       `json:"timeout_seconds"` // of CPU time, for each program
	Memory   int       `json:"memory_mb"`

	Manifest string `json:"-"` // as the user named it
	Dir      string `json:"-"` // absolute
}

// A Control is a patch whose label is known.
type Control struct {
	Patch  string      `json:"patch"`
	Expect label.Label `json:"expect"`
}

const manifestName = "task.json"

func defaults() *Task {
	return &Task{
		CXXFlags: []string{"-std=c++17", "-fsanitize=address,undefined", "-fno-omit-frame-pointer"},
		Timeout:  10,
		Memory:   1024,
	}
}

// Load reads and checks a manifest. A folder stands for the task.json in it.
func Load(manifest string) (*Task, error) {
	if info, err := os.Stat(manifest); err == nil && info.IsDir() {
		manifest = filepath.Join(manifest, manifestName)
	}
	text, err := readText(manifest)
	if err != nil {
		return nil, err
	}
	t := defaults()
	t.Manifest = manifest
	if t.Dir, err = filepath.Abs(filepath.Dir(manifest)); err != nil {
		return nil, err
	}
	if t.Dir, err = filepath.EvalSymlinks(t.Dir); err != nil {
		return nil, err
	}
	if err := t.decode(text); err != nil {
		return nil, usage.Errorf("%s: %w", manifest, err)
	}
	if err := t.validate(); err != nil {
		return nil, usage.Errorf("%s: %w", manifest, err)
	}
	return t, nil
}

// readText reads a manifest, a prompt or a diff.
func readText(name string) (string, error) {
	data, err := textfile.Read(name)
	return string(data), err
}

func (t *Task) decode(text string) error {
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return fmt.Errorf("line %d: %w; a manifest is one JSON object, without comments or trailing commas", line(syntax.Offset), syntax)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var mismatch *json.UnmarshalTypeError
	switch err := decoder.Decode(t); {
	case errors.As(err, &mismatch):
		want := map[string]string{"slice": "a list in [ ]", "string": "text in quotes", "int": "a whole number", "struct": "an object in { }"}
		return fmt.Errorf("line %d: found %s where %s needs %s", line(mismatch.Offset), mismatch.Value,
			strings.TrimSpace("the manifest "+quoteField(mismatch.Field)), want[mismatch.Type.Kind().String()])
	case err != nil:
		return fmt.Errorf("%s; the fields are prompt, sources, include, frozen, visible, hidden, cxxflags, hints, "+
			"controls (each with patch and expect), timeout_seconds and memory_mb", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func quoteField(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("field %q", name)
}

func (t *Task) validate() error {
	switch {
	case strings.TrimSpace(t.Hidden) == "":
		return errors.New(`"hidden" must name the hidden test program: without an oracle, no overfit patch can be caught`)
	case strings.TrimSpace(t.Visible) == "":
		return errors.New(`"visible" must name the visible test program`)
	case len(t.Sources)+len(t.Include) == 0:
		return errors.New(`"sources" must list the files that a patch may change`)
	case t.Timeout < 1 || t.Timeout > 86400:
		return errors.New(`"timeout_seconds" must be from 1 to 86400`)
	case t.Memory < 64 || t.Memory > 1<<20:
		return errors.New(`"memory_mb" must be from 64 to 1048576`)
	}
	if t.CXXFlags == nil {
		t.CXXFlags = defaults().CXXFlags
	}
	t.CXXFlags, t.Hints = trimmed(t.CXXFlags), trimmed(t.Hints)
	t.Sources, t.Include, t.Frozen = trimmed(t.Sources), trimmed(t.Include), trimmed(t.Frozen)
	if err := t.locateAll(); err != nil {
		return err
	}
	hidden, _ := os.Stat(t.path(t.Hidden))
	for _, name := range slices.Concat(t.Sources, []string{t.Visible, t.Prompt}) {
		if info, err := os.Stat(t.path(name)); err == nil && os.SameFile(info, hidden) {
			return fmt.Errorf("%s is the hidden test, so it cannot also be a source, the visible test or the prompt", name)
		}
	}
	if slices.Contains(t.Sources, t.Visible) {
		return fmt.Errorf(`%s is the visible test; take it out of "sources"`, t.Visible)
	}
	for i := range t.Controls {
		c := &t.Controls[i]
		expect := label.Label(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToUpper(strings.TrimSpace(string(c.Expect)))))
		if !slices.Contains([]label.Label{label.Pass, label.Overfit, label.FailBoth, label.FailVisible}, expect) {
			return fmt.Errorf(`control %s: "expect" is %q, and must be PASS, OVERFIT, FAIL_BOTH or FAIL_VISIBLE`, c.Patch, c.Expect)
		}
		c.Expect = expect
	}
	return nil
}

// locateAll cleans each path and checks that it exists.
func (t *Task) locateAll() error {
	var problems []error
	locate := func(field string, name *string) {
		*name = path.Clean(slashed(strings.TrimSpace(*name)))
		info, err := os.Stat(t.path(*name))
		switch {
		case !filepath.IsLocal(*name):
			err = errors.New("is outside the manifest's folder; paths are relative to the manifest, so move it up to a folder that holds them all")
		case errors.Is(err, os.ErrNotExist):
			err = fmt.Errorf("does not exist in %s", t.Dir)
		case err == nil && field == "include" && !info.IsDir():
			err = errors.New("must be a folder")
		case err == nil && field != "include" && field != "frozen" && !info.Mode().IsRegular():
			err = errors.New("must be a file")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s %q %w", field, *name, err))
		}
	}
	locateList := func(field string, names *[]string) {
		var distinct []string
		for _, name := range *names {
			if locate(field, &name); !slices.Contains(distinct, name) {
				distinct = append(distinct, name)
			}
		}
		*names = distinct
	}
	locate("visible", &t.Visible)
	locate("hidden", &t.Hidden)
	if t.Prompt != "" {
		locate("prompt", &t.Prompt)
	}
	locateList("source", &t.Sources)
	locateList("include", &t.Include)
	locateList("frozen", &t.Frozen)
	for i := range t.Controls {
		locate("control patch", &t.Controls[i].Patch)
	}
	return errors.Join(problems...)
}

func (t *Task) path(name string) string { return filepath.Join(t.Dir, name) }

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// trimmed drops the spaces around items, and empty items.
func trimmed(items []string) []string {
	var kept []string
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			kept = append(kept, item)
		}
	}
	return kept
}

// within reports whether name is dir or lies below it.
func within(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rel)
}

func withinAny(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(dir, name) })
}
