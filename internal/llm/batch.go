package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"google.golang.org/genai"
)

// BatchDiscount is the share of the usual price that a batched request costs.
const BatchDiscount = 0.5

// A BatchRequest is a request with the key under which its reply comes back.
type BatchRequest struct {
	Key string
	Request
}

// A Batch is the state of a job of Gemini's Batch API.
type Batch struct {
	Done    bool
	Replies map[string]Reply // by key; a request that failed has none
	Trouble string           // why one failed, if any did
}

// ErrNoBatch says that the server does not know a batch.
var ErrNoBatch = errors.New("the server has no such batch")

func (c *Client) batches() (*genai.Batches, error) {
	if c.endpoint.Provider != Gemini {
		return nil, fmt.Errorf("%s: only the Gemini API takes batches", c.endpoint.Model)
	}
	return c.provider.(*gemini).sdk.Batches, nil
}

// Submit starts a batch and returns its id. The label must be new and should
// be saved first: if Submit fails, Find tells whether the batch exists.
func (c *Client) Submit(ctx context.Context, label string, requests []BatchRequest) (id string, err error) {
	batches, err := c.batches()
	if err != nil {
		return "", err
	}
	source := new(genai.BatchJobSource)
	for _, r := range requests {
		source.InlinedRequests = append(source.InlinedRequests, &genai.InlinedRequest{
			Contents: genai.Text(r.Prompt),
			Config:   geminiConfig(r.Request),
			Metadata: map[string]string{"key": r.Key},
		})
	}
	sent := false
	err = c.retry(ctx, func(ctx context.Context) (err error) {
		// Creating a batch twice makes two, and a failed attempt may have got through.
		if sent {
			if id, err = find(ctx, batches, label); !errors.Is(err, ErrNoBatch) {
				return err
			}
		}
		sent = true
		job, err := batches.Create(ctx, c.endpoint.Model, source, &genai.CreateBatchJobConfig{DisplayName: label})
		if err != nil {
			return err
		}
		if id = job.Name; id == "" {
			return errNoReply
		}
		return nil
	})
	return id, err
}

// Find returns the id of the batch with a label, or ErrNoBatch.
func (c *Client) Find(ctx context.Context, label string) (id string, err error) {
	batches, err := c.batches()
	if err != nil {
		return "", err
	}
	err = c.retry(ctx, func(ctx context.Context) (err error) {
		if id, err = find(ctx, batches, label); errors.Is(err, ErrNoBatch) {
			return nil
		}
		return err
	})
	if err == nil && id == "" {
		return "", ErrNoBatch
	}
	return id, err
}

func find(ctx context.Context, batches *genai.Batches, label string) (string, error) {
	for job, err := range batches.All(ctx) {
		if err != nil {
			return "", err
		}
		if job.DisplayName == label {
			return job.Name, nil
		}
	}
	return "", ErrNoBatch
}

// Poll returns the state of a batch, or ErrNoBatch.
func (c *Client) Poll(ctx context.Context, id string) (Batch, error) {
	batches, err := c.batches()
	if err != nil {
		return Batch{}, err
	}
	var job *genai.BatchJob
	err = c.retry(ctx, func(ctx context.Context) (err error) {
		job, err = batches.Get(ctx, id, nil)
		return err
	})
	if r, ok := errors.AsType[rejection](err); ok && r.code == http.StatusNotFound {
		return Batch{}, ErrNoBatch
	}
	if err != nil {
		return Batch{}, err
	}
	batch := Batch{Done: true, Replies: map[string]Reply{}}
	switch job.State {
	case genai.JobStateSucceeded, genai.JobStatePartiallySucceeded:
		if job.Dest == nil || len(job.Dest.InlinedResponses) == 0 {
			return Batch{}, fmt.Errorf("%s: %q has finished, but came without its replies", c.endpoint.Model, id)
		}
	case genai.JobStateFailed, genai.JobStateCancelled, genai.JobStateExpired:
		batch.Trouble = string(job.State)
	default:
		return Batch{}, nil
	}
	if job.Dest == nil {
		return batch, nil
	}
	for _, item := range job.Dest.InlinedResponses {
		switch {
		case item.Error != nil:
			batch.Trouble = c.tell(errors.New(item.Error.Message))
		case item.Response == nil:
		case item.Metadata["key"] == "":
			return Batch{}, fmt.Errorf("%s: a reply in %q came without its key", c.endpoint.Model, id)
		default:
			if reply, err := geminiReply(item.Response); err == nil {
				batch.Replies[item.Metadata["key"]] = reply
			}
		}
	}
	return batch, nil
}
