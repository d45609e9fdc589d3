package harness

import (
	"context"
	"errors"
	"slices"
	"time"

	"semvote/internal/pyexec"
)

// Before paying a slow call's full limit, we look for a quicker way to a verdict.
const (
	patience   = 100 * time.Millisecond // what makes a call slow
	glance     = 10 * time.Millisecond  // what each other call then gets
	maxGlances = 8                      // that may run out before we stop looking
)

// abridgeTime allows for encoding and hashing a result of a gigabyte, as on
// Mbpp/255. That work is ours, and must not make a right program late.
const abridgeTime = 30 * time.Second

// A sitting is one program's attempt at an exam.
type sitting struct {
	*exam
	program *pyexec.Program
	spent   [2]time.Duration // on each suite's passed tests, which may be spread over several children
}

// takeInAnyOrder finds a failure of a stateless program, in the base suite if
// there is one there. One child serves for both suites.
func (s *sitting) takeInAnyOrder(ctx context.Context) (*failure, error) {
	f, err := s.firstFailure(ctx, slices.Concat(s.base, s.plus), s.patientLimit)
	if f == nil || !f.slow || err != nil {
		return f, err
	}
	rest := [][]int{s.base[min(f.test, len(s.base)):], s.plus[max(f.test-len(s.base), 0):]}
	for _, tests := range rest {
		if f, tests, err = s.scout(ctx, tests); f == nil && err == nil {
			f, err = s.firstFailure(ctx, tests, s.fullLimit)
		}
		if f != nil || err != nil {
			return f, err
		}
	}
	return nil, nil
}

// scout gives each test a moment, in the hope of a wrong answer or of a proof
// of an endless loop. It returns such a failure, or else the undecided tests.
func (s *sitting) scout(ctx context.Context, tests []int) (found *failure, undecided []int, err error) {
	req, seen := s.request(tests, func(int) time.Duration { return glance }), 0
	req.Suspect = true
	err = s.run(ctx, req, tests, func(test int, f *failure) bool {
		if seen++; f != nil && f.slow {
			undecided = append(undecided, test)
		} else {
			found = f
		}
		return found == nil && len(undecided) < maxGlances
	})
	return found, append(undecided, tests[seen:]...), err
}

// firstFailure runs tests in order in one child.
func (s *sitting) firstFailure(ctx context.Context, tests []int, limit func(int) time.Duration) (first *failure, err error) {
	err = s.run(ctx, s.request(tests, limit), tests, func(_ int, f *failure) bool {
		first = f
		return f == nil
	})
	return first, err
}

func (s *sitting) request(tests []int, limit func(int) time.Duration) pyexec.Request {
	req := s.x.request(s.program, suiteLimit)
	req.Abridge = true
	req.TotalLimit, req.Drain, req.Calls = suiteLimit, s.drain, make([]pyexec.Call, len(tests))
	for i, test := range tests {
		req.Calls[i] = pyexec.Call{Args: s.args[test], Limit: limit(test)}
		if pyexec.Abridged(s.answers.tests[test].Value) {
			req.Calls[i].Limit = s.fullLimit(test) + abridgeTime
			req.TotalLimit += abridgeTime
		}
	}
	return req
}

// run tells each how every test went, nil for a pass, until that returns false.
func (s *sitting) run(ctx context.Context, req pyexec.Request, tests []int, each func(test int, f *failure) bool) error {
	var fault error
	err := s.x.pool.Run(ctx, req, func(i int, r pyexec.Result) bool {
		test, passed := tests[i], false
		if r.Status == pyexec.Returned {
			passed, fault = s.accepts(test, r.Value)
		}
		if fault != nil {
			return false
		}
		if spent := &s.spent[s.suite(test)]; passed {
			if *spent += r.CPU; *spent <= suiteLimit {
				return each(test, nil)
			}
			r = pyexec.Result{Status: pyexec.TimedOut, Endless: true} // another try would not help
		}
		slow := r.Status == pyexec.TimedOut && !r.Endless && !r.AtLoad
		return each(test, &failure{test: test, slow: slow, kind: failureKind(r), got: describe(r)})
	})
	return errors.Join(err, fault)
}
