package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A JobError is a worker's report that a job cannot be done by any worker.
type JobError struct{ Reason string }

func (e *JobError) Error() string { return e.Reason }

// A Sender is one run's end of the queue. It is safe for concurrent use.
type Sender struct {
	conn    *Conn
	run     string
	subject string // of its jobs
	cleanup []func()
	roster  roster

	broken context.Context // done once no more results can come
	fail   context.CancelCauseFunc

	mu      sync.Mutex
	waiting map[string]chan result // by job id
}

type result struct {
	data []byte
	err  error
}

// Open readies the queue for a run, whose workers must have the environment env.
// What an earlier process of the same run left there is dropped.
func (c *Conn) Open(ctx context.Context, run, env string) (*Sender, error) {
	s := &Sender{conn: c, run: token(run), waiting: map[string]chan result{}}
	s.subject = "semvote.jobs." + token(env) + "." + s.run
	s.broken, s.fail = context.WithCancelCause(context.Background())
	if err := s.open(ctx, env); err != nil {
		s.Close()
		return nil, fmt.Errorf("setting up the queue, which needs JetStream enabled: %w", err)
	}
	return s, nil
}

func (s *Sender) open(ctx context.Context, env string) error {
	js := s.conn.js
	for name, subjects := range map[string]string{jobStream: "semvote.jobs.>", resultStream: "semvote.results.>"} {
		// A worker may still acknowledge a job of a server that is gone, by its
		// number. No job here may have that number, or it would be dropped undone.
		first := uint64(time.Now().UnixMicro())
		_, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: name, Subjects: []string{subjects}, Retention: jetstream.WorkQueuePolicy, FirstSeq: first})
		if err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) { // its owner may have tuned it
			return err
		}
	}
	if err := s.clear(ctx); err != nil {
		return err
	}
	if _, err := js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket(s.run)}); err != nil {
		return err
	}
	if _, err := js.CreateOrUpdateConsumer(ctx, jobStream, jetstream.ConsumerConfig{
		Durable: token(env), FilterSubject: "semvote.jobs." + token(env) + ".*", AckWait: ackWait, MaxAckPending: -1,
	}); err != nil {
		return err
	}
	results, err := js.CreateConsumer(ctx, resultStream, jetstream.ConsumerConfig{Durable: s.run, FilterSubject: "semvote.results." + s.run})
	if err != nil {
		return err
	}
	consuming, err := results.Consume(s.receive, jetstream.PullMaxMessages(64), jetstream.ConsumeErrHandler(func(jetstream.ConsumeContext, error) {
		// Most such errors pass with a reconnection, but not the loss of the server's data.
		_, err := results.Info(s.broken)
		if errors.Is(err, jetstream.ErrConsumerNotFound) || errors.Is(err, jetstream.ErrStreamNotFound) || s.conn.nc.IsClosed() {
			s.fail(fmt.Errorf("the queue has lost this run (%w): repeat the command", err))
		}
	}))
	if err != nil {
		return err
	}
	s.cleanup = append(s.cleanup, consuming.Stop)

	// A worker that hears the second and not the first takes itself for refused, so the order matters.
	for _, subject := range []string{helloSubject + "." + token(env), helloSubject} {
		sub, err := s.conn.nc.Subscribe(subject, func(msg *nats.Msg) {
			var h hello
			if json.Unmarshal(msg.Data, &h) == nil {
				s.roster.heard(h)
			}
			msg.Respond([]byte(env))
		})
		if err != nil {
			return err
		}
		s.cleanup = append(s.cleanup, func() { sub.Unsubscribe() })
	}
	return s.conn.nc.Flush()
}

// clear removes all of the run from the server.
func (s *Sender) clear(ctx context.Context) error {
	js := s.conn.js
	for name, subject := range map[string]string{jobStream: "semvote.jobs.*." + s.run, resultStream: "semvote.results." + s.run} {
		stream, err := js.Stream(ctx, name)
		if err == nil {
			err = stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
		}
		if err != nil {
			return err
		}
	}
	if err := js.DeleteConsumer(ctx, resultStream, s.run); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return err
	}
	err := js.DeleteObjectStore(ctx, bucket(s.run))
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
		return nil
	}
	return err
}

// Close takes the run off the queue, if the server can still be reached.
func (s *Sender) Close() {
	s.fail(errors.New("the queue is closed"))
	for i := range s.cleanup {
		s.cleanup[len(s.cleanup)-1-i]()
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	s.clear(ctx)
}

// Share stores data that many jobs need, and returns the name by which workers fetch it.
func (s *Sender) Share(ctx context.Context, data []byte) (name string, err error) {
	return s.conn.put(ctx, s.run, data)
}

// Do has some worker do a job, and returns its result. Jobs with one id must be
// the same job, and no two of them may be under way at once.
func (s *Sender) Do(ctx context.Context, id string, job []byte) ([]byte, error) {
	answer := make(chan result, 1)
	s.mu.Lock()
	s.waiting[id] = answer
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		delete(s.waiting, id)
		s.mu.Unlock()
	}()
	if err := s.conn.publish(ctx, s.subject, nats.Header{headerID: {id}, headerRun: {s.run}}, job); err != nil {
		return nil, fmt.Errorf("sending a job: %w", err)
	}
	select {
	case r := <-answer:
		return r.data, r.err
	case <-s.broken.Done():
		return nil, context.Cause(s.broken)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Sender) receive(msg jetstream.Msg) {
	defer msg.Ack()
	id := msg.Headers().Get(headerID)
	s.mu.Lock()
	answer := s.waiting[id]
	delete(s.waiting, id)
	s.mu.Unlock()
	if answer == nil { // a job that was redelivered, and done twice
		return
	}
	data, err := s.conn.payload(s.broken, msg)
	if err == nil && msg.Headers().Get(headerFailed) != "" {
		err = &JobError{string(data)}
	}
	s.roster.finished(msg.Headers().Get(headerWorker))
	answer <- result{data, err}
}

// Workers returns those that were heard from lately, in order of name.
func (s *Sender) Workers() []Worker { return s.roster.list() }
