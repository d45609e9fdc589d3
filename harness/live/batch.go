package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"semvote/internal/llm"
	"semvote/internal/usage"
)

const (
	batchRequests = 2000
	batchBytes    = 3 << 20 // the API takes 20 MB inline, and JSON may spend six bytes on one
	batchTries    = 3       // for one request in one run
)

// A batcher is a buyer's state while it deals in batches.
type batcher struct {
	*buyer
	failures map[slot]int
	trouble  string // why a request last failed
}

// buyBatches submits what is missing, if the plan is to, and waits for every
// batch of the plan's models.
func (b *buyer) buyBatches(ctx context.Context) {
	bb := &batcher{buyer: b, failures: map[slot]int{}}
	if !b.plan.Batch && !b.waiting() {
		return
	}
	if err := bb.run(ctx); err != nil && ctx.Err() == nil {
		b.abort(err)
	}
}

func (b *batcher) run(ctx context.Context) error {
	var said time.Time
	for {
		if err := b.submitMissing(ctx); err != nil || !b.waiting() {
			return err
		}
		if time.Since(said) > time.Minute {
			said = time.Now()
			b.plan.Say(fmt.Sprintf("batches under way: %d; they may take a day, and you can interrupt and repeat the command later", len(b.tickets)))
		}
		// A batch that ends frees money and quota for more.
		before := len(b.tickets)
		for wait := 10 * time.Millisecond; len(b.tickets) == before; wait = min(4*wait, time.Minute) {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return ctx.Err()
			}
			if err := b.collectAll(ctx); err != nil {
				return err
			}
		}
	}
}

// waiting reports whether a batch of one of the plan's models is under way.
func (b *buyer) waiting() bool {
	return slices.ContainsFunc(b.tickets, func(t *ticket) bool { return b.model(t.Model) != nil })
}

// promised is the most that the batches under way can cost.
func (b *buyer) promised() (sum money) {
	for _, t := range b.tickets {
		sum += t.Worst
	}
	return sum
}

func (b *batcher) collectAll(ctx context.Context) error {
	for _, t := range slices.Clone(b.tickets) {
		m := b.model(t.Model)
		if m == nil {
			continue
		}
		if done, err := b.collect(ctx, b.clients[m], t); err != nil {
			return err
		} else if done {
			delete(b.quotas, m) // the limit may have been on tokens waiting in batches
			if err := b.discard(t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batcher) discard(t *ticket) error {
	b.tickets = slices.DeleteFunc(b.tickets, func(other *ticket) bool { return other == t })
	return os.Remove(b.store.ticketPath(t.Name))
}

// collect stores the replies of t's batch, if it has finished.
func (b *batcher) collect(ctx context.Context, client *llm.Client, t *ticket) (done bool, err error) {
	if t.ID == "" {
		if t.ID, err = client.Find(ctx, t.Name); errors.Is(err, llm.ErrNoBatch) {
			return true, nil // it was never created
		} else if err != nil {
			return false, err
		}
	}
	batch, err := client.Poll(ctx, t.ID)
	if errors.Is(err, llm.ErrNoBatch) {
		err = usage.Errorf("the server does not know %q: use the key that submitted it, or delete %s to buy its replies again", t.ID, b.store.ticketPath(t.Name))
	}
	if err != nil || !batch.Done {
		return false, err
	}
	b.trouble = cmp.Or(batch.Trouble, b.trouble)
	byFile := map[string][]record{}
	for i, l := range t.Requests {
		if reply, ok := batch.Replies[strconv.Itoa(i)]; !ok {
			b.failures[l.slot()]++
		} else if !b.store.has(l) { // it has, after a crash in the loop below
			path := b.store.path(l.Voice, l.Task)
			byFile[path] = append(byFile[path], record{l, t.Price.of(reply.InputTokens, reply.OutputTokens), reply})
		}
	}
	for _, records := range byFile {
		if err := b.store.add(records...); err != nil {
			return false, fmt.Errorf("cannot save a reply: %w", err)
		}
	}
	return true, nil
}

// A cart is the batch that is being filled for a model.
type cart struct {
	orders []order
	bytes  int
}

// submitMissing announces the tasks that are complete, and submits the
// requests that are neither answered nor under way, as far as the cap allows.
func (b *batcher) submitMissing(ctx context.Context) error {
	underWay := map[slot]bool{}
	for _, t := range b.tickets {
		for _, l := range t.Requests {
			underWay[l.slot()] = true
		}
	}
	carts := map[*Model]cart{}
	promised := b.promised()
	b.capped = nil
	for _, t := range b.tasks {
		if b.announced[t.ID] {
			continue
		}
		sh, err := b.sheet(t)
		if err != nil {
			return err
		}
		complete := true
		for o := range sh.missing(b.store) {
			complete = false
			m, slot := o.voice.Model, o.label().slot()
			if !b.plan.Batch || b.capped != nil {
				break
			}
			if b.failures[slot] >= batchTries {
				b.failure = cmp.Or(b.failure, fmt.Errorf("%s: no reply for %q in %d batches: %s", o.voice.name(), t.ID, batchTries, b.trouble))
				continue
			}
			if underWay[slot] || b.skips(o) {
				continue
			}
			worst := o.worst(b.plan.price(m))
			if !b.budget.fits(worst, promised) {
				b.capped = b.capReached(worst)
				break
			}
			promised += worst
			c := cart{append(carts[m].orders, o), carts[m].bytes + len(o.request.Prompt) + len(o.request.Schema)}
			if carts[m] = c; len(c.orders) >= batchRequests || c.bytes >= batchBytes {
				delete(carts, m)
				if err := b.submit(ctx, m, c.orders); err != nil {
					return err
				}
			}
		}
		if complete {
			b.announce(t)
		}
	}
	for m, c := range carts {
		if err := b.submit(ctx, m, c.orders); err != nil {
			return err
		}
	}
	return nil
}

func (b *batcher) submit(ctx context.Context, m *Model, orders []order) error {
	t := &ticket{Name: "semvote-" + rand.Text(), Model: m.Name, Price: b.plan.price(m)}
	var requests []llm.BatchRequest
	for i, o := range orders {
		requests = append(requests, llm.BatchRequest{Key: strconv.Itoa(i), Request: o.seeded()})
		t.Requests = append(t.Requests, o.label())
		t.Worst += o.worst(t.Price)
	}
	err := b.store.saveTicket(t)
	if err != nil {
		return err
	}
	b.tickets = append(b.tickets, t)
	if t.ID, err = b.clients[m].Submit(ctx, t.Name, requests); errors.As(err, new(*llm.QuotaError)) {
		b.fail(orders[0], err)
		if t.ID, err = b.clients[m].Find(ctx, t.Name); errors.Is(err, llm.ErrNoBatch) {
			return b.discard(t)
		}
	}
	if err != nil {
		return err // the ticket stays, since the batch may exist
	}
	return b.store.saveTicket(t)
}
