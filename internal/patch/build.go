package patch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An object is a compiled unit, or the reason why there is none.
type object struct {
	file    string
	symbols symbols
	failed  *failure
}

// object compiles u, unless the same text has been compiled before.
func (g *Grader) object(ctx context.Context, u *unit, co *checkout) (object, error) {
	if !g.tree.affects(co.change, u) {
		return g.objects.get(u.path, func() (object, error) { return g.compileUnit(ctx, u, g.unpatched) })
	}
	text, failed, err := g.tools.compile(ctx, g.compilation(u, co, "-w", "-E", "-dD"))
	if failed == nil && err == nil {
		failed = g.tree.audit(u, text, g.originIn(co))
	}
	if failed != nil || err != nil {
		return object{failed: failed}, err
	}
	return g.objects.get(fmt.Sprintf("%s %x", u.path, sha256.Sum256([]byte(text))), func() (object, error) {
		o, err := g.compileUnit(ctx, u, co)
		if o.failed == nil && err == nil {
			o.failed, err = g.auditSymbols(ctx, u, o.symbols)
		}
		return o, err
	})
}

// affects reports whether u must be compiled again. A new header matters only
// to a unit that was changed to include it.
func (t *tree) affects(c change, u *unit) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(u.reads)), c.touches)
}

func (g *Grader) compileUnit(ctx context.Context, u *unit, co *checkout) (o object, err error) {
	job := g.compilation(u, co, "-c")
	job.writes = true
	if o.file, o.failed, err = g.tools.compile(ctx, job); o.failed == nil && err == nil {
		o.symbols, err = readSymbols(o.file)
	}
	return o, err
}

func (g *Grader) compilation(u *unit, co *checkout, mode ...string) compilation {
	job := compilation{args: slices.Concat(g.tools.compileFlags(), mode, []string{"-x", "c++"}), dir: co.dir}
	if u == g.tree.hidden {
		job.dir = co.hiddenDir
	}
	job.read = []string{job.dir}
	if !u.test {
		job.args = append(job.args, "./"+u.path)
		return job
	}
	job.args = slices.Concat([]string{"-iquote", "./" + path.Dir(u.path)}, job.args, []string{"-"})
	job.stdin = "#undef NDEBUG\n" // -Wp and -include come after -U
	if u.words["exit"] {
		job.stdin += "#pragma redefine_extname exit " + g.tools.exitName + "\n"
	}
	job.stdin += fmt.Sprintf("#line 1 %q\n%s\n", u.path, g.tree.text(u.path))
	return job
}

// originIn returns a function that says whose text a file is, by the name that
// the preprocessor gives it.
func (g *Grader) originIn(co *checkout) func(string) origin {
	return func(file string) origin {
		name := path.Clean(file)
		_, public := g.tree.public[name]
		_, secret := g.tree.secret[name]
		switch {
		case g.tree.editable[name]:
			return fromPatch
		case public:
			return fromTask
		case secret:
			return fromOracle
		case co.touches(name):
			return fromNewFile
		case strings.HasPrefix(file, "<") && !strings.Contains(file, "/"): // <built-in> and its kin
			return fromSystem
		}
		from, _ := g.origins.get(file, func() (origin, error) {
			if resolved, err := filepath.EvalSymlinks(file); err == nil && withinAny(g.tools.system, resolved) {
				return fromSystem, nil
			}
			return fromNowhere, nil
		})
		return from
	}
}
