package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"semvote/harness"
	"semvote/harness/prompts"
	"semvote/internal/llm"
)

// A question that fails is left for the next run. When one kind fails for so
// many tasks in a row, the fault is not a task's, and all buying stops.
const maxFailedTasks = 3

// A buyer gets the replies that a store lacks.
type buyer struct {
	*Source
	store   *store
	budget  *budget
	clients map[*Model]*llm.Client // for the models that there is business with
	tickets []*ticket              // the batches under way

	// ready gets each task once, when no more of its replies will come. It
	// has room for them all.
	ready     chan task
	announced map[string]bool

	stop context.CancelFunc // ends buying

	mu      sync.Mutex
	quotas  map[*Model]error
	capped  error
	failed  map[line][]string // the tasks, since the line's last success
	failure error             // the first
}

// A line is one kind of question to one voice.
type line struct {
	voice voice
	kind  prompts.Kind
}

// buy returns when there is nothing more that it can buy, with the reason if
// replies are still missing.
func (b *buyer) buy(ctx context.Context) error {
	defer close(b.ready)
	ctx, b.stop = context.WithCancel(ctx)
	defer b.stop()
	b.buyBatches(ctx) // without Batch, it collects those of an earlier run
	if !b.plan.Batch {
		b.buyDirectly(ctx)
	}
	for _, t := range b.tasks {
		b.announce(t)
	}

	if b.failure != nil {
		return fmt.Errorf("%w: %w", harness.ErrIncomplete, b.failure)
	}
	var reasons []string
	for _, err := range b.quotas {
		reasons = append(reasons, err.Error())
	}
	slices.Sort(reasons)
	if b.capped != nil {
		reasons = append(reasons, b.capped.Error())
	}
	if len(reasons) > 0 {
		return fmt.Errorf("%w: %s", harness.ErrPaused, strings.Join(reasons, "\n"))
	}
	return ctx.Err()
}

func (b *buyer) announce(t task) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.announced[t.ID] {
		b.announced[t.ID] = true
		b.ready <- t
	}
}

// buyDirectly sends requests in the order of the tasks, whatever their model.
// So no configuration gets far ahead, and the cap stops all at the same task.
func (b *buyer) buyDirectly(ctx context.Context) {
	places := map[*Model]chan struct{}{}
	for m := range b.clients {
		places[m] = make(chan struct{}, m.Endpoint.Concurrency)
	}
	promised := b.promised()
	var reporter, tasks sync.WaitGroup
	done := make(chan struct{})
	reporter.Go(func() { b.report(ctx, done) })
	defer reporter.Wait()
	defer close(done)
	defer tasks.Wait()
	for _, t := range b.tasks {
		sh, err := b.sheet(t)
		if err != nil {
			b.abort(err)
		}
		if ctx.Err() != nil || b.capped != nil {
			return
		}
		var requests sync.WaitGroup
		for o := range sh.missing(b.store) {
			place := places[o.voice.Model]
			if b.skips(o) {
				continue
			}
			worst := o.worst(b.plan.price(o.voice.Model))
			if !b.budget.reserve(worst, promised) {
				b.capped = b.capReached(worst)
				break
			}
			place <- struct{}{}
			requests.Go(func() {
				defer func() { <-place }()
				defer b.budget.release(worst)
				b.buyOne(ctx, o)
			})
		}
		tasks.Go(func() {
			requests.Wait()
			b.announce(t)
		})
	}
}

func (b *buyer) buyOne(ctx context.Context, o order) {
	reply, err := b.clients[o.voice.Model].Generate(ctx, o.seeded())
	if err != nil {
		if ctx.Err() == nil {
			b.fail(o, err)
		}
		return
	}
	input, output := reply.InputTokens, reply.OutputTokens
	if input == 0 && output == 0 { // a server that counts no tokens must not lift the cap
		input, output = int64(len(o.request.Prompt)/denseBytes), int64((len(reply.Text)+len(reply.Thoughts))/denseBytes)
	}
	if err := b.store.add(record{o.label(), b.plan.price(o.voice.Model).of(input, output), reply}); err != nil {
		b.abort(fmt.Errorf("cannot save a reply: %w", err))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.failed, line{o.voice, o.kind})
}

// skips reports whether o has no hope in this run.
func (b *buyer) skips(o order) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.quotas[o.voice.Model] != nil || slices.Contains(b.failed[line{o.voice, o.kind}], o.task)
}

func (b *buyer) fail(o order, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if errors.As(err, new(*llm.QuotaError)) {
		if b.quotas[o.voice.Model] == nil {
			b.plan.Say(err.Error())
		}
		b.quotas[o.voice.Model] = err
		return
	}
	if b.failure == nil {
		b.failure = fmt.Errorf("%w (asking %s for %q, %s)", err, o.voice.name(), o.task, o.kind)
	}
	l := line{o.voice, o.kind}
	if !slices.Contains(b.failed[l], o.task) {
		b.failed[l] = append(b.failed[l], o.task)
	}
	if len(b.failed[l]) >= maxFailedTasks {
		b.stop()
	}
}

// abort ends buying for a fault that is no one request's.
func (b *buyer) abort(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failure == nil {
		b.failure = err
	}
	b.stop()
}

func (b *buyer) capReached(next money) error {
	_, spent := b.store.totals()
	return fmt.Errorf("%v of the cap of $%g is spent, and the next request could cost %v at its max_tokens: raise --max-cost to go on",
		spent, *b.plan.MaxCost, next)
}

// report says every minute how buying goes, and why it is slow to stop.
func (b *buyer) report(ctx context.Context, done <-chan struct{}) {
	for ctx.Err() == nil {
		select {
		case <-done:
			return
		case <-ctx.Done():
			continue
		case <-time.After(time.Minute):
		}
		stored, spent := b.store.totals()
		text := fmt.Sprintf("%d replies stored", stored)
		if spent > 0 {
			text += fmt.Sprintf(", %v spent", spent)
		}
		for m, client := range b.clients {
			if trouble := client.Trouble(); trouble != "" {
				text += fmt.Sprintf("; %s: %s", m.Name, trouble)
			}
		}
		b.plan.Say(text)
	}
	select {
	case <-done:
	case <-time.After(time.Second):
		b.plan.Say(fmt.Sprintf("stopping: waiting up to %v for replies that are already paid for; another interrupt abandons them", linger))
	}
}
