package llm

import (
	"context"
	"sync"
	"time"
)

// A pacer finds how many requests a server will take at once, as TCP does: it
// doubles the number until a first 429, then halves it at each and adds one
// for every round without. Requests enter in the order in which they came.
type pacer struct {
	door chan struct{} // held by the first in line
	room chan struct{} // wakes the first in line

	mu       sync.Mutex
	limit    float64
	most     float64
	inFlight int
	cut      time.Time // when limit was last halved
	resume   time.Time // nothing enters before
	refused  time.Time // the first 429 since the last success
}

func newPacer(most int) *pacer {
	return &pacer{
		door:  make(chan struct{}, 1),
		room:  make(chan struct{}, 1),
		limit: float64(min(most, 4)),
		most:  float64(most),
	}
}

// enter waits for a place, and returns the time at which it got one.
func (p *pacer) enter(ctx context.Context) (time.Time, error) {
	select {
	case p.door <- struct{}{}:
		defer func() { <-p.door }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		p.mu.Lock()
		now := time.Now()
		wait := p.resume.Sub(now)
		if wait <= 0 && p.inFlight < int(p.limit) {
			p.inFlight++
			p.mu.Unlock()
			return now, nil
		}
		p.mu.Unlock()
		var resumed <-chan time.Time
		if wait > 0 {
			resumed = time.After(wait)
		}
		select {
		case <-resumed:
		case <-p.room:
		case <-ctx.Done():
		}
	}
	return time.Time{}, ctx.Err()
}

func (p *pacer) leave() {
	p.mu.Lock()
	p.inFlight--
	p.mu.Unlock()
	select {
	case p.room <- struct{}{}:
	default:
	}
}

func (p *pacer) speedUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	step := 1.0
	if !p.cut.IsZero() {
		step /= p.limit
	}
	p.limit = min(p.limit+step, p.most)
	p.refused = time.Time{}
}

// slowDown takes note of a 429 to a request that entered at began, and holds
// all requests for wait. It returns for how long there have been only 429s.
func (p *pacer) slowDown(began time.Time, wait time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if began.After(p.cut) { // one burst of 429s halves once
		p.limit, p.cut = max(p.limit/2, 1), now
	}
	if resume := now.Add(wait); resume.After(p.resume) {
		p.resume = resume
	}
	if p.refused.IsZero() {
		p.refused = now
	}
	return now.Sub(p.refused)
}
