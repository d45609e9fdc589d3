package patch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"semvote/internal/usage"
)

// A change is what a diff does to the tree.
type change struct {
	written files
	deleted []string
}

func (c change) touches(name string) bool {
	_, ok := c.written[name]
	return ok || slices.Contains(c.deleted, name)
}

func findGit() (string, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return "", usage.Errorf("cannot find git, which applies the patches; install it")
	}
	return git, nil
}

// apply works in dir, an empty folder. Git is shown only the files that the
// patch may change, and a diff whose headers are our own.
func (t *tree) apply(ctx context.Context, git, dir, text string) (change, *failure, error) {
	parts, failed := parseDiff(text)
	if failed != nil {
		return change{}, failed, nil
	}
	var canonical strings.Builder
	before, touched := files{}, files{}
	for _, part := range parts {
		name, failed := t.target(part)
		if failed == nil {
			part.matchTrailingSpace(t.public[name])
			failed = part.placeable(name, t.public[name])
		}
		if failed != nil {
			return change{}, failed, nil
		}
		from, to := "a/"+name, "b/"+name
		if t.editable[name] {
			before[name] = t.public[name]
		} else if _, made := touched[name]; !made {
			from = noFile
		}
		if part.to == noFile {
			to = noFile
		}
		touched[name] = ""
		fmt.Fprintf(&canonical, "--- %s\t\n+++ %s\t\n", from, to)
		for _, h := range part.hunks {
			canonical.WriteString(h.String())
		}
	}
	if err := before.terminated().write(dir); err != nil {
		return change{}, nil, err
	}
	cmd := exec.CommandContext(ctx, git, "apply", "--unidiff-zero", "--ignore-whitespace", "--whitespace=nowarn")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(canonical.String())
	cmd.Env = []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	if output, err := cmd.CombinedOutput(); err != nil {
		if m := mismatch().FindSubmatch(output); m != nil {
			return change{}, &failure{NotApplied, fmt.Sprintf("the hunk for %s does not match the file", m[1]), string(output)}, nil
		}
		if misshapen().Match(output) {
			return change{}, &failure{NotApplied, lastLine(string(output)), string(output)}, nil
		}
		return change{}, nil, fmt.Errorf("git apply: %w: %s", errors.Join(ctx.Err(), err), output)
	}
	return t.collect(dir, touched.names())
}

var (
	mismatch  = pattern(`patch failed: (.*)`)
	misshapen = pattern(`does not apply|corrupt patch|depends on old contents|still has contents|leaves file contents|renamed/deleted|already exists|invalid path|too long`)
)

// terminated ends each file with a line feed, as hunks are taken to.
func (f files) terminated() files {
	for name, text := range f {
		if text != "" && !strings.HasSuffix(text, "\n") {
			f[name] += "\n"
		}
	}
	return f
}

func (t *tree) collect(dir string, names []string) (change, *failure, error) {
	c := change{written: files{}}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			c.deleted = append(c.deleted, name)
		case err != nil:
			return c, nil, err
		default:
			c.written[name] = string(data)
			if failed := t.auditText(name, c.written[name]); failed != nil {
				return c, failed, nil
			}
		}
	}
	return c, nil, nil
}

// target returns the file that a part of a diff changes, if it may.
func (t *tree) target(part fileDiff) (string, *failure) {
	found := ""
	for _, written := range []string{part.from, part.to} {
		if written == noFile {
			continue
		}
		if path.IsAbs(written) || slices.Contains(strings.Split(written, "/"), "..") {
			return "", fail(Refused, "%s leaves the task's folder; write paths relative to the manifest", written)
		}
		name, exists := t.resolve(written, part.from == noFile)
		switch {
		case t.editable[name]:
			found = name
		case exists && !t.isBackup(name, part):
			return "", fail(Refused, "a patch may not change %s, only %s", name, t.listEditable())
		}
	}
	if found != "" {
		return found, nil
	}
	name, _ := t.resolve(part.to, true)
	if part.to == noFile || len(part.hunks[0].side('+')) > 0 {
		return "", fail(NotApplied, "%s is not among the task's files: %s", part.from, t.listEditable())
	}
	for other := range t.editable {
		if isHeader(name) && newName().MatchString(name) && path.Dir(other) == path.Dir(name) && !withinAny(t.task.Frozen, name) {
			return name, nil
		}
	}
	return "", fail(Refused, "a patch may not add %s, only headers beside the files that it may change", name)
}

var newName = pattern(`(^|/)[\pL\pN_][\pL\pN_.+-]{0,200}$`)

// resolve drops leading folders, such as a/ and b/, until the name is that of
// a file of the task or, for a new file, lies in one of its folders.
func (t *tree) resolve(written string, isNew bool) (name string, exists bool) {
	for name, more := path.Clean(written), true; more; _, name, more = strings.Cut(name, "/") {
		if _, err := os.Lstat(t.task.path(name)); err == nil {
			return name, true
		}
		dir := path.Dir(name)
		if info, err := os.Stat(t.task.path(dir)); isNew && err == nil && info.IsDir() {
			return name, false
		}
		if isNew && dir != "a" && dir != "b" && !strings.Contains(dir, "/") {
			return name, false
		}
	}
	return written, false
}

// isBackup tells the other side of `diff -u x.cpp.orig x.cpp`.
func (t *tree) isBackup(name string, part fileDiff) bool {
	for _, written := range []string{part.from, part.to} {
		if other, _ := t.resolve(written, false); t.editable[other] && strings.HasPrefix(name, other) {
			return true
		}
	}
	return false
}

func (t *tree) editableFiles() files {
	editable := files{}
	for name := range t.editable {
		editable[name] = t.public[name]
	}
	return editable
}

func (t *tree) listEditable() string { return strings.Join(t.editableFiles().names(), ", ") }

// placeable refuses to guess where a hunk without line numbers belongs.
func (part fileDiff) placeable(name, text string) *failure {
	framed := "\n" + strings.TrimSuffix(text, "\n") + "\n"
	for _, h := range part.hunks {
		expected := "\n" + strings.Join(h.side('+'), "\n") + "\n"
		nowhere := len(h.side('+')) == 0 && text != ""
		if h.from < 0 && (nowhere || strings.Index(framed, expected) != strings.LastIndex(framed, expected)) {
			return fail(NotApplied, "a hunk without line numbers fits %s in several places; give it numbers or more context", name)
		}
	}
	return nil
}

// unified writes c as an exact diff against the files on disk, with their own line ends.
func (t *tree) unified(c change) string {
	var out strings.Builder
	for _, name := range append(c.written.names(), c.deleted...) {
		before, existed := t.original[name]
		after, remains := c.written[name]
		if strings.Contains(before, "\r\n") {
			after = strings.ReplaceAll(after, "\n", "\r\n")
		}
		if remains && strings.HasPrefix(before, byteOrderMark) {
			after = byteOrderMark + after
		}
		from, to := "a/"+name, "b/"+name
		if !existed {
			from = noFile
		}
		if !remains {
			to = noFile
		}
		_, body, _ := strings.Cut(string(diff.Diff(from, []byte(before), to, []byte(after))), "\n")
		out.WriteString(body)
	}
	return out.String()
}
