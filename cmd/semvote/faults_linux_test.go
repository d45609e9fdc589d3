package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/internal/testenv"
	"semvote/results"
)

// A site is the folders of a run in a process of its own.
type site struct {
	*testing.T
	out, cache, temp, token string
}

func newSite(t *testing.T) site {
	return site{t, filepath.Join(t.TempDir(), "run"), t.TempDir(), t.TempDir(), "secret"}
}

type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

// start starts the run.
func (s site) start(flags ...string) *process {
	return s.command(append([]string{"run", "--dataset", "starter", "--samples", "starter", "--tasks", "0,1,2,3,4,5,6,7", "--out", s.out}, flags...)...)
}

func (s site) command(args ...string) *process {
	self, err := os.Executable()
	if err != nil {
		s.Fatal(err)
	}
	p := &process{Cmd: exec.CommandContext(s.Context(), self, args...)}
	p.Args[0], p.Stderr = "semvote", &p.stderr
	p.Env = append(os.Environ(), "SEMVOTE_CACHE="+s.cache, "TMPDIR="+s.temp, "SEMVOTE_TOKEN="+s.token)
	if err := p.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { p.Wait() })
	return p
}

func (p *process) status() int {
	p.Wait()
	return p.ProcessState.ExitCode()
}

// children lists the processes that pid started.
func children(pid int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	return pids
}

// awaitWork waits until the run has stored a unit.
func (s site) awaitWork() {
	for range 60_000 {
		if stored, _ := os.ReadDir(filepath.Join(s.out, "work")); len(stored) > 0 {
			return
		}
		time.Sleep(time.Millisecond)
	}
	s.Fatal("the run stored nothing")
}

// tables returns the size and checksum of each table, having checked them.
func (s site) tables() map[string]results.File {
	s.Helper()
	run, err := results.Open(s.out)
	if err != nil {
		s.Fatal(err)
	}
	defer run.Close()
	if err := run.Verify(); err != nil {
		s.Fatal(err)
	}
	return run.Manifest.Tables
}

// finish runs the command to its end.
func (s site) finish(flags ...string) map[string]results.File {
	s.Helper()
	if p := s.start(flags...); p.status() != 0 {
		s.Fatalf("%s: %s", p.ProcessState, &p.stderr)
	}
	return s.tables()
}

func TestBrokenRunsEndInTheSameTables(t *testing.T) {
	began := time.Now()
	want := newSite(t).finish("--jobs", "2")
	whole := time.Since(began)
	same := func(s site, got map[string]results.File) {
		s.Helper()
		if diff := cmp.Diff(want, got); diff != "" {
			s.Errorf("the tables differ from an undisturbed run's:\n%s", diff)
		}
	}
	fault := func(name string, f func(site)) {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			f(s)
			same(s, s.finish())
		})
	}

	fault("one job", func(s site) { s.finish("--jobs", "1") })

	t.Run("kill -9", func(t *testing.T) {
		random, s := rand.New(rand.NewPCG(1, 2)), newSite(t)
		for kills := 0; kills < 50; {
			p := s.start()
			timer := time.AfterFunc(time.Duration(random.Int64N(int64(whole)*2/3)), func() { p.Process.Kill() })
			status := p.status()
			timer.Stop()
			if status > 0 {
				t.Fatalf("status %d: %s", status, &p.stderr)
			} else if status < 0 {
				kills++
			}
			// Whatever has a manifest must be whole.
			if _, err := results.ReadManifest(s.out); err == nil || status == 0 {
				same(s, s.tables())
				s = newSite(t)
			}
		}
		same(s, s.finish())
	})

	fault("Ctrl-C", func(s site) {
		p := s.start("--jobs", "1")
		s.awaitWork()
		p.Process.Signal(os.Interrupt)
		if status := p.status(); status != exitInterrupted && status != 0 {
			s.Errorf("status %d: %s", status, &p.stderr)
		}
		if left, _ := os.ReadDir(s.temp); len(left) > 0 {
			s.Errorf("left behind: %v", left)
		}
	})

	fault("killed workers", func(s site) {
		p, killed := s.start("--jobs", "1"), 0
		for tries := 0; killed < 2 && tries < 60_000; tries++ {
			time.Sleep(time.Millisecond)
			for _, worker := range children(p.Process.Pid) {
				line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", worker))
				if forks := children(worker); len(forks) > 0 && bytes.Contains(line, []byte("\x00-S\x00")) {
					syscall.Kill([]int{worker, forks[0]}[killed], syscall.SIGKILL)
					killed++
					break
				}
			}
		}
		if status := p.status(); status != 0 || killed != 2 {
			s.Errorf("status %d after %d kills: %s", status, killed, &p.stderr)
		}
	})

	fault("damaged files", func(s site) {
		s.finish()
		random := rand.New(rand.NewPCG(3, 4))
		for _, dir := range []string{s.cache, filepath.Join(s.out, "work"), filepath.Join(s.out, "tables")} {
			filepath.WalkDir(dir, func(path string, e fs.DirEntry, _ error) error {
				if data, _ := os.ReadFile(path); len(data) > 0 {
					at := random.IntN(len(data))
					data[at] ^= 0x10
					os.WriteFile(path, data[:[]int{at, len(data)}[random.IntN(2)]], 0o666)
				}
				return nil
			})
		}
	})

	fault("two runs on one folder", func(s site) {
		first := s.start("--jobs", "1")
		s.awaitWork()
		first.Process.Signal(syscall.SIGSTOP)
		_, unfinished := results.ReadManifest(s.out)
		second := s.start()
		if status := second.status(); unfinished != nil && (status != exitFault || !strings.Contains(second.stderr.String(), "another run is writing")) {
			s.Errorf("status %d: %s", status, &second.stderr)
		}
		first.Process.Signal(syscall.SIGCONT)
		if status := first.status(); status != 0 {
			s.Errorf("status %d: %s", status, &first.stderr)
		}
	})

	fault("two runs on one cache", func(s site) {
		other := newSite(s.T)
		other.cache = s.cache
		p := s.start()
		same(other, other.finish())
		if status := p.status(); status != 0 {
			s.Errorf("status %d: %s", status, &p.stderr)
		}
	})

	// The disk fills while results are saved, and then while tables are written.
	for _, size := range []string{"24k", "140k"} {
		t.Run("full disk at "+size, func(t *testing.T) {
			s, disk := newSite(t), t.TempDir()
			if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size="+size); err != nil {
				testenv.Missing(t, "the right to mount a small disk")
			}
			defer syscall.Unmount(disk, syscall.MNT_DETACH)
			s.out, s.cache = filepath.Join(disk, "run"), filepath.Join(disk, "cache")
			if p := s.start(); p.status() != exitFault || !strings.Contains(p.stderr.String(), "no space left") {
				t.Errorf("%s: %s", p.ProcessState, &p.stderr)
			}
			if err := syscall.Mount("tmpfs", disk, "tmpfs", syscall.MS_REMOUNT, "size=64m"); err != nil {
				t.Fatal(err)
			}
			same(s, s.finish())
		})
	}
}
