package llm

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type modelFunc func() error

func (f modelFunc) Generate(context.Context, Request) (Reply, error) { return Reply{}, f() }

func clientOf(f modelFunc) *Client {
	return &Client{endpoint: Endpoint{Timeout: time.Hour}, provider: f, pace: newPacer(128), backoff: time.Second}
}

func TestConcurrencySettlesNearTheServersCapacity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const capacity, requests, latency = 30, 3000, 10 * time.Second
		var busy, refused atomic.Int32
		c := clientOf(func() error {
			defer busy.Add(-1)
			if busy.Add(1) > capacity {
				refused.Add(1)
				return &statusError{code: 429, wait: time.Second}
			}
			time.Sleep(latency)
			return nil
		})
		start := time.Now()
		var all sync.WaitGroup
		for range requests {
			all.Go(func() {
				if _, err := c.Generate(t.Context(), Request{}); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		// On the simulated clock.
		if used := float64(requests*latency/capacity) / float64(time.Since(start)); used < 0.6 || refused.Load() > requests/50 {
			t.Errorf("used %.0f%% of the capacity, and was refused %d times", 100*used, refused.Load())
		}
	})
}

func TestEndlessRateLimitBecomesAQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := clientOf(func() error { return &statusError{code: 429} })
		if _, err := c.Generate(t.Context(), Request{}); !errors.As(err, new(*QuotaError)) {
			t.Errorf("got %v", err)
		}
	})
}
