package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
)

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model       string
		Messages    []struct{ Content string }
		Temperature float64
		Seed        int
		Effort      string `json:"reasoning_effort"`
		MaxTokens   int    `json:"max_tokens"`
		Format      struct {
			JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if !read(w, r, &req) {
		return
	}
	call := Call{
		Model: req.Model, Thinking: req.Effort, Temperature: req.Temperature, MaxTokens: req.MaxTokens,
		Seed: req.Seed, Schema: string(req.Format.JSONSchema.Schema), Key: keyOf(r),
	}
	for _, m := range req.Messages {
		call.Prompt += m.Content
	}
	a := s.answer(call)
	if a.Daily {
		a.Status = http.StatusTooManyRequests
		send(w, r, a, object{"error": object{"message": "no credit", "type": "insufficient_quota"}})
		return
	}
	if a.Status != 0 {
		if a.RetryAfter > 0 {
			w.Header().Set("Retry-After", fmt.Sprint(a.RetryAfter.Seconds()))
		}
		send(w, r, a, object{"error": object{"message": a.Text}})
		return
	}
	if a.Blocked {
		a.Finish = "content_filter"
	}
	send(w, r, a, object{
		"model": call.Model + "-001",
		"choices": []object{{
			"finish_reason": cmp.Or(a.Finish, "stop"),
			"message":       object{"role": "assistant", "content": a.Text, "reasoning_content": a.Thoughts},
		}},
		"usage": object{"prompt_tokens": Tokens(call.Prompt), "completion_tokens": Tokens(a.Text) + Tokens(a.Thoughts)},
	})
}
