package harness

import (
	"cmp"
	"context"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"semvote/aggregators"
	"semvote/inputgen"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
)

// assertionLimit is CodeT's limit on one generated assertion.
const assertionLimit = 100 * time.Millisecond

// A claim is an assertion, ready to run. Where it is an equality of a call and a
// literal, only the call is run: its result is judged here, out of the
// program's reach, and claims about the same arguments share it.
type claim struct {
	inputgen.Example
	count    int
	tolerant bool // its Assertion takes results that differ from Want by more than rounding
}

func exampleClaims(examples []inputgen.Example, entry string) (claims []claim) {
	for _, e := range examples {
		if e.Assertion != "" {
			_, exact := inputgen.SplitAssertion(e.Assertion, entry)
			claims = append(claims, claim{Example: e, count: 1, tolerant: !exact})
		}
	}
	return claims
}

func testClaims(assertions []string, entry string) (claims []claim) {
	places := map[string]int{}
	for _, text := range assertions {
		text = strings.TrimSpace(text)
		if _, ok := places[text]; !ok {
			places[text] = len(claims)
			e, _ := inputgen.SplitAssertion(text, entry)
			e.Assertion = text
			claims = append(claims, claim{Example: e})
		}
		claims[places[text]].count++
	}
	return claims
}

// check runs the claims on every program. If patient, a claim that is slow for
// all gets more time, as a generated input does.
func (x *execution) check(ctx context.Context, claims []claim, patient bool) ([]aggregators.Check, error) {
	var calls, statements callSet
	type plan struct {
		call, statement int // places in those sets, or -1
		want            uint64
	}
	plans := make([]plan, len(claims))
	for i, c := range claims {
		p := plan{call: -1, statement: -1}
		if args, want, ok := c.equality(); ok {
			p.call, p.want = calls.add(c.Args, pyexec.Call{Args: args}), want
		}
		if p.call < 0 || c.tolerant {
			p.statement = statements.add(c.Assertion, pyexec.Call{Statement: c.Assertion})
		}
		plans[i] = p
	}

	// Statements get a child of their own: beside them, no loop can be proved endless.
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return calls.run(ctx, x, patient) })
	g.Go(func() error { return statements.run(ctx, x, patient) })
	if err := g.Wait(); err != nil {
		return nil, err
	}

	var checks []aggregators.Check
	for i, p := range plans {
		c := aggregators.Check{Source: claims[i].Assertion, Count: claims[i].count, Passed: make([]bool, len(x.of))}
		if p.call >= 0 {
			c.Outcomes = make([]aggregators.Outcome, len(x.of))
		}
		for sample, program := range x.of {
			if program >= 0 && p.call >= 0 {
				c.Outcomes[sample] = calls.rows[program][p.call].Outcome
				c.Passed[sample] = c.Outcomes[sample] == aggregators.Outcome{Status: aggregators.Returned, Digest: p.want}
			}
			if program >= 0 && p.statement >= 0 {
				c.Passed[sample] = statements.rows[program][p.statement].Status == aggregators.Returned
			}
		}
		checks = append(checks, c)
	}
	return checks, nil
}

// equality returns c's marshalled arguments and the digest of its expected value, if it has both.
func (c claim) equality() (args []byte, want uint64, ok bool) {
	a, argsErr := pyvalue.ParseLiteral(c.Args)
	w, wantErr := pyvalue.ParseLiteral(c.Want)
	if argsErr != nil || wantErr != nil {
		return nil, 0, false
	}
	want, err := pyvalue.Digest(pyvalue.Marshal(w))
	return pyvalue.Marshal(a), want, err == nil
}

// A callSet is distinct calls and, once run, each program's observations on them.
type callSet struct {
	calls  []pyexec.Call
	places map[string]int
	rows   [][]observation
}

func (s *callSet) add(name string, call pyexec.Call) (place int) {
	if s.places == nil {
		s.places = map[string]int{}
	}
	if _, ok := s.places[name]; !ok {
		s.places[name] = len(s.calls)
		s.calls = append(s.calls, call)
	}
	return s.places[name]
}

func (s *callSet) run(ctx context.Context, x *execution, patient bool) (err error) {
	for i := range s.calls {
		if s.calls[i].Limit = assertionLimit; patient {
			s.calls[i].Limit = cmp.Or(x.Timeout, minCallLimit)
		}
	}
	if s.rows, err = x.observe(ctx, x.programs, s.calls, false); err != nil || !patient || x.Timeout > 0 {
		return err
	}
	return x.extend(ctx, s.rows, s.calls, false)
}
