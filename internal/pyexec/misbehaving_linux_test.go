package pyexec

import (
	"bufio"
	_ "embed"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"semvote/internal/pyvalue"
	"semvote/internal/testenv"
)

//go:embed testdata/misbehaving.txtar
var misbehaving []byte

// witness reports all that a predecessor could have disturbed.
const witness = `
import math, os, random, sys
def f():
    return (os.getppid(), os.listdir(), os.get_blocking(6), os.umask(0), len(os.environ),
            sys.getrecursionlimit(), sorted([math.pi, random.random()]))
`

func TestMisbehavingPrograms(t *testing.T) {
	outside, temp := t.TempDir(), t.TempDir()
	canary := filepath.Join(outside, "canary")
	if err := os.WriteFile(canary, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	t.Setenv("CANARY_KEY", "secret")
	t.Setenv("TMPDIR", temp)
	args := pyvalue.NewTuple(pyvalue.NewStr(canary), pyvalue.NewInt(int64(listener.Addr().(*net.TCPAddr).Port)))

	t.Run("each", func(t *testing.T) {
		p := testPool(t)
		undisturbed := callOnce(t, p, witness, pyvalue.NewTuple(), time.Minute)
		if undisturbed.status != Returned || len(processesIn(temp)) == 0 {
			t.Fatalf("the witness gave %s; workers: %v", undisturbed.text, processesIn(temp))
		}
		for _, file := range txtar.Parse(misbehaving).Files {
			want, body, _ := strings.Cut(strings.TrimPrefix(string(file.Data), "# want "), "\n")
			if !strings.HasPrefix(body, "# at load") {
				body = "def f(canary, port):\n    " + strings.ReplaceAll(body, "\n", "\n    ")
			}
			limit := 5 * time.Second
			if want == "timeout" {
				limit = 50 * time.Millisecond
			}
			got := callOnce(t, p, "import os, sys, time\n"+body, args, limit)
			if !regexp.MustCompile("^(" + want + ")$").MatchString(got.text) {
				t.Errorf("%s: got %s, want %s", file.Name, got.text, want)
			}
			if next := callOnce(t, p, witness, pyvalue.NewTuple(), time.Minute); next != undisturbed {
				t.Errorf("after %s: the next program saw %s, not %s", file.Name, next.text, undisturbed.text)
			}
		}
	})

	if left := processesIn(temp); len(left) > 0 {
		t.Errorf("processes left: %v", left)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("files left: %v", left)
	}
	text, _ := os.ReadFile(canary)
	if files, _ := os.ReadDir(outside); string(text) != "secret" || len(files) != 1 {
		t.Errorf("the canary holds %q, among %v", text, files)
	}
	listener.SetDeadline(time.Now().Add(10 * time.Millisecond))
	if _, err := listener.Accept(); err == nil {
		t.Error("a program reached the listener")
	}
}

func TestMisbehavingProgramsOfAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("TestMisbehavingPrograms has run as an ordinary user")
	}
	const nobody = 65534
	// Root's own Python may be out of another user's reach. The oldest Landlock gets its turn here too.
	env := []string{"SEMVOTE_PYTHON=" + testenv.Program(t, "/usr/bin/python3"), "SEMVOTE_LANDLOCK_ABI=1"}
	cmd := exec.Command("/proc/self/exe", "-test.v", "-test.run=^TestMisbehavingPrograms$")
	cmd.Dir, cmd.Env = "/", env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestMisbehavingPrograms ") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestNoProgramOutlivesAKilledHarness(t *testing.T) {
	if os.Getenv("BE_THE_HARNESS") != "" {
		p := testPool(t)
		args := pyvalue.Marshal(pyvalue.NewTuple())
		const stubborn = "import ctypes, time\ndef f(): ctypes.CDLL(None).prctl(1, 0)"
		calls := []Call{{Args: args, Limit: time.Minute}, {Statement: "time.sleep(30)", Limit: time.Minute}}
		p.Run(t.Context(), Request{Program: parseOne(t, p, stubborn), Entry: "f", Calls: calls, LoadLimit: time.Minute},
			func(int, Result) bool { fmt.Println("running"); return true })
		return
	}
	temp := t.TempDir()
	cmd := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "BE_THE_HARNESS=1", "TMPDIR="+temp)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	before := processesIn(temp)
	cmd.Process.Kill()
	cmd.Wait()
	if line != "running\n" || len(before) != 2 {
		t.Fatalf("the harness said %q, with processes %v", line, before)
	}
	for deadline := time.Now().Add(10 * time.Second); len(processesIn(temp)) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("processes left: %v", processesIn(temp))
		}
	}
}

type outcome struct {
	status Status
	text   string
}

func callOnce(t *testing.T, p *Pool, text string, args pyvalue.Value, limit time.Duration) (got outcome) {
	t.Helper()
	req := Request{Program: parseOne(t, p, text), Entry: "f", Calls: []Call{{Args: pyvalue.Marshal(args), Limit: limit}}, LoadLimit: 5 * time.Second}
	if strings.Contains(text, "# at load") {
		req.LoadLimit = limit
	}
	if err := p.Run(t.Context(), req, func(_ int, r Result) bool { got = outcome{r.Status, r.String()}; return true }); err != nil {
		t.Fatalf("%v, on\n%s", err, text)
	}
	return got
}

// processesIn lists the processes whose working folder is under dir.
func processesIn(dir string) (found []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, dir) {
			found = append(found, filepath.Dir(link))
		}
	}
	return found
}
