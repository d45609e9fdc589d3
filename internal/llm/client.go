package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"semvote/internal/table"
	"semvote/internal/usage"
)

const (
	maxFailures   = 12               // of one request: about four minutes of backing off
	coldFailures  = 3                // the same, for a server that has never answered
	longestWait   = 15 * time.Minute // a longer wait for a rate limit is a QuotaError
	longestReason = 500              // characters of a server's complaint that are shown
)

// A Client is a Model that retries, and paces itself to the server's limits.
// Share one Client among all who call a model.
type Client struct {
	endpoint Endpoint
	provider Model // makes one attempt
	key      string
	pace     *pacer
	backoff  time.Duration // after a first failure
	reached  atomic.Bool   // the server has answered, if only with an error
	quota    atomic.Pointer[QuotaError]
	trouble  atomic.Value // a string
}

// Open returns a client for e. It reads the key, and sends no request.
func Open(ctx context.Context, e Endpoint) (*Client, error) {
	e, err := e.Resolve()
	if err != nil {
		return nil, err
	}
	c := &Client{endpoint: e, pace: newPacer(e.Concurrency), backoff: 250 * time.Millisecond}
	web := newHTTPClient(e.Concurrency)
	var baseURL string
	if e.Provider != Vertex {
		if baseURL, c.key, err = e.access(); err != nil {
			return nil, err
		}
	}
	switch e.Provider {
	case Gemini:
		c.provider, err = openGemini(ctx, e.Model, baseURL, c.key, web)
	case Vertex:
		c.provider, err = openVertex(ctx, e.Model, web)
	case OpenAI:
		c.provider = openOpenAI(e.Model, baseURL, c.key, web)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Generate returns one reply. The error is a *QuotaError where the quota has
// run out, and a usage error where the server rejects the request or the key.
func (c *Client) Generate(ctx context.Context, req Request) (reply Reply, err error) {
	err = c.retry(ctx, func(ctx context.Context) (err error) {
		if q := c.quota.Load(); q != nil && (q.Until.IsZero() || time.Now().Before(q.Until)) {
			return q
		}
		reply, err = c.provider.Generate(ctx, req)
		return err
	})
	return reply, err
}

// Trouble returns why the latest attempt failed, or "" if it did not.
func (c *Client) Trouble() string {
	text, _ := c.trouble.Load().(string)
	return text
}

// retry repeats call until it succeeds or there is no hope that it will.
func (c *Client) retry(ctx context.Context, call func(context.Context) error) error {
	for failures, limits := 0, 0; ; {
		err := c.attempt(ctx, call, limits)
		var status *statusError
		if err == nil || errors.As(err, &status) {
			c.reached.Store(true)
		}
		switch {
		case err == nil, errors.As(err, new(*QuotaError)):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case status != nil && status.code == http.StatusTooManyRequests:
			limits++ // the pacer holds back the next attempt
			continue
		case status != nil && !status.passing():
			return rejection{usage.Errorf("%s: the server rejected the request: %s", c.endpoint.Model, c.tell(status)), status.code}
		}
		failures++
		if failures >= coldFailures && !c.reached.Load() {
			return fmt.Errorf("%s: no reply: %s; check the address, and that the server is up", c.endpoint.Model, c.tell(err))
		} else if failures >= maxFailures {
			return fmt.Errorf("%s: no reply after %d attempts: %s", c.endpoint.Model, failures, c.tell(err))
		}
		wait := c.delay(failures - 1)
		if status != nil {
			wait = max(wait, min(status.wait, longestWait))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// attempt runs call once, in its turn. The request has been rate-limited
// limits times before.
func (c *Client) attempt(ctx context.Context, call func(context.Context) error, limits int) error {
	began, err := c.pace.enter(ctx)
	if err != nil {
		return err
	}
	defer c.pace.leave()

	// A request that has left is paid for, so it gets some time to come back.
	sent, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.endpoint.Timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(c.endpoint.Linger, cancel) })()
	err = call(sent)

	if err == nil {
		c.trouble.Store("")
		c.pace.speedUp()
		return nil
	}
	c.trouble.Store(c.tell(err))
	if status, ok := errors.AsType[*statusError](err); ok && status.code == http.StatusTooManyRequests {
		wait := status.wait
		if wait <= 0 {
			wait = c.delay(limits)
		}
		until, spent := status.quotaEnd(time.Now())
		if spent || c.pace.slowDown(began, wait) > longestWait {
			q := &QuotaError{Model: c.endpoint.Model, Until: until, Cause: c.tell(status)}
			c.quota.Store(q)
			return q
		}
	}
	return err
}

// delay doubles with n up to about a minute, with jitter.
func (c *Client) delay(n int) time.Duration {
	d := c.backoff << min(n, 8)
	return d/2 + rand.N(d)
}

// tell words err for the user: without the key, which some servers quote,
// and without control characters.
func (c *Client) tell(err error) string {
	if status, ok := errors.AsType[*statusError](err); ok {
		err = status // less the SDK's wrapping
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed
	}
	text := err.Error()
	if c.key != "" {
		text = strings.ReplaceAll(text, c.key, "[key]")
	}
	return table.Line(fmt.Sprintf("%.*s", longestReason, text))
}

// A rejection is an answer that asking again will not change.
type rejection struct {
	error
	code int
}

func (r rejection) Unwrap() error { return r.error }
