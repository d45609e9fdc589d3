package harness

import (
	"context"
	"slices"
	"sync"
	"time"

	"semvote/aggregators"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
	"semvote/results"
)

const (
	// A program's top level gets quickLoad, unless most programs need more.
	quickLoad, slowLoad = 2 * time.Second, 30 * time.Second

	// After this many timeouts, a program gets only hastyLimit on the first try
	// of each call, and no second tries that would end the same way.
	maxTimeouts = 3
	hastyLimit  = 5 * time.Millisecond
)

// A ration stands between Select and the pool. A person is waiting, so no
// program may take the others' time: each has a share of what the deadline
// leaves, and one that keeps timing out is given less.
type ration struct {
	pool      *pyexec.Pool
	loadLimit time.Duration
	end       time.Time     // zero for no deadline
	share     time.Duration // of the workers' time until then
	workers   chan struct{} // held while running, so that no program is charged for waiting
	accounts  map[*pyexec.Program]*account
}

// An account is what one program has used. Its lock is held while the program runs.
type account struct {
	sync.Mutex
	spent       time.Duration
	timeouts    map[bool]int // by whether the call was a second try
	loadFailure *pyexec.Result
	cut         bool // the deadline kept it from some calls
}

func newRation(pool *pyexec.Pool, programs []*pyexec.Program, loadLimit time.Duration, end time.Time) *ration {
	r := &ration{
		pool: pool, loadLimit: loadLimit, end: end,
		workers:  make(chan struct{}, pool.Jobs()),
		accounts: map[*pyexec.Program]*account{},
	}
	if turns := (len(programs) + pool.Jobs() - 1) / pool.Jobs(); !end.IsZero() {
		r.share = time.Until(end) / time.Duration(turns)
	}
	for _, p := range programs {
		r.accounts[p] = &account{timeouts: map[bool]int{}}
	}
	return r
}

// run is Pool.Run within the program's ration. Calls beyond it count as timeouts.
func (r *ration) run(ctx context.Context, req pyexec.Request, each func(int, pyexec.Result) bool) error {
	a := r.accounts[req.Program]
	a.Lock()
	defer a.Unlock()
	r.workers <- struct{}{}
	defer func() { <-r.workers }()

	began, end := time.Now(), r.end
	defer func() { a.spent += time.Since(began) }()
	if own := began.Add(r.share - a.spent); own.Before(end) {
		end = own
	}
	rationed, cancel := until(ctx, end)
	defer cancel()

	calls, next := req.Calls, 0
	retry := calls[0].Limit > minCallLimit && len(calls) == 1
	req.LoadLimit = r.loadLimit
	for next < len(calls) && a.loadFailure == nil && !(retry && a.timeouts[retry] >= maxTimeouts) {
		if req.Calls = calls[next:]; a.timeouts[retry] >= maxTimeouts && calls[0].Limit == minCallLimit {
			req.Calls, req.Suspect = hurried(req.Calls), true
		}
		err := r.pool.Run(rationed, req, func(_ int, result pyexec.Result) bool {
			if result.AtLoad {
				a.loadFailure = &result
				return false
			}
			if req.Inspect && result.Status == pyexec.Returned {
				result.Value = effect(result.Value, calls[next].Args)
			}
			each(next, result)
			if next++; result.Status != pyexec.TimedOut || result.Endless {
				return true
			}
			a.timeouts[retry]++
			return a.timeouts[retry] != maxTimeouts // the rest get other limits
		})
		if err != nil && rationed.Err() != nil && ctx.Err() == nil {
			if !a.cut {
				r.restart(ctx)
			}
			a.cut = true
			break
		} else if err != nil {
			return err
		}
	}
	for ; next < len(calls); next++ {
		each(next, pyexec.Result{Status: pyexec.TimedOut, Endless: true})
	}
	return nil
}

// restart brings back the worker that a cut has killed, so that the next program
// does not pay for that. Should it fail, so will the next request, and say why.
func (r *ration) restart(ctx context.Context) {
	ctx, cancel := until(ctx, r.end)
	defer cancel()
	for range r.pool.Jobs() - len(r.workers) + 1 { // idle workers take turns
		r.pool.Parse(ctx, []string{""})
	}
}

func hurried(calls []pyexec.Call) []pyexec.Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Limit = hastyLimit
	}
	return calls
}

// mostLoadSlowly reports whether the limit on loading, not the programs, is at fault.
func (r *ration) mostLoadSlowly() bool {
	slow := 0
	for _, a := range r.accounts {
		if a.loadFailure != nil && a.loadFailure.Status == pyexec.TimedOut {
			slow++
		}
	}
	return 2*slow > len(r.accounts)
}

// cut counts the programs that the deadline stopped.
func (r *ration) cut() (n int) {
	for _, a := range r.accounts {
		if a.cut {
			n++
		}
	}
	return n
}

// reached drops the inputs that the deadline kept many programs from. They
// would only tell who was quicker.
func reached(all results.Probe) results.Probe {
	late := make([]int, len(all.Inputs))
	for _, row := range all.Outcomes {
		for i, o := range row {
			if o.Status == aggregators.TimedOut {
				late[i]++
			}
		}
	}
	if len(late) == 0 {
		return all
	}
	limit := slices.Min(late) + len(all.Outcomes)/4
	kept := results.Probe{Outcomes: make([][]aggregators.Outcome, len(all.Outcomes)), Previews: all.Previews}
	for i, input := range all.Inputs {
		if late[i] > limit {
			continue
		}
		kept.Inputs = append(kept.Inputs, input)
		for sample, row := range all.Outcomes {
			if row != nil {
				kept.Outcomes[sample] = append(kept.Outcomes[sample], row[i])
			}
		}
	}
	return kept
}

// maxUnpacked keeps a huge result from being built as a tree. It still votes, as a pair.
const maxUnpacked = 1 << 20

// effect turns the pair (result, arguments after the call) into the result
// alone where the arguments are unchanged, so that a constant looks constant.
func effect(pair, args []byte) []byte {
	if len(pair) > maxUnpacked {
		return pair
	}
	v, err := pyvalue.Unmarshal(pair)
	if err != nil || len(v.Items) != 2 {
		return pair
	}
	if pyvalue.Equal(pyvalue.Marshal(v.Items[1]), args) {
		return pyvalue.Marshal(v.Items[0])
	}
	fields := pyvalue.Value{Kind: pyvalue.Dict, Items: []pyvalue.Value{
		pyvalue.NewStr("args"), v.Items[1], pyvalue.NewStr("result"), v.Items[0],
	}}
	return pyvalue.Marshal(pyvalue.NewTuple(pyvalue.Value{Kind: pyvalue.Ellipsis}, pyvalue.NewStr("changed"), fields))
}
