// Package llm asks language models for text: Gemini, by API key or on Vertex,
// and any server that speaks OpenAI's chat protocol.
//
// What a model did is a [Reply], even where it refused. What the service or
// the network did is retried and, if it lasts, an error.
package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// A Model answers prompts. It is safe for concurrent use.
type Model interface {
	Generate(ctx context.Context, req Request) (Reply, error)
}

// A Request asks for one reply. A field left zero takes the server's default.
type Request struct {
	Prompt      string
	Thinking    string // Gemini's thinking level, or OpenAI's reasoning effort
	Temperature *float64
	MaxTokens   int             // thinking included
	Seed        int             // give each sample of one prompt its own
	Schema      json.RawMessage // a JSON Schema for the reply
}

// A Reply is a model's answer, with what it took.
type Reply struct {
	Text         string `json:"text"`
	Thoughts     string `json:"thoughts,omitempty"` // where the server sends them apart from Text
	Finish       string `json:"finish"`             // the server's own word for why it stopped
	Refusal      string `json:"refusal,omitempty"`  // Blocked, Empty or Truncated
	ModelVersion string `json:"model_version"`
	InputTokens  int64  `json:"input_tokens"`
	OutputTokens int64  `json:"output_tokens"` // thinking included
}

// The reasons why a reply holds no answer.
const (
	Blocked   = "blocked"
	Empty     = "empty"
	Truncated = "truncated"
)

// judged returns r with its Refusal set.
func (r Reply) judged(blocked, truncated bool) Reply {
	switch {
	case blocked:
		r.Refusal = Blocked
	case truncated:
		r.Refusal = Truncated
	case strings.TrimSpace(r.Text) == "":
		r.Refusal = Empty
	}
	return r
}

// A QuotaError says that a model takes no more requests for now, and that the
// wait is too long to sit out.
type QuotaError struct {
	Model string
	Until time.Time // zero where the server gave no time
	Cause string
}

func (e *QuotaError) Error() string {
	if e.Until.IsZero() {
		return fmt.Sprintf("%s is out of quota (%s)", e.Model, e.Cause)
	}
	return fmt.Sprintf("%s is out of quota (%s); come back after %s",
		e.Model, e.Cause, e.Until.Local().Format("2006-01-02 15:04 MST"))
}
