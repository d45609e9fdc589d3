package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

type openAI struct {
	model    string
	official bool // OpenAI's own service
	sdk      openai.ChatCompletionService
}

func openOpenAI(model, baseURL, key string, web *http.Client) *openAI {
	options := []option.RequestOption{option.WithBaseURL(baseURL), option.WithHTTPClient(web), option.WithMaxRetries(0)}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	// Not openai.NewClient: that sends OPENAI_API_KEY and its kin to any host.
	return &openAI{model, baseURL == openAIURL, openai.NewChatCompletionService(options...)}
}

func (o *openAI) Generate(ctx context.Context, req Request) (Reply, error) {
	resp, err := o.sdk.New(ctx, o.params(req))
	if err != nil {
		return Reply{}, err
	}
	// OpenRouter reports its upstream's failures under a success status.
	if len(resp.Choices) == 0 || resp.Choices[0].FinishReason == "error" {
		return Reply{}, errNoReply
	}
	choice := resp.Choices[0]
	var extra struct {
		Reasoning        string `json:"reasoning"`
		ReasoningContent string `json:"reasoning_content"`
	}
	_ = json.Unmarshal([]byte(choice.Message.RawJSON()), &extra) // neither field is standard
	reply := Reply{
		Text:         cmp.Or(choice.Message.Content, choice.Message.Refusal),
		Thoughts:     cmp.Or(extra.Reasoning, extra.ReasoningContent),
		Finish:       choice.FinishReason,
		ModelVersion: resp.Model,
		InputTokens:  resp.Usage.PromptTokens,
		// Some servers count thinking only in the total.
		OutputTokens: max(resp.Usage.CompletionTokens, resp.Usage.TotalTokens-resp.Usage.PromptTokens),
	}
	return reply.judged(reply.Finish == "content_filter" || choice.Message.Refusal != "", reply.Finish == "length"), nil
}

func (o *openAI) params(req Request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{
		Model:           o.model,
		Messages:        []openai.ChatCompletionMessageParamUnion{openai.UserMessage(req.Prompt)},
		ReasoningEffort: shared.ReasoningEffort(req.Thinking),
	}
	switch {
	case req.MaxTokens == 0:
	case o.official: // its reasoning models reject the older field, which all other servers know
		params.MaxCompletionTokens = openai.Int(int64(req.MaxTokens))
	default:
		params.MaxTokens = openai.Int(int64(req.MaxTokens))
	}
	if req.Temperature != nil {
		params.Temperature = openai.Float(*req.Temperature)
	}
	if req.Seed != 0 {
		params.Seed = openai.Int(int64(req.Seed))
	}
	if req.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Schema: req.Schema},
		}
	}
	return params
}
