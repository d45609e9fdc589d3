package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"semvote/internal/usage"
)

// A Handler does a job. fetch returns what the sender shared under a name.
//
// A *JobError goes back to the sender. Any other error but fetch's is taken
// for the worker's own fault: the worker stops, and the job goes to another.
type Handler func(ctx context.Context, job []byte, fetch func(name string) ([]byte, error)) ([]byte, error)

// A Service is a worker's offer.
type Service struct {
	Name   string // unique among workers
	Env    string
	Cores  int
	Handle Handler
}

// errCutOff means that a job's data is out of reach. If its run is still there, it will come again.
var errCutOff = errors.New("cut off from the queue")

// Work takes jobs, of one run after another, until ctx ends or a run refuses it.
func (c *Conn) Work(ctx context.Context, s Service) error {
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return c.announce(ctx, s) })
	g.Go(func() error {
		// A few more jobs than cores, so that no core idles and no worker hoards.
		slots := int64(s.Cores + (s.Cores+1)/2)
		free := semaphore.NewWeighted(slots)
		var consumer jetstream.Consumer
		for {
			if err := free.Acquire(ctx, 1); err != nil {
				return err
			}
			msg := c.next(ctx, &consumer, s.Env)
			if msg == nil {
				free.Release(1)
				continue
			}
			losses, held := 0, int64(1)
			if meta, err := msg.Metadata(); err == nil {
				losses = int(meta.NumDelivered) - 1
			}
			stop := keepAlive(msg)
			if losses >= suspectLosses && free.Acquire(ctx, slots-1) == nil {
				held = slots
			}
			g.Go(func() error {
				defer free.Release(held)
				defer stop()
				return c.serve(ctx, s, msg, losses)
			})
		}
	})
	return g.Wait()
}

// next returns a job, or nil after a short wait.
func (c *Conn) next(ctx context.Context, consumer *jetstream.Consumer, env string) (msg jetstream.Msg) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var err error
	if *consumer == nil {
		*consumer, err = c.js.Consumer(ctx, jobStream, token(env))
	}
	if err == nil {
		msg, err = (*consumer).Next(jetstream.FetchContext(ctx))
	}
	if err != nil && !errors.Is(err, nats.ErrTimeout) { // no run yet, or no server just now
		*consumer = nil
		pause(ctx, time.Second/10)
	}
	return msg
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// keepAlive tells the server that a job is in hand, until stop is called.
func keepAlive(msg jetstream.Msg) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	every := ackWait / 5
	go func() {
		for pause(ctx, every); ctx.Err() == nil; pause(ctx, every) {
			msg.InProgress()
		}
	}()
	return stop
}

func (c *Conn) serve(ctx context.Context, s Service, msg jetstream.Msg, losses int) error {
	run := msg.Headers().Get(headerRun)
	header := nats.Header{headerID: {msg.Headers().Get(headerID)}, headerRun: {run}, headerWorker: {s.Name}}
	cutOff := func(data []byte, err error) ([]byte, error) {
		if err != nil {
			err = errors.Join(errCutOff, err)
		}
		return data, err
	}
	data, err := cutOff(c.payload(ctx, msg))
	if losses >= maxLosses {
		err = &JobError{fmt.Sprintf("%d workers in turn died or were cut off while they had this job", losses)}
	} else if err == nil {
		data, err = s.Handle(ctx, data, func(name string) ([]byte, error) { return cutOff(c.get(ctx, run, name)) })
	}
	if failed := new(JobError); errors.As(err, &failed) {
		header.Set(headerFailed, "1")
		data, err = []byte(failed.Reason), nil
	}
	if err == nil {
		_, err = cutOff(nil, c.publish(ctx, "semvote.results."+run, header, data))
	}
	switch {
	case err == nil:
		msg.Ack() // if this is lost, the job is only done again
	case !errors.Is(err, errCutOff):
		msg.Nak()
		return err
	}
	return nil
}

// announce says hello until ctx ends, or until only runs of another environment answer.
func (c *Conn) announce(ctx context.Context, s Service) error {
	me, err := json.Marshal(hello{s.Name, s.Cores})
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		if c.nc.IsClosed() {
			return fmt.Errorf("the queue closed the connection: %w", c.nc.LastError())
		}
		wait := helloEvery
		if _, err := c.nc.Request(helloSubject+"."+token(s.Env), me, helloEvery); errors.Is(err, nats.ErrNoResponders) {
			if reply, err := c.nc.Request(helloSubject, nil, helloEvery); err == nil && string(reply.Data) != s.Env {
				return usage.Errorf("refused, since results could differ: the run needs %s, and this worker has %s", reply.Data, s.Env)
			}
			wait /= 5
		}
		pause(ctx, wait)
	}
	return ctx.Err()
}
