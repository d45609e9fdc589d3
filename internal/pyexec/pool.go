package pyexec

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"semvote/internal/pyvalue"
	"semvote/internal/sandbox"
)

// Unconfined is the Sandbox of a pool that has none.
const Unconfined = "none"

// Options configure a Pool.
type Options struct {
	Jobs      int      // workers; 0 for one per core
	NoSandbox bool     // keep the limits, but do not confine
	Paths     []string // absolute folders that programs may read and import from
}

// A Pool runs requests on a fixed number of workers, which start when first
// needed. Its methods may be called concurrently, and wait for a free worker.
type Pool struct {
	Python  *Interpreter
	Sandbox string // the confinement in force

	options Options
	idle    chan *worker // nil stands for a worker that is not running
}

// Start finds the interpreter, and checks that this machine can confine it.
func Start(ctx context.Context, options Options) (*Pool, error) {
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	p := &Pool{Sandbox: Unconfined, options: options, idle: make(chan *worker, options.Jobs)}
	err := errUnsupported
	if err == nil && !options.NoSandbox {
		p.Sandbox, err = sandbox.Describe()
	}
	if err != nil {
		return nil, err
	}
	if p.Python, err = FindInterpreter(ctx); err != nil {
		return nil, err
	}
	for range options.Jobs {
		p.idle <- nil
	}
	return p, nil
}

// Jobs returns the number of workers.
func (p *Pool) Jobs() int { return p.options.Jobs }

// Close waits for running requests, then stops the workers and removes their files.
func (p *Pool) Close() error {
	var errs []error
	for range p.options.Jobs {
		if w := <-p.idle; w != nil {
			errs = append(errs, w.stop())
		}
	}
	return errors.Join(errs...)
}

// A batch is a sequence of steps, calls or texts to parse, for one child after another.
type batch struct {
	size       int
	used       *atomic.Int64
	trusted    bool // the child runs the worker's code alone
	loadLimit  time.Duration
	totalLimit time.Duration
	limit      func(step int) time.Duration
	request    func(first int) pyvalue.Value
	each       func(step int, r Result) bool

	next   int // the first step whose result has not been delivered
	losses int // children lost since one ended in order
	lostAt int // the step at which the last one was lost
}

// deliver passes on a step's result, and reports whether more are wanted.
func (b *batch) deliver(step int, r Result) bool {
	if step < b.next { // a child is repeating the work of one that was lost
		return true
	}
	b.next = step + 1
	if !b.each(step, r) {
		b.next = b.size
	}
	return b.next < b.size
}

// errLost means that something other than the program ended a child or its parent.
var errLost = errors.New("a Python worker was killed or stopped answering")

const maxLosses = 3

func (p *Pool) run(ctx context.Context, b *batch) error {
	if b.size == 0 {
		return nil
	}
	var w *worker
	select {
	case w = <-p.idle:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { p.idle <- w }()

	for first := 0; b.next < b.size; {
		var err error
		if w == nil {
			w, err = startWorker(p.Python, p.options)
		}
		if err == nil {
			var own time.Duration
			own, err = w.serve(ctx, b, first)
			if b.used != nil {
				b.used.Add(int64(own))
			}
		}
		if err == nil {
			first, b.losses = b.next, 0
			continue
		}
		if w != nil {
			err = errors.Join(err, w.stop())
			w = nil
		}
		// Starting again from first gives a program the state that it had.
		if b.losses++; !errors.Is(err, errLost) {
			return err
		} else if b.losses == maxLosses {
			return fmt.Errorf("%w, %d times in a row; if memory is short, lower --jobs", err, b.losses)
		}
	}
	return nil
}
