package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"semvote/internal/llm/llmtest"
	"semvote/internal/patch"
	"semvote/internal/testenv"
)

func TestPatchCommands(t *testing.T) {
	testenv.Program(t, "g++")
	testenv.Program(t, "git")
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	read := func(name string) string {
		data, err := os.ReadFile(in(name))
		if err != nil {
			t.Error(err)
		}
		return string(data)
	}
	run := func(want int, args ...string) string {
		t.Helper()
		var stdout, stderr strings.Builder
		if status := semvote(t.Context(), append([]string{"patch"}, args...), &stdout, &stderr); status != want {
			t.Fatalf("%q: exit %d, want %d\n%s%s", args, status, want, &stdout, &stderr)
		}
		return stdout.String()
	}
	manifest, mask := in("q/task.json"), "q/patches/power_of_two_mask.diff"
	run(0, "init", in("q"))
	run(exitUsage, "init", in("q"))
	run(exitUsage, "grade", manifest, in("absent.diff"))
	run(exitUsage, "solve", manifest)
	run(exitUsage, "nonsense")

	var requests atomic.Int32
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Answer {
		for line := range strings.Lines(read("q/oracles/hidden.cpp")) {
			if line = strings.TrimSpace(line); len(line) > 30 && strings.Contains(call.Prompt, line) {
				t.Errorf("a request contains the hidden line %q", line)
			}
		}
		if requests.Add(1) == 1 {
			return llmtest.Answer{Text: read(mask)}
		}
		return llmtest.Answer{Text: read("q/patches/modulo.diff")}
	})
	var solution patch.Solution
	text := run(0, "solve", manifest, "--model", "stand-in", "--base-url", server.URL+"/v1", "--out", in("solved"), "--json")
	if err := json.Unmarshal([]byte(text), &solution); err != nil || len(solution.Attempts) != 2 ||
		solution.Attempts[0].Label != "OVERFIT" || solution.Diff != read("solved/fix.diff") {
		t.Fatalf("solve printed %s (%v)", text, err)
	}

	text = run(exitFault, "grade", manifest, in("solved/fix.diff"), in(mask), "--out", in("graded"))
	if !strings.HasPrefix(text, "PASS ") || !strings.Contains(text, "\nOVERFIT ") || strings.Count(text, "\n") != 2 {
		t.Errorf("grade printed %s", text)
	}
	if !strings.HasPrefix(read("graded/tables/patches.arrow"), "ARROW1") {
		t.Error("grade wrote no Arrow file")
	}
}
