package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

type geminiRequest struct {
	Contents         []struct{ Parts []struct{ Text string } }
	GenerationConfig struct {
		Temperature        float64
		MaxOutputTokens    int
		Seed               int
		ResponseJSONSchema json.RawMessage
		ThinkingConfig     struct{ ThinkingLevel string }
	}
}

func (req geminiRequest) call(model, key string) Call {
	c := req.GenerationConfig
	call := Call{
		Model: model, Thinking: strings.ToLower(c.ThinkingConfig.ThinkingLevel), Temperature: c.Temperature,
		MaxTokens: c.MaxOutputTokens, Seed: c.Seed, Schema: string(c.ResponseJSONSchema), Key: key,
	}
	for _, content := range req.Contents {
		for _, part := range content.Parts {
			call.Prompt += part.Text
		}
	}
	return call
}

func (s *Server) gemini(w http.ResponseWriter, r *http.Request) {
	model, method, _ := strings.Cut(r.PathValue("call"), ":")
	if method == "batchGenerateContent" {
		s.createBatch(w, r, model)
		return
	}
	var req geminiRequest
	if !read(w, r, &req) {
		return
	}
	call := req.call(model, keyOf(r))
	a := s.answer(call)
	if a.Daily {
		a.Status = http.StatusTooManyRequests
	}
	if a.Status != 0 {
		send(w, r, a, object{"error": geminiError(a)})
		return
	}
	send(w, r, a, geminiResponse(call, a))
}

func geminiError(a Answer) object {
	details := []object{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": fmt.Sprint(a.RetryAfter.Seconds(), "s")}}
	if a.Status == http.StatusTooManyRequests {
		quota := "GenerateRequestsPerMinutePerProjectPerModel"
		if a.Daily {
			quota = "GenerateRequestsPerDayPerProjectPerModel"
		}
		details = append(details, object{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []object{{"quotaId": quota}}})
	}
	return object{"code": a.Status, "message": a.Text, "details": details}
}

func geminiResponse(call Call, a Answer) object {
	resp := object{
		"modelVersion": call.Model + "-001",
		"usageMetadata": object{
			"promptTokenCount": Tokens(call.Prompt), "candidatesTokenCount": Tokens(a.Text), "thoughtsTokenCount": Tokens(a.Thoughts),
		},
	}
	if a.Blocked {
		resp["promptFeedback"] = object{"blockReason": "PROHIBITED_CONTENT"}
		return resp
	}
	parts := []object{{"text": a.Text}}
	if a.Thoughts != "" {
		parts = []object{{"text": a.Thoughts, "thought": true}, parts[0]}
	}
	resp["candidates"] = []object{{"finishReason": cmp.Or(a.Finish, "STOP"), "content": object{"role": "model", "parts": parts}}}
	return resp
}

type batch struct {
	name, label string
	responses   []object
}

// HoldBatches keeps every batch running while hold is true. Otherwise a batch
// has succeeded by the time that it is first polled.
func (s *Server) HoldBatches(hold bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = hold
}

// CutBatches has the next n batches created, but their ids lost on the way back.
func (s *Server) CutBatches(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cuts = n
}

func (s *Server) createBatch(w http.ResponseWriter, r *http.Request, model string) {
	var req struct {
		Batch struct {
			DisplayName string
			InputConfig struct {
				Requests struct {
					Requests []struct {
						Request  geminiRequest
						Metadata object
					}
				}
			}
		}
	}
	if !read(w, r, &req) {
		return
	}
	b := &batch{label: req.Batch.DisplayName}
	for _, item := range req.Batch.InputConfig.Requests.Requests {
		call := item.Request.call(model, keyOf(r))
		call.Batched = true
		response := object{"metadata": item.Metadata}
		if a := s.answer(call); a.Status != 0 {
			response["error"] = object{"code": a.Status, "message": a.Text}
		} else {
			response["response"] = geminiResponse(call, a)
		}
		b.responses = append(b.responses, response)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	b.name = fmt.Sprint("batches/", len(s.batches))
	s.batches = append(s.batches, b)
	s.cuts--
	send(w, r, Answer{Cut: s.cuts >= 0}, b.operation(false))
}

func (b *batch) operation(done bool) object {
	metadata := object{"displayName": b.label, "state": "BATCH_STATE_RUNNING"}
	if done {
		metadata["state"] = "BATCH_STATE_SUCCEEDED"
		metadata["output"] = object{"inlinedResponses": object{"inlinedResponses": b.responses}}
	}
	return object{"name": b.name, "metadata": metadata, "done": done}
}

func (s *Server) getBatch(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || i < 0 || i >= len(s.batches) {
		http.NotFound(w, r)
		return
	}
	send(w, r, Answer{}, s.batches[i].operation(!s.held))
}

func (s *Server) listBatches(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operations := []object{}
	for _, b := range s.batches {
		operations = append(operations, b.operation(false))
	}
	send(w, r, Answer{}, object{"operations": operations})
}
