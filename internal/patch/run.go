package patch

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"semvote/internal/sandbox"
)

// Not named .cpp, which the go command would take for cgo.
//
//go:embed guard.cpp.txt
var guardSource string

// compileText compiles a file of our own.
func (c *toolchain) compileText(ctx context.Context, text string, flags ...string) (string, error) {
	object, failed, err := c.compile(ctx, compilation{args: append(flags, "-c", "-x", "c++", "-"), stdin: text, writes: true})
	if failed != nil {
		return "", c.broken(failed)
	}
	return object, err
}

func (c *toolchain) guardObject(ctx context.Context) (string, error) {
	return c.guard.get("", func() (string, error) {
		fill := strings.NewReplacer(`"@TOKEN@"`, strconv.Quote(c.token), "@EXIT@", c.exitName, "@MEMORY@", strconv.Itoa(c.task.Memory))
		// The task's flags may instrument or warn; only those that pick the machine apply.
		machine := slices.DeleteFunc(slices.Clone(c.task.CXXFlags), func(flag string) bool { return flag != "-m32" })
		return c.compileText(ctx, fill.Replace(guardSource), append(machine, "-fPIC")...)
	})
}

// linkAndRun makes a test program of objects, and runs it in an empty folder.
func (c *toolchain) linkAndRun(ctx context.Context, objects []string) (*failure, error) {
	guard, err := c.guardObject(ctx)
	if err != nil {
		return nil, err
	}
	objects = append(slices.Clip(objects), guard)
	program, failed, err := c.compile(ctx, compilation{
		args: slices.Concat(c.linker, objects, c.flags(), []string{"-Wl,--wrap=main"}), read: objects, writes: true,
	})
	if failed != nil || err != nil {
		return failed, err
	}
	defer os.RemoveAll(filepath.Dir(program))
	scratch := filepath.Join(filepath.Dir(program), "scratch")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return nil, err
	}
	e, err := c.execute(ctx, process{
		args: []string{program}, dir: scratch, memory: c.task.Memory << 20,
		env: []string{"TMPDIR=" + scratch, "LD_LIBRARY_PATH=" + strings.Join(c.runtimeLibraries(), ":")},
		policy: sandbox.Policy{
			// AddressSanitizer finds the stack in its own memory map.
			Read:   append(c.runtimeLibraries(), "/proc/self/maps"),
			Write:  []string{scratch},
			Limits: sandbox.Limits{CPU: time.Duration(c.task.Timeout) * time.Second, FileSize: 64 << 20},
		},
	})
	if err != nil {
		return nil, err
	}
	vouched := strings.Contains(e.output, c.token)
	e.output = strings.NewReplacer(c.token, "", program+": ", "", filepath.Base(program)+": ", "", program, "test").Replace(e.output)
	return c.judge(e, vouched), nil
}

// runtimeLibraries are the task's, and those of a compiler outside /usr.
func (c *toolchain) runtimeLibraries() []string {
	dirs := slices.Clone(c.libraries)
	if prefix := filepath.Dir(filepath.Dir(realPath(c.cxx[0]))); !within("/usr/lib", prefix) && prefix != "/usr" {
		dirs = append(dirs, filepath.Join(prefix, "lib64"), filepath.Join(prefix, "lib"))
	}
	return dirs
}

var (
	sanitizerReport = pattern(`(?m)(?:ERROR|WARNING): (\w+Sanitizer: (?:[\w-]+ ?){1,3}?)(?: on | \(|:|$)|ERROR: (\w+Sanitizer: .*)|^(\S+:\d+:\d+: runtime error: .*)`)
	outOfMemory     = pattern(`Sanitizer: (requested allocation size|allocator is out of memory)`)
	assertion       = pattern(`(?m)^(\S+:\d+: ).*(Assertion .* failed)`)
)

// judge returns nil if a test program passed.
func (c *toolchain) judge(e ending, vouched bool) *failure {
	if e.ok() && vouched {
		return nil
	}
	var f *failure
	// A report ends the program, so it is at the end.
	tail := e.output[max(0, len(e.output)-64<<10):]
	report, assert := sanitizerReport().FindStringSubmatch(tail), assertion().FindStringSubmatch(tail)
	switch {
	case e.stopped == Timeout:
		f = fail(Timeout, "still going after %d s", c.task.Timeout)
	case e.stopped == OutputLimit:
		f = fail(OutputLimit, "printed more than %d MiB", maxOutput>>20)
	case e.stopped == MemoryLimit || outOfMemory().MatchString(tail):
		f = fail(MemoryLimit, "needed more than %d MiB", c.task.Memory)
	case report != nil:
		f = fail(Sanitizer, "%s", strings.Join(report[1:], ""))
	case assert != nil:
		f = fail(Assertion, "%s%s", assert[1], assert[2])
	case e.ok():
		f = fail(EarlyExit, "the program ended with status 0 before its tests were done")
	case e.signal() > 0:
		f = fail(Crash, "%s", strings.TrimSpace(fmt.Sprintf("%v. %s", e.signal(), lastLine(tail))))
	default:
		f = fail(ExitStatus, "%s", strings.TrimSpace(fmt.Sprintf("%d. %s", e.state.ExitCode(), lastLine(tail))))
	}
	f.output = e.output
	return f
}
