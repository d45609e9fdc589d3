package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"semvote/datasets"
	"semvote/internal/queue"
	"semvote/internal/usage"
)

// Work takes the jobs of the runs at a NATS URL until ctx ends. It waits for a
// server that is not there yet, and outlasts its restarts. Of the options, Dir,
// Fleet and Progress play no part. say, if set, is told what is happening.
func Work(ctx context.Context, url string, access Access, options Options, say func(string)) (err error) {
	if say == nil {
		say = func(string) {}
	}
	e, err := NewExecutor(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()

	conn, err := queue.Dial(url, access)
	if errors.Is(err, queue.ErrUnreachable) {
		say("No server answers yet; waiting for one.")
	}
	for errors.Is(err, queue.ErrUnreachable) && ctx.Err() == nil {
		time.Sleep(time.Second / 5)
		conn, err = queue.Dial(url, access)
	}
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	defer conn.Close()
	s := e.service()
	say(fmt.Sprintf("Joined as %s, with --jobs %d, %s.", s.Name, s.Cores, s.Env))
	return conn.Work(ctx, s)
}

// environment is what a run and its workers must have in common.
func (e *Executor) environment() string {
	confined := "confined"
	if e.unconfined() {
		confined = "--no-sandbox"
	}
	return fmt.Sprintf("semvote %s, Python %s, %s", revision, e.pool.Python.Version, confined)
}

func (e *Executor) service() queue.Service {
	host, _ := os.Hostname()
	return queue.Service{Name: fmt.Sprintf("%s/%d", host, os.Getpid()), Env: e.environment(), Cores: e.pool.Jobs(), Handle: e.handle}
}

func (e *Executor) handle(ctx context.Context, data []byte, fetch func(string) ([]byte, error)) ([]byte, error) {
	var remote remoteJob
	if err := unpack(data, &remote); err != nil {
		return nil, err
	}
	data, err := fetch(remote.Oracle)
	if err != nil {
		return nil, err
	}
	var oracle datasets.Oracle
	if err := unpack(data, &oracle); err != nil {
		return nil, err
	}
	u, err := e.Execute(ctx, remote.Job, oracle, remote.Settings)
	if usage.Is(err) { // the task's fault, which another worker would meet too
		return nil, &queue.JobError{Reason: errors.Unwrap(err).Error()}
	} else if err != nil {
		return nil, err
	}
	return encodeUnit(u)
}
