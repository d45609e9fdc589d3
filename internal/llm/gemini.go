package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"strings"

	"google.golang.org/genai"

	"semvote/internal/usage"
)

type gemini struct {
	model string
	sdk   *genai.Client
}

func openGemini(ctx context.Context, model, baseURL, key string, web *http.Client) (*gemini, error) {
	return newGemini(ctx, model, &genai.ClientConfig{
		Backend:    genai.BackendGeminiAPI,
		APIKey:     cmp.Or(key, "none"), // given no key, the SDK would send the environment's
		HTTPClient: web,
		// The default version, v1, lacks the preview models.
		HTTPOptions: genai.HTTPOptions{BaseURL: baseURL, APIVersion: "v1beta"},
	})
}

func openVertex(ctx context.Context, model string, web *http.Client) (*gemini, error) {
	config := &genai.ClientConfig{
		Backend:    genai.BackendVertexAI,
		Project:    os.Getenv("GOOGLE_CLOUD_PROJECT"),
		Location:   cmp.Or(os.Getenv("GOOGLE_CLOUD_LOCATION"), "global"),
		HTTPClient: web,
	}
	if config.Project == "" {
		return nil, usage.Errorf("%s on Vertex needs a project: set GOOGLE_CLOUD_PROJECT", model)
	}
	if err := config.UseDefaultCredentials(); err != nil {
		return nil, usage.Errorf("%s on Vertex needs credentials: run `gcloud auth application-default login` (%w)", model, err)
	}
	// The SDK names the paying project only on an HTTP client of its own.
	if payer, err := config.Credentials.QuotaProjectID(ctx); err == nil && payer != "" {
		config.HTTPOptions.Headers = http.Header{"X-Goog-User-Project": {payer}}
	}
	return newGemini(ctx, model, config)
}

func newGemini(ctx context.Context, model string, config *genai.ClientConfig) (*gemini, error) {
	sdk, err := genai.NewClient(ctx, config)
	if err != nil {
		// The SDK's errors end in a dump of the configuration, key and all.
		cause, _, _ := strings.Cut(err.Error(), "ClientConfig")
		return nil, usage.Errorf("%s: %s", model, cause)
	}
	return &gemini{model, sdk}, nil
}

func (g *gemini) Generate(ctx context.Context, req Request) (Reply, error) {
	resp, err := g.sdk.Models.GenerateContent(ctx, g.model, genai.Text(req.Prompt), geminiConfig(req))
	if err != nil {
		return Reply{}, err
	}
	return geminiReply(resp)
}

func geminiConfig(req Request) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{
		MaxOutputTokens:       int32(req.MaxTokens),
		AutomaticContinuation: new(false), // it would send further billed requests
	}
	if req.Thinking != "" {
		config.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(req.Thinking))}
	}
	if req.Temperature != nil {
		config.Temperature = new(float32(*req.Temperature))
	}
	if req.Seed != 0 {
		config.Seed = new(int32(req.Seed))
	}
	if req.Schema != nil {
		config.ResponseMIMEType, config.ResponseJsonSchema = "application/json", req.Schema
	}
	return config
}

// errNoReply is a success status on a body that no model wrote.
var errNoReply = errors.New("the server's answer holds no reply")

func geminiReply(resp *genai.GenerateContentResponse) (Reply, error) {
	reply := Reply{ModelVersion: resp.ModelVersion}
	if u := resp.UsageMetadata; u != nil {
		reply.InputTokens = int64(u.PromptTokenCount)
		reply.OutputTokens = int64(u.CandidatesTokenCount) + int64(u.ThoughtsTokenCount)
	}
	if len(resp.Candidates) == 0 || resp.Candidates[0] == nil {
		if resp.PromptFeedback != nil {
			reply.Finish = string(resp.PromptFeedback.BlockReason)
		}
		if reply.Finish == "" && resp.UsageMetadata == nil {
			return Reply{}, errNoReply
		}
		return reply.judged(reply.Finish != "", false), nil
	}
	candidate := resp.Candidates[0]
	if candidate.Content != nil {
		for _, part := range candidate.Content.Parts {
			switch {
			case part == nil:
			case part.Thought:
				reply.Thoughts += part.Text
			default:
				reply.Text += part.Text
			}
		}
	}
	reply.Finish = string(candidate.FinishReason)
	switch candidate.FinishReason {
	case "", genai.FinishReasonUnspecified, genai.FinishReasonStop:
		return reply.judged(false, false), nil
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return reply.judged(false, true), nil
	}
	return reply.judged(true, false), nil // the list of filters grows
}
