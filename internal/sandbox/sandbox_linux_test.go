package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"semvote/internal/testenv"
)

// The interpreter behind any shim, then its library trees.
var pythonPaths = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("python3", "-c", "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n', end='')").Output()
})

// python returns a command that runs code, and adds what it needs to p.
func python(ctx context.Context, t *testing.T, p *Policy, code string, args ...string) *exec.Cmd {
	t.Helper()
	testenv.Program(t, "python3")
	if _, err := Describe(); err != nil && !p.Off {
		testenv.Missing(t, "a sandbox: %v", err)
	}
	out, err := pythonPaths()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Split(string(out), "\n")
	p.Read = append(p.Read, paths[1:]...)
	return exec.CommandContext(ctx, paths[0], append([]string{"-S", "-B", "-c", code}, args...)...)
}

func output(t *testing.T, cmd *exec.Cmd, p Policy) (string, error) {
	t.Helper()
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	wait, err := Start(cmd, p)
	if err != nil {
		t.Fatal(err)
	}
	err = wait()
	return strings.TrimSpace(out.String()), err
}

func TestOrdinaryProgramsWork(t *testing.T) {
	p := Policy{Write: []string{t.TempDir()}}
	cmd := python(t.Context(), t, &p, `
import asyncio, concurrent.futures, os, random, resource, signal, sys, tempfile
assert list(concurrent.futures.ThreadPoolExecutor(2).map(abs, [-1, -2])) == [1, 2]
assert asyncio.run(asyncio.sleep(0, 3)) == 3
with tempfile.TemporaryDirectory(dir=sys.argv[1]) as d:
    open(d + "/a", "w").write("text")
    os.rename(d + "/a", d + "/b")
    assert open(d + "/b").read() == "text"
resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))
signal.signal(signal.SIGUSR1, lambda *_: print("done"))
signal.raise_signal(signal.SIGUSR1)`, p.Write[0])
	if out, err := output(t, cmd, p); out != "done" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestLimitsAndEnvironment(t *testing.T) {
	t.Setenv("SECRET", "1")
	for _, off := range []bool{false, true} {
		p := Policy{Off: off, Limits: Limits{CPU: 2500 * time.Millisecond, Memory: 1 << 30, Stack: 1 << 22, FileSize: 1000, Files: 20}}
		cmd := python(t.Context(), t, &p, `
import os
from resource import *
print(*map(getrlimit, [RLIMIT_CPU, RLIMIT_AS, RLIMIT_FSIZE, RLIMIT_NOFILE]), getrlimit(RLIMIT_STACK)[0], "SECRET" in os.environ)`)
		const want = "(3, 4) (1073741824, 1073741824) (1000, 1000) (20, 20) 4194304 False"
		if out, err := output(t, cmd, p); out != want {
			t.Errorf("off=%v: got %q, %v; want %q", off, out, err, want)
		}
	}
}

func TestOnlyNamedDescriptorsArePassedOn(t *testing.T) {
	named, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer named.Close()
	stray, err := syscall.Dup(int(named.Fd())) // without close-on-exec, as from a shell
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(stray)
	var p Policy
	cmd := python(t.Context(), t, &p, "import os; print([fd for fd in range(256) if os.path.exists(fd)])")
	cmd.ExtraFiles = []*os.File{named}
	if out, err := output(t, cmd, p); out != "[0, 1, 2, 3]" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestFaultsOfTheSetUpAreErrorsOfStart(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	for want, p := range map[string]Policy{
		absent:         {Write: []string{absent}},
		"ulimit -H -n": {Limits: Limits{Files: 1 << 40}},
	} {
		cmd := python(t.Context(), t, &p, "")
		if _, err := Start(cmd, p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
	if _, err := Start(exec.Command(absent), Policy{}); err == nil || !strings.Contains(err.Error(), "no such file") {
		t.Errorf("an absent program gave %v", err)
	}
}

func TestRefusesWithoutLandlock(t *testing.T) {
	t.Setenv("SEMVOTE_LANDLOCK_ABI", "0")
	p := Policy{Off: true}
	if out, err := output(t, python(t.Context(), t, &p, "print('ran')"), p); out != "ran" {
		t.Errorf("with Off: got %q, %v", out, err)
	}
	_, err := Start(python(t.Context(), t, &p, ""), Policy{})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("got %v", err)
	}
}

func TestTheGroupEndsWithItsLeader(t *testing.T) {
	for _, leader := range []string{"os._exit(0)", "time.sleep(20)"} {
		ctx, cancel := context.WithCancel(t.Context())
		p := Policy{Spawn: true}
		cmd := python(ctx, t, &p, `
import os, time
if os.fork() == 0:
    time.sleep(10)
    print("survived", flush=True)
    os._exit(0)
print("forked", flush=True)
`+leader)
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd.Stdout = w
		wait, err := Start(cmd, p)
		if err != nil {
			t.Fatal(err)
		}
		w.Close()
		lines := bufio.NewReader(r)
		first, _ := lines.ReadString('\n')
		cancel()
		wait()
		if rest, _ := io.ReadAll(lines); first != "forked\n" || len(rest) > 0 {
			t.Errorf("%s: got %q, then %q", leader, first, rest)
		}
		r.Close()
	}
}
