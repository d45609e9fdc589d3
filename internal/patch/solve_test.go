package patch

import (
	"strings"
	"sync"
	"testing"

	"semvote/internal/label"
	"semvote/internal/llm"
	"semvote/internal/llm/llmtest"
	"semvote/internal/usage"
)

// scripted returns a solver whose model, on loopback, gives the replies in turn.
func scripted(t *testing.T, replies ...string) (s Solver, prompts func() []string) {
	var mu sync.Mutex
	var seen []string
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Answer {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, call.Prompt)
		return llmtest.Answer{Text: "Here it is:\n```diff\n" + replies[min(len(seen), len(replies))-1] + "```\nDone."}
	})
	model, err := llm.Open(t.Context(), llm.FromFlags("stand-in", server.URL+"/v1"))
	if err != nil {
		t.Fatal(err)
	}
	return Solver{Model: model, Attempts: 5, Tokens: 100000, Graded: func(Attempt) error { return nil }}, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

func labels(s Solution) (all string) {
	for _, a := range s.Attempts {
		all += string(a.Label) + " "
	}
	return strings.TrimSpace(all)
}

func TestSolve(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(nil)))
	right, overfit := body("", "return 2 * n;"), body("", "return n * n;")

	t.Run("tells the model nothing hidden", func(t *testing.T) {
		s, prompts := scripted(t,
			overfit, // the failed assertion quotes the oracle
			rewrite(files{"include/twice.h": "int twice(int n);\nint\n", "src/twice.cpp": "int twice(int n) { return n; }\n"}), // so do the hidden build's errors
			body("#include <stdio.h>", `puts("seen by the visible test"); fflush(stdout); return n;`),
			right)
		s.Replies = t.TempDir()
		solution, err := s.Solve(t.Context(), g)
		if got := labels(solution); err != nil || got != "OVERFIT FAIL_BOTH FAIL_BOTH PASS" {
			t.Fatalf("got %s, %v", got, err)
		}
		for _, a := range solution.Attempts[:2] {
			if !strings.Contains(a.Hidden.Output, "CANARY") {
				t.Errorf("%s had no secret to leak: %+v", a.Patch, a.Hidden)
			}
		}
		all := strings.Join(prompts(), "\n")
		for _, secret := range []string{"CANARY", "twice(3)", "n + n", "oracles", "hidden.cpp", "model.h"} {
			if strings.Contains(all, secret) {
				t.Errorf("a request contains %q", secret)
			}
		}
		for _, told := range []string{"twice does not double", "int twice(int n);", "twice(2) == 4", "OVERFIT", "odd numbers", "seen by the visible test"} {
			if !strings.Contains(prompts()[3], told) {
				t.Errorf("the last request lacks %q", told)
			}
		}
		if r, err := g.Grade(t.Context(), Diff{"fix", solution.Diff}); r.Label != label.Pass {
			t.Errorf("the diff for review is %s, %v", r.Label, err)
		}
		if again, err := s.Solve(t.Context(), g); err != nil || again.Diff != solution.Diff || len(prompts()) != 4 {
			t.Errorf("repeating made %d requests in all, %v", len(prompts()), err)
		}
	})

	for _, c := range []struct {
		name, reply, labels, stopped string
		attempts                     int
		tokens                       int64
	}{
		{"a weak oracle stops it", body("", "return n + 3;"), "FAIL_VISIBLE", "needs repair", 5, 100000},
		{"attempts run out", overfit, "OVERFIT OVERFIT", "--attempts", 2, 100000},
		{"tokens run out", overfit, "OVERFIT", "no room for attempt 2", 5, 600},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, prompts := scripted(t, c.reply)
			s.Attempts, s.Tokens = c.attempts, c.tokens
			solution, err := s.Solve(t.Context(), g)
			if err != nil || labels(solution) != c.labels || len(prompts()) != len(solution.Attempts) ||
				!strings.Contains(solution.Stopped, c.stopped) || solution.Diff != "" {
				t.Errorf("got %s, %q, %v", labels(solution), solution.Stopped, err)
			}
		})
	}
}

func TestSolveRefusesALeakyPrompt(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(files{"prompt.md": "Make `assert(twice(3)==CANARY_model(3))` hold."})))
	s, prompts := scripted(t, "")
	if _, err := s.Solve(t.Context(), g); !usage.Is(err) || !strings.Contains(err.Error(), "oracles/hidden.cpp:5") || len(prompts()) > 0 {
		t.Errorf("got %v after %d requests", err, len(prompts()))
	}
}
