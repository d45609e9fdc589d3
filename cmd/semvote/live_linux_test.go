package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/datasets"
	"semvote/internal/llm/llmtest"
	"semvote/internal/testenv"
	"semvote/results"
)

var fullStudy = flag.String("full-study", "",
	"have TestStudySurvivesFaults request all 243,900 candidates, from the recorded pools, and execute those of the tasks that match this `regexp`")

// A studyProcess is one start of the command.
type studyProcess struct {
	*exec.Cmd
	output bytes.Buffer
	began  time.Time
}

func newStudyProcess(t *testing.T, server *llmtest.Server, args ...string) *studyProcess {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &studyProcess{Cmd: exec.CommandContext(t.Context(), self, args...), began: time.Now()}
	p.Args[0], p.Env = "semvote", append(os.Environ(), server.Env()...)
	p.Stdout, p.Stderr = &p.output, &p.output
	return p
}

// expect waits for the process, starting it if need be, and checks how it ends.
func (p *studyProcess) expect(t *testing.T, status int, says ...string) {
	t.Helper()
	wait := p.Wait
	if p.Process == nil {
		wait = p.Run
	}
	if err := wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	output := p.output.String()
	lacks := slices.ContainsFunc(says, func(s string) bool { return !strings.Contains(output, s) })
	if p.ProcessState.ExitCode() != status || lacks || strings.Contains(output, llmtest.Key) {
		t.Fatalf("%q: %v, want status %d, %q and no key in:\n%s", p.Args, p.ProcessState, status, says, output[max(0, len(output)-3000):])
	}
	used := p.ProcessState.SysUsage().(*syscall.Rusage)
	t.Logf("%v after %.1f s, %.1f s of CPU, %d MB at most", p.ProcessState,
		time.Since(p.began).Seconds(), (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds(), used.Maxrss>>10)
}

// storedReplies reads a run's replies as the manual describes them.
func storedReplies(t *testing.T, run string) map[replayed]int {
	stored := map[replayed]int{}
	paths, _ := filepath.Glob(filepath.Join(run, "replies", "*", "*.jsonl"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var r replayed
			if json.Unmarshal(line, &r) == nil {
				stored[r]++
			}
		}
	}
	return stored
}

func manifestOf(t *testing.T, run string) results.Manifest {
	m, err := results.ReadManifest(run)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A storm is a replay that fails now and then, and kills its client once.
type storm struct {
	*replay
	every, hangEvery, killAt int

	mu      sync.Mutex
	calls   int
	faults  map[string]int
	victim  *os.Process
	saved   map[replayed]int // when the client was killed
	rebuys  int
	answers int
}

func (s *storm) answer(c llmtest.Call) llmtest.Answer {
	which, a := s.reply(c)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	s.rebuys += s.saved[which]
	fault := ""
	switch {
	case s.calls == s.killAt:
		s.victim.Kill()
		fault = "kill"
	case s.calls%s.hangEvery == 0:
		fault, a.Hang = "hang", true
	case s.calls%s.every == 1:
		fault, a = "429", llmtest.Answer{Status: 429, RetryAfter: 10 * time.Millisecond}
	case s.calls%s.every == 11:
		fault, a = "5xx", llmtest.Answer{Status: 500 + s.calls%5}
	case s.calls%s.every == 21:
		fault, a.Cut = "cut", true
	default:
		s.answers++
		return a
	}
	s.faults[fault]++
	return a
}

func TestStudySurvivesFaults(t *testing.T) {
	dir := t.TempDir()
	s := &storm{every: 47, hangEvery: 70, killAt: 100, faults: map[string]int{}}
	args, requests, patience := []string{"run", filepath.Join(dir, "study", "study.toml"), "--timeout", "0"}, 243_900+9756, "60s"
	if *fullStudy != "" {
		t.Setenv("SEMVOTE_DATA", testenv.Data(t, "benchmarks"))
		s.replay, s.every, s.hangEvery, s.killAt = replayPools(t, regexp.MustCompile(*fullStudy)), 199, 5000, 120_001
	} else {
		t.Setenv("SEMVOTE_CACHE", t.TempDir())
		var sets string
		s.replay, sets = replayStarter(t)
		args, requests, patience = append(args, "--dataset", sets, "-n", "8"), 18*(8+2), "1s"
	}
	calm := llmtest.New(t, s.replay.answer)
	stormy := llmtest.New(t, s.answer)

	// The paper's study, but with less patience for a server that hangs.
	newStudyProcess(t, calm, "init", filepath.Dir(args[1])).expect(t, 0, args[1])
	study, err := os.ReadFile(args[1])
	if err == nil {
		err = os.WriteFile(args[1], bytes.ReplaceAll(study, []byte("[[models]]"), []byte("[[models]]\nrequest_timeout = '"+patience+"'")), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	undisturbed, disturbed := filepath.Join(dir, "undisturbed"), filepath.Join(dir, "disturbed")
	newStudyProcess(t, calm, append(args, "--out", undisturbed)...).expect(t, 0, "18 configurations")

	first := newStudyProcess(t, stormy, append(args, "--out", disturbed)...)
	s.mu.Lock()
	err = first.Start()
	s.victim = first.Process
	s.mu.Unlock()
	if err != nil {
		t.Fatal(err)
	}
	first.expect(t, -1)
	// A new server, so that no request of the dead process counts as the next one's.
	stormy.Close()
	s.saved = storedReplies(t, disturbed)
	newStudyProcess(t, llmtest.New(t, s.answer), append(args, "--out", disturbed)...).expect(t, 0)

	t.Logf("%d calls, %d answered; faults %v; %d replies saved before the kill, %d of them asked for again",
		s.calls, s.answers, s.faults, len(s.saved), s.rebuys)
	if len(s.faults) != 5 || len(s.saved) == 0 || s.rebuys > 0 {
		t.Error("want all five faults, some saved replies, and none asked for again")
	}
	stored := storedReplies(t, disturbed)
	for which, times := range stored {
		if times != 1 {
			t.Fatalf("%+v is stored %d times", which, times)
		}
	}
	if len(stored) != requests {
		t.Errorf("%d replies are stored, want %d", len(stored), requests)
	}
	want, got := manifestOf(t, undisturbed), manifestOf(t, disturbed)
	if diff := cmp.Diff(want.Tables, got.Tables); diff != "" || got.Partial || len(got.Models) != 18 {
		t.Errorf("partial: %v, models: %v; the tables' checksums differ:\n%s", got.Partial, got.Models, diff)
	}
	t.Logf("%d tables compared; notes: %q", len(got.Tables), got.Notes)
}

func TestStudyPausesAndGoesOn(t *testing.T) {
	t.Setenv("SEMVOTE_CACHE", t.TempDir())
	replay, sets := replayStarter(t)
	run := filepath.Join(t.TempDir(), "run")
	args := []string{"run", "--preset", "paper", "--dataset", sets, "-n", "2", "--thinking", "low", "--inputs", "sketch", "--timeout", "0", "--out", run}
	calm := llmtest.New(t, replay.answer)
	spent := llmtest.New(t, func(c llmtest.Call) llmtest.Answer {
		if strings.Contains(c.Model, "pro") {
			return llmtest.Answer{Daily: true}
		}
		return replay.answer(c)
	})

	newStudyProcess(t, calm, append(args, "--max-cost", "0.01")...).expect(t, exitPaused, "raise --max-cost")
	newStudyProcess(t, spent, args...).expect(t, exitPaused, "gemini-3.1-pro-preview is out of quota", "come back after")
	if m := manifestOf(t, run); !m.Partial || len(m.Models) != 4 {
		t.Errorf("after the quota: partial %v, models %v", m.Partial, m.Models)
	}
	newStudyProcess(t, calm, append(args, "--dry-run")...).expect(t, 0, "18 replies, of which 6 are still to buy")
	newStudyProcess(t, calm, append(args, "--batch")...).expect(t, 0)
	if m := manifestOf(t, run); m.Partial || len(m.Models) != 6 {
		t.Errorf("at the end: partial %v, models %v", m.Partial, m.Models)
	}
	err := fs.WalkDir(os.DirFS(run), ".", func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(filepath.Join(run, path)); bytes.Contains(data, []byte(llmtest.Key)) {
			t.Errorf("%s holds the key", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStudyCommandLines(t *testing.T) {
	server := llmtest.New(t, func(llmtest.Call) llmtest.Answer {
		t.Error("a request was sent")
		return llmtest.Answer{Status: 400}
	})
	paper := "run --preset paper --dataset " + datasets.Starter
	for line, says := range map[string]string{
		"run --out x":                       "name one thing to run",
		"run s.jsonl --out x":               "put --samples before it",
		"run --preset poster --dry-run":     "the only one is paper",
		"run --samples starter --dry-run":   "dry-run",
		paper:                               "--out",
		paper + " --dry-run -n 0":           "n is 0",
		paper + " --dry-run --max-cost -1":  "--max-cost",
		paper + " --dry-run --models flash": "gemini-3-flash-preview",
		paper + " --dry-run --thinking hi":  "high, low, medium",
		"init .":                            "not empty",
	} {
		newStudyProcess(t, server, strings.Fields(line)...).expect(t, exitUsage, says)
	}
}
