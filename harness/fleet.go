package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"semvote/datasets"
	"semvote/internal/queue"
	"semvote/results"
)

// A Fleet spreads a run's jobs over workers on other machines; see [Work].
type Fleet struct {
	Listen string // HOST:PORT for an embedded NATS server, or
	Queue  string // the URL of the user's own
	Access
	NoLocal bool // this machine runs no candidates

	// Watch, if set, is told of the workers every second.
	Watch func([]Worker)
}

type (
	// Access secures the connections of a fleet.
	Access = queue.Access
	// A Worker is one process that takes a fleet's jobs.
	Worker = queue.Worker
)

// A remoteJob is what travels to a worker.
type remoteJob struct {
	Job      Job
	Settings Settings
	Oracle   string // the name under which it is shared
}

// A coordinator executes jobs by sending them to workers.
type coordinator struct {
	sender  *queue.Sender
	oracles sync.Map // by task id: a func() (string, error) that shares it once
	stop    func()

	mu       sync.Mutex
	changed  *sync.Cond // of underWay and workers, and every second
	underWay int
	cores    int // of the workers heard from
	most     int // cores at any one time
}

// coordinate connects to the queue, and has this machine work for it too unless
// told not to. fail is called if that worker meets a fault.
func (r *runner) coordinate(ctx context.Context, fail func(error)) (*coordinator, error) {
	fleet := r.options.Fleet
	// The embedded server starts empty each time: the run folder is the truth.
	store := filepath.Join(r.folder.dir, "queue")
	if err := os.RemoveAll(store); err != nil {
		return nil, err
	}
	var conn *queue.Conn
	var err error
	if fleet.Listen != "" {
		conn, err = queue.Listen(fleet.Listen, store, fleet.Access)
	} else {
		conn, err = queue.Dial(fleet.Queue, fleet.Access)
	}
	if err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	dir, _ := filepath.Abs(r.folder.dir)
	sender, err := conn.Open(ctx, host+":"+dir, r.executor.environment())
	if err != nil {
		conn.Close()
		return nil, err
	}

	c := &coordinator{sender: sender}
	c.changed = sync.NewCond(&c.mu)
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { c.watch(ctx, fleet.Watch) })
	if !fleet.NoLocal {
		background.Go(func() {
			if err := conn.Work(ctx, r.executor.service()); ctx.Err() == nil {
				fail(err)
			}
		})
	}
	c.stop = func() {
		cancel()
		background.Wait()
		sender.Close()
		conn.Close()
		os.RemoveAll(store)
	}
	return c, nil
}

func (c *coordinator) watch(ctx context.Context, show func([]Worker)) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-tick.C:
		}
		workers := c.sender.Workers()
		c.mu.Lock()
		c.cores = 0
		for _, w := range workers {
			c.cores += w.Cores
		}
		c.most = max(c.most, c.cores)
		c.changed.Broadcast()
		c.mu.Unlock()
		if show != nil && ctx.Err() == nil {
			show(workers)
		}
	}
}

// admit waits until the workers could use another job, which keeps the memory
// of a large run flat. Call done when the job has ended.
func (c *coordinator) admit(ctx context.Context) (done func()) {
	const spare = 32
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.underWay >= spare+jobsPerWorker*c.cores && ctx.Err() == nil {
		c.changed.Wait()
	}
	c.underWay++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.underWay--
		c.changed.Signal()
	}
}

func (c *coordinator) execute(ctx context.Context, id string, job Job, set *datasets.Dataset, settings Settings) (*results.Unit, error) {
	share, _ := c.oracles.LoadOrStore(job.Problem.ID, sync.OnceValues(func() (string, error) {
		oracle, err := set.Oracle(job.Problem.ID)
		if err != nil {
			return "", err
		}
		data, err := pack(oracle)
		if err != nil {
			return "", err
		}
		return c.sender.Share(ctx, data)
	}))
	name, err := share.(func() (string, error))()
	if err != nil {
		return nil, err
	}
	data, err := pack(remoteJob{job, settings, name})
	if err == nil {
		data, err = c.sender.Do(ctx, id, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s of %s: %w", job.Problem.ID, job.Config, err)
	}
	return decodeUnit(data)
}
