package harness

import (
	"context"
	"slices"
	"sync"

	"semvote/internal/pyexec"
)

// A carpool lets one job's waiting requests for the same stateless program share
// a child. A fork costs as much as a thousand calls, and each input strategy
// would pay for its own. Who shares with whom changes no result, since such a
// program's calls cannot affect one another.
type carpool struct {
	*Executor

	mu      sync.Mutex
	waiting map[*pyexec.Program]*ride
}

// A ride is requests that have been joined into one.
type ride struct {
	req  pyexec.Request
	each []func(pyexec.Result) // by call
	done chan struct{}
	err  error
}

// run is Pool.Run for requests that differ only in their calls, and that want every result.
func (c *carpool) run(ctx context.Context, req pyexec.Request, each func(int, pyexec.Result) bool) error {
	if !req.Program.Stateless || slices.ContainsFunc(req.Calls, func(call pyexec.Call) bool { return call.Args == nil }) {
		return c.pool.Run(ctx, req, each)
	}
	r, first := c.board(req, each)
	if !first {
		<-r.done
		return r.err
	}
	defer close(r.done)
	c.departures <- struct{}{} // others board while this waits
	defer func() { <-c.departures }()
	c.mu.Lock()
	delete(c.waiting, req.Program)
	c.mu.Unlock()
	r.err = c.pool.Run(ctx, r.req, func(i int, result pyexec.Result) bool {
		r.each[i](result)
		return true
	})
	return r.err
}

func (c *carpool) board(req pyexec.Request, each func(int, pyexec.Result) bool) (r *ride, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r = c.waiting[req.Program]; r == nil {
		r, first = &ride{req: req, done: make(chan struct{})}, true
		r.req.Calls, c.waiting[req.Program] = nil, r
	}
	for i, call := range req.Calls {
		r.req.Calls = append(r.req.Calls, call)
		r.each = append(r.each, func(result pyexec.Result) { each(i, result) })
	}
	return r, first
}
