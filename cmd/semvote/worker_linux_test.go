package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/internal/testenv"
)

func TestWorkersGiveALocalRunsTables(t *testing.T) {
	want := newSite(t).finish()
	// Each worker has a cache of its own, as on another machine.
	worker := func(s site, address string, flags ...string) *process {
		own := newSite(s.T)
		own.token = s.token
		return own.command(append([]string{"worker", "--jobs", "1", "--join", "nats://" + address}, flags...)...)
	}
	scenario := func(name string, f func(s site, address string) *process) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			if run := f(s, testenv.FreeAddress(t)); run.status() != 0 {
				t.Fatalf("%s: %s", run.ProcessState, &run.stderr)
			}
			if diff := cmp.Diff(want, s.tables()); diff != "" {
				t.Error(diff)
			}
		})
	}

	scenario("two workers", func(s site, address string) *process {
		worker(s, address)
		worker(s, address)
		return s.start("--listen", address, "--jobs", "0")
	})
	scenario("the coordinator alone", func(s site, address string) *process {
		return s.start("--listen", address)
	})
	scenario("a worker killed, and one joining late", func(s site, address string) *process {
		first, run := worker(s, address), s.start("--listen", address, "--jobs", "0")
		s.awaitWork()
		first.Process.Kill()
		worker(s, address)
		return run
	})
	restarted := func(s site, address, flag string) *process {
		worker(s, address)
		run := s.start(flag, address, "--jobs", "0")
		s.awaitWork()
		run.Process.Kill()
		run.Wait()
		return s.start(flag, address, "--jobs", "0")
	}
	scenario("the coordinator killed", func(s site, address string) *process { return restarted(s, address, "--listen") })
	scenario("a separate server, and the coordinator killed", func(s site, address string) *process {
		startNATS(s, address)
		return restarted(s, address, "--queue")
	})

	scenario("wrong workers refused", func(s site, address string) *process {
		run, stranger := s.start("--listen", address, "--jobs", "0"), s
		stranger.token = "wrong"
		for reason, p := range map[string]*process{
			"refused the token":   worker(stranger, address),
			"and this worker has": worker(s, address, "--no-sandbox"),
		} {
			if status := p.status(); status != exitUsage || !strings.Contains(p.stderr.String(), reason) {
				s.Errorf("status %d: %s; want %q", status, &p.stderr, reason)
			}
		}
		if done, _ := os.ReadDir(filepath.Join(s.out, "work")); len(done) > 0 {
			s.Error("jobs were done with no proper worker")
		}
		worker(s, address)
		return run
	})
}

func startNATS(s site, address string) {
	host, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(s.Context(), testenv.Program(s, "nats-server"), "-js", "-sd", s.TempDir(), "-a", host, "-p", port, "--auth", s.token)
	if err := server.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { server.Wait() })
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	s.Fatal("nats-server does not listen")
}
