package patch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"semvote/internal/label"
	"semvote/internal/llm"
	"semvote/internal/usage"
)

// A Solver asks a model for patches until one passes.
type Solver struct {
	Model    llm.Model
	Thinking string
	Seed     int
	Attempts int
	Tokens   int64 // in and out, over all attempts

	// Replies, if set, is a folder that keeps each reply as it arrives, so that
	// repeating a run pays for none twice. Name tells the model from others there.
	Replies, Name string

	Graded func(Attempt) error
}

// An Attempt is a reply and its grade.
type Attempt struct {
	Result
	Tokens int64 `json:"tokens"`
}

// A Solution is how the attempts went.
type Solution struct {
	Attempts []Attempt `json:"attempts"`
	Diff     string    `json:"diff,omitempty"`    // the patch that passed
	Stopped  string    `json:"stopped,omitempty"` // or why there is none
}

const (
	minReplyTokens = 256   // no diff fits in fewer
	maxReplyTokens = 32768 // servers refuse a cap above their model's own
)

// Prompt returns what the model is first asked. It refuses to give away the oracle.
func (g *Grader) Prompt() (string, error) {
	task := g.tools.task
	symptom, err := g.tree.symptom()
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(symptom) == "" {
		return "", usage.Errorf(`%s: "prompt" must name a file that describes the symptom`, task.Manifest)
	}
	leaks, err := g.tree.leaks()
	if len(leaks) > 0 {
		return "", usage.Errorf("%s: %s", task.Manifest, leaks[0])
	}
	return g.tree.prompt(symptom), err
}

// Solve returns the attempts made so far even with an error.
func (s Solver) Solve(ctx context.Context, g *Grader) (Solution, error) {
	solution := Solution{Attempts: []Attempt{}}
	prompt, err := g.Prompt()
	if err != nil {
		return solution, err
	}
	// Spend nothing on a task that cannot be built, or that shows no bug.
	if unpatched, err := g.gradeChange(ctx, change{}); err != nil {
		return solution, err
	} else if unpatched.Visible.Passed {
		return solution, usage.Errorf("%s: %s", g.tools.task.Manifest, noSymptom)
	}
	left := s.Tokens
	history := sha256.New()
	fmt.Fprintf(history, "%q %q %d %q", s.Name, s.Thinking, s.Seed, prompt)
	for n := 1; n <= s.Attempts; n++ {
		room := left - estimateTokens(prompt)
		if room < minReplyTokens {
			solution.Stopped = fmt.Sprintf("the budget of %d tokens leaves no room for attempt %d; raise --max-tokens", s.Tokens, n)
			return solution, nil
		}
		reply, err := s.ask(ctx, fmt.Sprintf("%x", history.Sum(nil)[:8]), n, prompt, int(min(room, maxReplyTokens)))
		if err != nil {
			return solution, err
		}
		r, err := g.Grade(ctx, Diff{fmt.Sprintf("attempt %d", n), reply.Text})
		if err != nil {
			return solution, err
		}
		if reply.Refusal != "" && r.Visible.Reason == NotApplied {
			r.Visible.Detail = "the reply was " + reply.Refusal
			r.Hidden = r.Visible
		}
		// Some servers count no tokens.
		attempt := Attempt{r, cmp.Or(reply.InputTokens+reply.OutputTokens, estimateTokens(prompt+reply.Text))}
		left -= attempt.Tokens
		solution.Attempts = append(solution.Attempts, attempt)
		if err := s.Graded(attempt); err != nil {
			return solution, err
		}
		switch r.Label {
		case label.Pass:
			solution.Diff = g.tree.unified(r.change)
			return solution, nil
		case label.FailVisible:
			solution.Stopped = "the oracle needs repair: it passes a patch that the visible tests fail"
			return solution, nil
		}
		hint := ""
		if hints := g.tools.task.Hints; n <= len(hints) {
			hint = hints[n-1]
		}
		prompt += feedback(n, reply.Text, r.Label, r.Visible, hint)
		fmt.Fprintf(history, "%q %q %q", reply.Text, r.Label, hint)
	}
	solution.Stopped = fmt.Sprintf("no patch passed, and --attempts is %d", s.Attempts)
	return solution, nil
}

// An exchange is a saved reply.
type exchange struct {
	Prompt    string    `json:"prompt"`
	MaxTokens int       `json:"max_tokens"`
	Reply     llm.Reply `json:"reply"`
}

// ask returns the reply for attempt n. A saved one is found by the key, and not
// by the feedback, whose addresses and process ids differ from run to run.
func (s Solver) ask(ctx context.Context, key string, n int, prompt string, maxTokens int) (llm.Reply, error) {
	request := llm.Request{Prompt: prompt, Thinking: s.Thinking, Seed: s.Seed + n, MaxTokens: maxTokens}
	if s.Replies == "" {
		return s.Model.Generate(ctx, request)
	}
	file := filepath.Join(s.Replies, fmt.Sprintf("%s-%d.json", key, n))
	var saved exchange
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &saved) == nil &&
		(saved.Reply.Refusal != llm.Truncated || saved.MaxTokens >= maxTokens) {
		return saved.Reply, nil
	}
	if err := os.MkdirAll(s.Replies, 0o777); err != nil {
		return llm.Reply{}, err
	}
	reply, err := s.Model.Generate(ctx, request)
	if err != nil {
		return reply, err
	}
	data, err := json.MarshalIndent(exchange{prompt, maxTokens, reply}, "", "  ")
	if err != nil {
		return reply, err
	}
	return reply, renameio.WriteFile(file, data, 0o666)
}

// estimateTokens errs high for code.
func estimateTokens(text string) int64 { return int64(len(text)/3 + 1) }
