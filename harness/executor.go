package harness

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/cachedir"
	"semvote/internal/memo"
	"semvote/internal/pyexec"
	"semvote/results"
)

// Settings are the choices that bear on a job's results.
type Settings struct {
	Extract Extraction

	// Timeout is a flat limit on each call on a generated input. If it is 0, the
	// limit follows what the other candidates need.
	Timeout time.Duration
}

// An Executor runs jobs on this machine. It is safe for concurrent use, and
// keeps all its workers busy only if it is given several jobs at once.
type Executor struct {
	pool       *pyexec.Pool
	cache      string        // the folder of results shared by all runs; empty for none
	departures chan struct{} // a place for each carpool ride under way
	locks      sync.Map      // by memo.Key: a channel that its holder will close

	player atomic.Pointer[pyexec.Program] // script.py, once a task has needed it
}

// NewExecutor checks the interpreter and the sandbox, and opens the cache.
func NewExecutor(ctx context.Context, options Options) (*Executor, error) {
	pool, err := pyexec.Start(ctx, pyexec.Options{Jobs: options.Jobs, NoSandbox: options.NoSandbox})
	if err != nil {
		return nil, err
	}
	e := &Executor{pool: pool, cache: options.Cache, departures: make(chan struct{}, pool.Jobs()+1)}
	if e.cache == "" {
		e.cache, err = cachedir.Dir("results")
	}
	return e, err
}

// Close stops the workers.
func (e *Executor) Close() error { return e.pool.Close() }

// key hashes parts together with all else that a stored result depends on.
func (e *Executor) key(parts ...any) memo.Key {
	return memo.KeyOf(revision, e.pool.Python.ID, e.unconfined(), parts)
}

func (e *Executor) unconfined() bool { return e.pool.Sandbox == pyexec.Unconfined }

// An execution is a job under way.
type execution struct {
	*Executor
	Job
	Settings

	programs []*pyexec.Program // the distinct valid ones, in order of first sample
	of       []int             // by sample: its place in programs, or -1
	cpu      atomic.Int64

	// run makes the calls that are observed. Select puts its own limits between it and the pool.
	run func(context.Context, pyexec.Request, func(int, pyexec.Result) bool) error
}

// Execute grades and fingerprints a job's samples. Only grading sees the oracle.
func (e *Executor) Execute(ctx context.Context, job Job, oracle datasets.Oracle, settings Settings) (*results.Unit, error) {
	shared := &carpool{Executor: e, waiting: map[*pyexec.Program]*ride{}}
	x := &execution{Executor: e, Job: job, Settings: settings, run: shared.run}
	u := &results.Unit{Config: job.Config, TaskID: job.Problem.ID, Prompt: job.Problem.Prompt}
	if err := x.fill(ctx, u, oracle); err != nil {
		return nil, fmt.Errorf("%s of %s: %w", job.Problem.ID, job.Config, err)
	}
	u.CPU = time.Duration(x.cpu.Load())
	return u, nil
}

func (x *execution) fill(ctx context.Context, u *results.Unit, oracle datasets.Oracle) error {
	if err := x.prepare(ctx, u); err != nil {
		return err
	}
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error {
		verdicts, err := x.grade(ctx, oracle)
		for sample, program := range x.of {
			if err == nil && program >= 0 {
				u.Verdicts[sample] = verdicts[program]
			}
		}
		return err
	})
	u.Probes = slices.Grow(u.Probes, len(x.Inputs))[:len(x.Inputs)]
	for i, set := range x.Inputs {
		g.Go(func() (err error) {
			u.Probes[i], err = x.probe(ctx, set, false)
			return err
		})
	}
	if len(x.Inputs) > 0 {
		g.Go(func() (err error) {
			u.Examples, err = x.check(ctx, exampleClaims(inputgen.Examples(x.Problem), x.Problem.Entry), true)
			return err
		})
		g.Go(func() (err error) {
			u.Tests, err = x.check(ctx, testClaims(x.Tests, x.Problem.Entry), false)
			return err
		})
	}
	return g.Wait()
}

// request starts a request for calls on one of the job's programs.
func (x *execution) request(p *pyexec.Program, loadLimit time.Duration) pyexec.Request {
	return pyexec.Request{Program: p, Entry: x.Problem.Entry, LoadLimit: loadLimit, Used: &x.cpu}
}

// remembered returns compute's result for each program, computing at once all
// that the cache's log of that name lacks. Each is stored as soon as it is known.
func (e *Executor) remembered(ctx context.Context, name memo.Key, programs []*pyexec.Program,
	compute func(context.Context, *pyexec.Program) ([]byte, error)) (values [][]byte, err error) {
	values = make([][]byte, len(programs))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(4 * e.pool.Jobs())
	log := new(memo.Log)
	if e.cache != "" {
		// Another configuration's job for this task waits, and then finds what it shares with ours.
		defer e.lock(name)()
		if log, err = memo.Open(e.cache, name); err != nil {
			return nil, cacheError(err)
		}
		defer log.Close()
	}
	for i, p := range programs {
		var ok bool
		if values[i], ok = log.Get(p.Key); ok {
			continue
		}
		g.Go(func() (err error) {
			if values[i], err = compute(ctx, p); err != nil || e.cache == "" {
				return err
			}
			return cacheError(log.Put(p.Key, values[i]))
		})
	}
	return values, g.Wait()
}

// lock waits until no other job holds name, and takes it.
func (e *Executor) lock(name memo.Key) (unlock func()) {
	released := make(chan struct{})
	for {
		holder, held := e.locks.LoadOrStore(name, released)
		if !held {
			return func() {
				e.locks.Delete(name)
				close(released)
			}
		}
		<-holder.(chan struct{})
	}
}

func cacheError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("using the cache: %w; make room there, or name another folder in SEMVOTE_CACHE", err)
}
