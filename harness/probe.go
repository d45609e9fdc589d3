package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"semvote/aggregators"
	"semvote/inputgen"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
	"semvote/results"
)

// Unless Settings.Timeout is set, a call on a generated input gets peerFactor
// times what the other programs typically need on it, within these bounds.
const (
	minCallLimit = 50 * time.Millisecond
	maxCallLimit = 5 * time.Second
	peerFactor   = 20

	// trialLimit is what one program gets on an input that is slow for most samples.
	trialLimit = time.Second
)

// probe fingerprints the job's programs on one set of inputs.
func (x *execution) probe(ctx context.Context, set inputgen.Set, inspect bool) (results.Probe, error) {
	p := results.Probe{Strategy: set.Strategy, Inputs: set.Inputs, Dropped: set.Dropped, Previews: map[uint64]string{}}
	rows, err := x.fingerprint(ctx, set.Inputs, inspect)
	if err != nil {
		return p, err
	}
	outcomes := make([][]aggregators.Outcome, len(rows))
	for i, row := range rows {
		outcomes[i] = make([]aggregators.Outcome, len(row))
		for j, o := range row {
			outcomes[i][j] = o.Outcome
			if _, ok := p.Previews[o.Digest]; !ok {
				p.Previews[o.Digest] = o.preview
			}
		}
	}
	p.Outcomes = make([][]aggregators.Outcome, len(x.of))
	for sample, program := range x.of {
		if program >= 0 {
			p.Outcomes[sample] = outcomes[program]
		}
	}
	return p, nil
}

// fingerprint returns each program's observations on the inputs.
func (x *execution) fingerprint(ctx context.Context, inputs []aggregators.Input, inspect bool) ([][]observation, error) {
	calls := make([]pyexec.Call, len(inputs))
	for i, input := range inputs {
		args, err := pyvalue.ParseLiteral(input.Args)
		if err != nil || args.Kind != pyvalue.Tuple {
			return nil, fmt.Errorf("input %d is not a tuple of Python literals: %.80q", i, input.Args)
		}
		calls[i] = pyexec.Call{Args: pyvalue.Marshal(args), Limit: cmp.Or(x.Timeout, minCallLimit)}
	}
	rows, err := x.observe(ctx, x.programs, calls, inspect)
	if err != nil || x.Timeout > 0 {
		return rows, err
	}
	return rows, x.extend(ctx, rows, calls, inspect)
}

// extend repeats, with more time, the calls that ran out of it on an input that is slow for most.
func (x *execution) extend(ctx context.Context, rows [][]observation, calls []pyexec.Call, inspect bool) error {
	g, groupCtx := errgroup.WithContext(ctx)
	tryAgain := true // a failed trial is dear, and the next would likely fail too
	for input, call := range calls {
		var slow []int
		var needs []time.Duration
		for i, row := range rows {
			if o := row[input]; o.slow {
				slow = append(slow, i)
			} else if o.Status == aggregators.Returned {
				needs = append(needs, o.cpu)
			}
		}
		if tryAgain && x.mostSamples(slow) {
			call.Limit = trialLimit
			trial, err := x.observe(groupCtx, x.programs[slow[0]:slow[0]+1], []pyexec.Call{call}, inspect)
			if err != nil {
				return cmp.Or(g.Wait(), err)
			}
			if tryAgain = !trial[0][0].slow; tryAgain {
				needs = []time.Duration{max(trial[0][0].cpu, minCallLimit)}
			}
		}
		if call.Limit = peerLimit(needs); len(slow) == 0 || call.Limit == minCallLimit {
			continue
		}
		g.Go(func() error {
			programs := make([]*pyexec.Program, len(slow))
			for i, program := range slow {
				programs[i] = x.programs[program]
			}
			again, err := x.observe(groupCtx, programs, []pyexec.Call{call}, inspect)
			for i := range again {
				rows[slow[i]][input] = again[i][0]
			}
			return err
		})
	}
	return g.Wait()
}

// mostSamples reports whether the programs, given in order, are those of most samples that compile.
func (x *execution) mostSamples(programs []int) bool {
	balance := 0
	for _, program := range x.of {
		if _, ok := slices.BinarySearch(programs, program); ok {
			balance++
		} else if program >= 0 {
			balance--
		}
	}
	return balance > 0
}

// peerLimit moves in steps, so that noise in the timings seldom changes it.
func peerLimit(needs []time.Duration) time.Duration {
	limit := minCallLimit
	slices.Sort(needs)
	for len(needs) > 0 && limit < peerFactor*needs[len(needs)/2] {
		limit *= 2
	}
	return min(limit, maxCallLimit)
}
