package llm

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/internal/llm/llmtest"
	"semvote/internal/usage"
)

func open(t *testing.T, e Endpoint) *Client {
	t.Helper()
	c, err := Open(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	c.backoff = time.Microsecond
	return c
}

// script starts a stand-in that gives the answers in turn, and the last one
// from then on. It counts the calls.
func script(t *testing.T, answers ...llmtest.Answer) (*llmtest.Server, *atomic.Int32) {
	var calls atomic.Int32
	s := llmtest.New(t, func(llmtest.Call) llmtest.Answer {
		return answers[min(int(calls.Add(1)), len(answers))-1]
	})
	s.Setenv(t)
	return s, &calls
}

func eachProvider(t *testing.T, test func(*testing.T, Endpoint)) {
	for _, provider := range []string{Gemini, OpenAI} {
		t.Run(provider, func(t *testing.T) { test(t, Endpoint{Model: "m", Provider: provider}) })
	}
}

func TestRequestAndReplyCrossTheWire(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		calls := make(chan llmtest.Call, 1)
		llmtest.New(t, func(c llmtest.Call) llmtest.Answer {
			calls <- c
			return llmtest.Answer{Text: "déjà", Thoughts: "let me think"}
		}).Setenv(t)
		reply, err := open(t, e).Generate(t.Context(), Request{
			Prompt: "say it", Thinking: "high", Temperature: new(0.5), MaxTokens: 99, Seed: 7, Schema: json.RawMessage(`{"type":"object"}`),
		})
		if err != nil {
			t.Fatal(err)
		}
		wantCall := llmtest.Call{
			Model: "m", Prompt: "say it", Thinking: "high", Temperature: 0.5, MaxTokens: 99, Seed: 7, Schema: `{"type":"object"}`, Key: llmtest.Key,
		}
		if diff := cmp.Diff(wantCall, <-calls); diff != "" {
			t.Error(diff)
		}
		reply.Finish = strings.ToLower(reply.Finish)
		want := Reply{Text: "déjà", Thoughts: "let me think", Finish: "stop", ModelVersion: "m-001", InputTokens: 2, OutputTokens: 5}
		if diff := cmp.Diff(want, reply); diff != "" {
			t.Error(diff)
		}
	})
}

func TestRefusalIsAReplyAndIsNotRetried(t *testing.T) {
	for _, tt := range []struct {
		provider string
		answer   llmtest.Answer
		want     string
	}{
		{Gemini, llmtest.Answer{Blocked: true}, Blocked},
		{Gemini, llmtest.Answer{Finish: "RECITATION"}, Blocked},
		{Gemini, llmtest.Answer{Text: "def", Finish: "A_NEW_FILTER"}, Blocked},
		{Gemini, llmtest.Answer{Thoughts: "hm", Finish: "MAX_TOKENS"}, Truncated},
		{Gemini, llmtest.Answer{Text: "def", Finish: "CONTINUATION"}, Truncated},
		{Gemini, llmtest.Answer{Text: " \n", Thoughts: "hm"}, Empty},
		{OpenAI, llmtest.Answer{Blocked: true}, Blocked},
		{OpenAI, llmtest.Answer{Text: "def", Finish: "length"}, Truncated},
		{OpenAI, llmtest.Answer{}, Empty},
	} {
		_, calls := script(t, tt.answer)
		reply, err := open(t, Endpoint{Model: "m", Provider: tt.provider}).Generate(t.Context(), Request{Prompt: "p"})
		if err != nil || reply.Refusal != tt.want || calls.Load() != 1 {
			t.Errorf("%s %+v: refusal %q, error %v after %d calls; want %q after one", tt.provider, tt.answer, reply.Refusal, err, calls.Load(), tt.want)
		}
	}
}

func TestFaultsAreRetried(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		script(t,
			llmtest.Answer{Status: 503}, llmtest.Answer{Text: "cut off", Cut: true}, llmtest.Answer{Hang: true},
			llmtest.Answer{Status: 429}, llmtest.Answer{Status: 500, Cut: true}, llmtest.Answer{Text: "whole"})
		e.Timeout = 300 * time.Millisecond
		if reply, err := open(t, e).Generate(t.Context(), Request{Prompt: "p"}); err != nil || reply.Text != "whole" {
			t.Errorf("got %q, %v", reply.Text, err)
		}
	})
}

func TestLastingFaultIsAnError(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		_, calls := script(t, llmtest.Answer{Status: 500, Text: "on fire"})
		_, err := open(t, e).Generate(t.Context(), Request{Prompt: "p"})
		if err == nil || usage.Is(err) || !strings.Contains(err.Error(), "on fire") || calls.Load() != maxFailures {
			t.Errorf("got %v after %d calls", err, calls.Load())
		}
	})
}

func TestSuccessWithoutAReplyIsNoCandidate(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		for _, body := range []string{"", "{}", "<html>Sign in</html>", `{"error":{"message":"upstream"}}`} {
			s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				io.WriteString(w, body)
			}))
			defer s.Close()
			e.BaseURL = s.URL
			if reply, err := open(t, e).Generate(t.Context(), Request{Prompt: "p"}); err == nil {
				t.Errorf("%q became the reply %+v", body, reply)
			}
		}
	})
}

func TestServersDelayIsHonoured(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		const delay = 150 * time.Millisecond
		script(t, llmtest.Answer{Status: 429, RetryAfter: delay}, llmtest.Answer{Text: "ok"})
		start := time.Now()
		if _, err := open(t, e).Generate(t.Context(), Request{Prompt: "p"}); err != nil || time.Since(start) < delay {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestSpentQuotaStopsFurtherRequests(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		for _, answer := range []llmtest.Answer{{Daily: true, RetryAfter: time.Second}, {Status: 429, RetryAfter: time.Hour}} {
			_, calls := script(t, answer)
			c := open(t, e)
			for range 2 {
				if _, err := c.Generate(t.Context(), Request{Prompt: "p"}); !errors.As(err, new(*QuotaError)) || calls.Load() != 1 {
					t.Errorf("%+v: got %v after %d calls", answer, err, calls.Load())
				}
			}
		}
	})
}

func TestDailyQuotaEndsAtPacificMidnight(t *testing.T) {
	for now, want := range map[string]string{
		"2026-01-10T07:59:00Z": "2026-01-10T08:00:00Z",
		"2026-01-10T08:01:00Z": "2026-01-11T08:00:00Z",
		"2026-03-08T09:00:00Z": "2026-03-09T07:00:00Z", // a day of 23 hours
	} {
		at, _ := time.Parse(time.RFC3339, now)
		if until, _ := (&statusError{daily: true}).quotaEnd(at); until.UTC().Format(time.RFC3339) != want {
			t.Errorf("at %s: got %s, want %s", now, until.UTC(), want)
		}
	}
}

func TestReplyInFlightOutlivesAnInterrupt(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		llmtest.New(t, func(llmtest.Call) llmtest.Answer {
			interrupt()
			time.Sleep(20 * time.Millisecond)
			return llmtest.Answer{Text: "paid for"}
		}).Setenv(t)
		e.Linger = time.Minute
		c := open(t, e)
		if reply, err := c.Generate(ctx, Request{Prompt: "p"}); err != nil || reply.Text != "paid for" {
			t.Errorf("got %q, %v", reply.Text, err)
		}
		if _, err := c.Generate(ctx, Request{Prompt: "p"}); !errors.Is(err, context.Canceled) {
			t.Errorf("a request after the interrupt: got %v", err)
		}
	})
}

func TestBatchIsCreatedOnceThoughItsIDIsLost(t *testing.T) {
	s, calls := script(t, llmtest.Answer{Text: "one"}, llmtest.Answer{Status: 500, Text: "oops"})
	s.CutBatches(1)
	s.HoldBatches(true)
	c := open(t, Endpoint{Model: "gemini-x"})
	id, err := c.Submit(t.Context(), "label", []BatchRequest{{"a", Request{Prompt: "p"}}, {"b", Request{Prompt: "q"}}})
	if err != nil || calls.Load() != 2 {
		t.Fatalf("got %v after %d calls", err, calls.Load())
	}
	if batch, err := c.Poll(t.Context(), id); err != nil || batch.Done {
		t.Errorf("a running batch: got %+v, %v", batch, err)
	}
	s.HoldBatches(false)
	batch, err := c.Poll(t.Context(), id)
	if err != nil || !batch.Done || len(batch.Replies) != 1 || batch.Replies["a"].Text != "one" || !strings.Contains(batch.Trouble, "oops") {
		t.Errorf("got %+v, %v", batch, err)
	}
	if _, err := c.Find(t.Context(), "another"); !errors.Is(err, ErrNoBatch) {
		t.Errorf("Find: got %v", err)
	}
	if _, err := c.Poll(t.Context(), "batches/9"); !errors.Is(err, ErrNoBatch) {
		t.Errorf("Poll: got %v", err)
	}
}
