package patch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"semvote/internal/sandbox"
	"semvote/internal/usage"
)

// Options say how to use the machine.
type Options struct {
	Jobs      int  // processes at a time; 0 means one for each core
	NoSandbox bool // patched code runs with the user's own rights
}

func (o Options) jobs() int { return cmp.Or(max(o.Jobs, 0), runtime.GOMAXPROCS(0)) }

// A toolchain builds and runs programs with one task's flags and limits.
type toolchain struct {
	task       *Task
	cxx        []string // the compiler, and any arguments that $CXX gives it
	linker     []string // flags that pick a faster one
	system     []string // the folders that the compiler may use
	libraries  []string // those of them that the task names with -L
	work       string   // temporary; holds all that is built
	token      string   // see guard.cpp
	exitName   string   // what exit is called in a test's own code
	unconfined bool
	cores      *semaphore.Weighted

	guard   memo[string]
	exports memo[vocabulary]
	healthy memo[struct{}]
}

func newToolchain(task *Task, o Options) (*toolchain, error) {
	if runtime.GOOS != "linux" {
		return nil, usage.Errorf("grading C++ patches needs Linux; use a Linux machine or container")
	}
	cxx := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CXX")), "g++"))
	if len(cxx) > 1 && strings.HasSuffix(cxx[0], "ccache") {
		cxx = cxx[1:] // its cache is out of a confined compiler's reach
	}
	program, err := findCompiler(cxx[0])
	if err != nil {
		return nil, usage.Errorf("cannot find the C++ compiler %s; install g++ or set CXX", cxx[0])
	}
	cxx[0] = program
	c := &toolchain{
		task: task, cxx: cxx, unconfined: o.NoSandbox, cores: semaphore.NewWeighted(int64(o.jobs())),
		token: "\n" + rand.Text() + "\n", exitName: "semvote_" + rand.Text(),
	}
	c.findFolders()
	// Linking is most of the cost of a small patch, and gold takes a third of ld's time.
	if gold, err := exec.LookPath("ld.gold"); err == nil && withinAny(c.system, realPath(gold)) {
		c.linker = []string{"-fuse-ld=gold"}
	}
	if c.work, err = os.MkdirTemp("", "semvote-patch-"); err != nil {
		return nil, err
	}
	c.work = realPath(c.work)
	return c, nil
}

// findCompiler searches PATH, passing over ccache's stand-ins.
func findCompiler(name string) (string, error) {
	if !strings.Contains(name, "/") {
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			program, err := exec.LookPath(filepath.Join(dir, name))
			if err == nil && filepath.IsAbs(program) && filepath.Base(realPath(program)) != "ccache" {
				return program, nil
			}
		}
	}
	program, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(program)
}

var folderFlag = pattern(`^(-I|-L|-isystem|-iquote|-idirafter|--sysroot=)(.*)`)

// findFolders lists the compiler's folders one by one: all of /usr would take
// in /usr/src, where containers keep projects.
func (c *toolchain) findFolders() {
	folders := []string{"/nix/store"}
	for _, prefix := range []string{"/", "/usr", "/usr/local", filepath.Dir(filepath.Dir(realPath(c.cxx[0])))} {
		targets, _ := filepath.Glob(filepath.Join(prefix, "*-linux-*"))
		folders = append(folders, targets...)
		for _, sub := range []string{"bin", "include", "lib", "lib64", "libexec"} {
			folders = append(folders, filepath.Join(prefix, sub))
		}
	}
	flags := slices.Concat(c.cxx[1:], c.task.CXXFlags, []string{""})
	for i, flag := range flags {
		if m := folderFlag().FindStringSubmatch(flag); m != nil {
			if dir := cmp.Or(m[2], flags[i+1]); filepath.IsAbs(dir) {
				folders = append(folders, dir)
				if m[1] == "-L" {
					c.libraries = append(c.libraries, dir)
				}
			}
		}
	}
	for _, dir := range folders {
		if dir, err := filepath.EvalSymlinks(dir); err == nil && !slices.Contains(c.system, dir) {
			c.system = append(c.system, dir)
		}
	}
}

// realPath resolves links where it can.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

// flags returns the task's flags, then those that it cannot overrule.
func (c *toolchain) flags() []string {
	var flags []string
	for _, dir := range c.task.Include {
		flags = append(flags, "-I", "./"+dir)
	}
	return slices.Concat(flags, c.task.CXXFlags, []string{"-UNDEBUG", "-fno-sanitize-recover=all", "-fno-lto", "-pipe"})
}

// compileFlags leaves out the linker's flags, about which clang would warn.
func (c *toolchain) compileFlags() []string {
	return slices.DeleteFunc(c.flags(), linkerFlag().MatchString)
}

var linkerFlag = pattern(`^(-[lL].|-Wl,|-fuse-ld=)`)

// A compilation is one call of the compiler.
type compilation struct {
	args  []string
	dir   string
	stdin string
	read  []string
	// Whether the call makes a file. If not, it prints what it makes.
	writes bool
}

// compile returns the file that was made, or the text that was printed.
func (c *toolchain) compile(ctx context.Context, job compilation) (string, *failure, error) {
	out, err := os.MkdirTemp(c.work, "")
	if err != nil {
		return "", nil, err
	}
	p := process{
		args: slices.Concat(c.cxx, job.args), dir: cmp.Or(job.dir, out), stdin: job.stdin, stdout: 256 << 20,
		env: []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + out, "LC_ALL=C"},
		policy: sandbox.Policy{
			Read: job.read, Exec: c.system, Write: []string{out}, Spawn: true,
			Limits: sandbox.Limits{CPU: 5 * time.Minute, Memory: 4 << 30, FileSize: 1 << 30},
		},
	}
	made := filepath.Join(out, "out")
	if job.writes {
		p.args = append(p.args, "-o", made)
	}
	e, err := c.execute(ctx, p)
	switch {
	case err != nil:
		return "", nil, err
	case e.ok() && job.writes:
		return made, nil, nil
	case e.ok():
		return e.stdout, nil, nil
	}
	// Patched code can print these words too, so try the disk itself.
	if strings.Contains(e.output, "No space left") || strings.Contains(e.output, "quota exceeded") {
		if err := os.WriteFile(made, make([]byte, 32<<20), 0o600); err != nil {
			return "", nil, fmt.Errorf("the compiler ran out of disk; free some or set TMPDIR: %w", err)
		}
	}
	output := strings.ReplaceAll(e.output, c.work, "")
	detail := cmp.Or(string(e.stopped),
		linkerError().FindString(output), strings.TrimPrefix(compilerError().FindString(output), "./"), lastLine(output), e.state.String())
	return "", &failure{NotCompiled, detail, output}, os.RemoveAll(out)
}

var (
	compilerError = pattern(`(?m)^.*\berror: .*`)
	linkerError   = pattern(`(undefined reference to|multiple definition of) [^;\n]*`)
)

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}
