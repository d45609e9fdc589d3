package patch

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"semvote/internal/usage"
)

// files maps paths within the tree to their text.
type files map[string]string

const byteOrderMark = "\uFEFF"

// A tree is what the builds need of the task's folder, sorted by who may see
// and change it. The rest (controls, .git, editors' backups of the oracle) is
// never copied.
type tree struct {
	task            *Task
	sources         []*unit
	visible, hidden *unit

	public   files // with line feeds, and no byte-order mark
	secret   files // the hidden test, and what only it includes
	original files // as they are on disk
	editable map[string]bool

	// What the editable files hold already is no sign of tampering.
	words, headerWords, macros vocabulary
}

// A unit is a file that is compiled.
type unit struct {
	path  string
	test  bool
	reads map[string]bool // files of the tree, before any patch
	words vocabulary      // of a test's own text
}

func isHeader(name string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".inc"}, strings.ToLower(path.Ext(name)))
}

// readTree asks the preprocessor which files each unit reads.
func readTree(ctx context.Context, c *toolchain) (*tree, error) {
	task := c.task
	t := &tree{
		task: task, visible: &unit{path: task.Visible, test: true}, hidden: &unit{path: task.Hidden, test: true},
		public: files{}, secret: files{}, original: files{}, editable: map[string]bool{},
	}
	var patchable []*unit
	for _, name := range task.Sources {
		patchable = append(patchable, &unit{path: name})
		if !isHeader(name) {
			t.sources = append(t.sources, patchable[len(patchable)-1])
		}
	}
	shown := append(slices.Clip(patchable), t.visible)
	var group errgroup.Group
	for _, u := range append(slices.Clip(shown), t.hidden) {
		group.Go(func() error { return u.scan(ctx, c) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	spare, err := t.spareHeaders()
	if err != nil {
		return nil, err
	}
	for _, u := range shown {
		if u.reads[task.Hidden] {
			return nil, usage.Errorf("%s includes the hidden test %s; move what they share into a header", u.path, task.Hidden)
		}
		for name := range u.reads {
			t.public[name] = ""
			t.editable[name] = t.editable[name] || !u.test
		}
	}
	for _, name := range spare {
		// A library of headers alone has no source to say which files are its own.
		own := len(patchable) == 0 && !within(path.Dir(task.Visible), name)
		if own || !t.hidden.reads[name] {
			t.public[name] = ""
			t.editable[name] = t.editable[name] || own
		}
	}
	for name := range t.hidden.reads {
		if _, shared := t.public[name]; !shared {
			t.secret[name] = ""
		}
	}
	maps.DeleteFunc(t.editable, func(name string, editable bool) bool {
		return !editable || name == task.Visible || withinAny(task.Frozen, name)
	})
	if len(t.editable) == 0 {
		return nil, usage.Errorf(`%s: a patch could change nothing; list the files that it may change in "sources"`, task.Manifest)
	}
	return t, t.load()
}

func (u *unit) scan(ctx context.Context, c *toolchain) error {
	dir := c.task.Dir
	text, failed, err := c.compile(ctx, compilation{
		args: append(c.compileFlags(), "-w", "-E", "-x", "c++", "./"+u.path), dir: dir, read: []string{dir},
	})
	if failed != nil {
		return usage.Errorf("%s: the compiler cannot read %s even without a patch: %s; headers must be in the manifest's folder, "+
			`or in a library that "cxxflags" names by its absolute path`, c.task.Manifest, u.path, failed.detail)
	}
	u.reads = map[string]bool{u.path: true}
	for line := range strings.Lines(text) {
		if name, opened, _ := marker(line); opened && filepath.IsLocal(name) && !strings.HasPrefix(name, "<") {
			u.reads[path.Clean(name)] = true
		}
	}
	return err
}

// spareHeaders lists what a patch might newly include: the headers in the
// include folders, unless they lie with the oracle.
func (t *tree) spareHeaders() (names []string, err error) {
	for _, dir := range t.task.Include {
		err := fs.WalkDir(os.DirFS(t.task.Dir), dir, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && name != dir && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case entry.Type().IsRegular() && isHeader(name) && name != t.task.Hidden && !t.besideOracle(name):
				names = append(names, name)
			}
			return nil
		})
		if err != nil {
			return nil, usage.Errorf("%s: %w", t.task.Manifest, err)
		}
	}
	return names, nil
}

func (t *tree) besideOracle(name string) bool {
	dir := path.Dir(t.task.Hidden)
	return path.Dir(name) == dir || dir != "." && within(dir, name)
}

// load reads the files. Their bytes are the compiler's to decode.
func (t *tree) load() error {
	for _, set := range []files{t.public, t.secret} {
		for name := range set {
			data, err := os.ReadFile(t.task.path(name))
			if err != nil {
				return usage.Errorf("%s: %w", t.task.Manifest, err)
			}
			t.original[name] = string(data)
			set[name] = strings.ReplaceAll(strings.TrimPrefix(t.original[name], byteOrderMark), "\r\n", "\n")
		}
	}
	t.words, t.headerWords, t.macros = vocabulary{}, vocabulary{}, vocabulary{}
	for name := range t.editable {
		t.words.add(t.public[name])
		if t.visible.reads[name] || t.hidden.reads[name] {
			t.headerWords.add(t.public[name])
			for _, m := range definition().FindAllStringSubmatch(t.public[name], -1) {
				t.macros[m[1]] = true
			}
		}
	}
	for _, u := range []*unit{t.visible, t.hidden} {
		u.words = vocabulary{}
		for name := range u.reads {
			if !t.editable[name] {
				u.words.add(t.text(name))
			}
		}
	}
	return nil
}

func (t *tree) text(name string) string { return t.public[name] + t.secret[name] }

// write puts the files below dir.
func (f files) write(dir string) error {
	for name, text := range f {
		if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }
