package harness

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"semvote/datasets"
	"semvote/internal/memo"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
	"semvote/results"
)

// EvalPlus's limits.
const (
	callFloor       = 4 * time.Second
	referenceFactor = 4
)

// suiteLimit is EvalPlus's too. Tests shorten it.
var suiteLimit = 60 * time.Second

// previewSize bounds each value in a verdict.
const previewSize = 300

// grade returns the verdict of each of the job's programs.
func (x *execution) grade(ctx context.Context, oracle datasets.Oracle) ([]results.Verdict, error) {
	if oracle.BaseScript != "" {
		return x.gradeByScripts(ctx, oracle)
	}
	key := x.verdictsKey(oracle)
	var opened *exam
	open := sync.OnceValue(func() error {
		a, err := x.answers(ctx, oracle, key)
		if err == nil {
			opened = newExam(x, oracle, a)
		}
		return err
	})
	verdicts, err := x.verdicts(ctx, key, func(ctx context.Context, p *pyexec.Program) (results.Verdict, error) {
		if err := open(); err != nil {
			return results.Verdict{}, err
		}
		return opened.take(ctx, p)
	})
	if opened != nil {
		err = errors.Join(err, opened.answers.close())
	}
	return verdicts, err
}

func (x *execution) verdictsKey(oracle datasets.Oracle) memo.Key {
	return x.key("verdicts", x.Problem.Entry, oracle)
}

// verdicts calls take for each of the job's programs that has no verdict under key.
func (x *execution) verdicts(ctx context.Context, key memo.Key, take func(context.Context, *pyexec.Program) (results.Verdict, error)) ([]results.Verdict, error) {
	stored, err := x.remembered(ctx, key, x.programs, func(ctx context.Context, p *pyexec.Program) ([]byte, error) {
		verdict, err := take(ctx, p)
		if err != nil {
			return nil, err
		}
		return json.Marshal(verdict)
	})
	verdicts := make([]results.Verdict, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		err = json.Unmarshal(stored[i], &verdicts[i])
	}
	return verdicts, err
}

// An exam is a task's hidden tests, numbered through the base suite and then the plus suite.
type exam struct {
	x          *execution
	args       [][]byte
	answers    *answers
	base, plus []int // test numbers
	judges     [2]datasets.Judge
	drain      bool
	accepted   sync.Map // by largeResult
}

func newExam(x *execution, oracle datasets.Oracle, a *answers) *exam {
	e := &exam{x: x, args: slices.Concat(oracle.Base, oracle.Plus), answers: a, drain: oracle.IgnoresOrder()}
	all, n := make([]int, len(e.args)), len(oracle.Base)
	for i := range all {
		all[i] = i
	}
	e.base, e.plus = all[:n], all[n:]
	floats := func(t answer) bool { return t.Floats }
	e.judges[0] = oracle.Judge(oracle.Base, slices.IndexFunc(a.tests[:n], floats))
	e.judges[1] = oracle.Judge(oracle.Plus, slices.IndexFunc(a.tests[n:], floats))
	return e
}

// A failure is a test that a program did not pass.
type failure struct {
	test int
	slow bool // it only ran out of time
	kind string
	got  string
}

// take grades one program.
func (e *exam) take(ctx context.Context, p *pyexec.Program) (v results.Verdict, err error) {
	var f *failure
	if s := (&sitting{exam: e, program: p}); p.Stateless {
		f, err = s.takeInAnyOrder(ctx)
	} else if f, err = s.firstFailure(ctx, e.base, e.fullLimit); f == nil && err == nil {
		f, err = s.firstFailure(ctx, e.plus, e.fullLimit)
	}
	if f == nil {
		return results.Verdict{Base: true, Plus: true}, err
	}
	v = results.Verdict{Base: f.test >= len(e.base), Kind: f.kind, Got: f.got}
	if f.kind != "load" {
		judge, _ := e.judge(f.test)
		v.Input = pyvalue.Preview(e.args[f.test], previewSize)
		err = errors.Join(err, e.answers.with(f.test, func(want []byte) { v.Expected = judge.Expected(want, previewSize) }))
	}
	return v, err
}

func (e *exam) fullLimit(test int) time.Duration {
	return max(callFloor, referenceFactor*e.answers.tests[test].CPU)
}

// patientLimit leaves room for a call that is slow for the reference too.
func (e *exam) patientLimit(test int) time.Duration {
	return patience + 2*referenceFactor*min(e.answers.tests[test].CPU, callFloor/10)
}

// A largeResult names a result that is dear to compare value by value.
type largeResult struct {
	test int
	hash xxh3.Uint128
}

func (e *exam) accepts(test int, got []byte) (ok bool, err error) {
	// Right programs mostly agree byte for byte: with the reference, or else with each other.
	var large largeResult
	if len(got) > largeValue {
		large = largeResult{test, xxh3.Hash128(got)}
		want := &e.answers.tests[test]
		if _, seen := e.accepted.Load(large); seen || want.Reflexive && want.Hash == large.hash {
			return true, nil
		}
	}
	judge, i := e.judge(test)
	err = e.answers.with(test, func(want []byte) { ok = judge.Accepts(i, got, want) })
	if ok && len(got) > largeValue {
		e.accepted.Store(large, nil)
	}
	return ok, err
}

// suite is 0 for a base test, and 1 for a plus test.
func (e *exam) suite(test int) int {
	if test < len(e.base) {
		return 0
	}
	return 1
}

// judge returns the judge of a test's suite, and the test's number within it.
func (e *exam) judge(test int) (datasets.Judge, int) {
	suite := e.suite(test)
	return e.judges[suite], test - suite*len(e.base)
}

func failureKind(r pyexec.Result) string {
	if r.AtLoad {
		return "load"
	}
	return [...]string{pyexec.Returned: "wrong", pyexec.Raised: "exception", pyexec.TimedOut: "timeout", pyexec.Crashed: "crash"}[r.Status]
}

func describe(r pyexec.Result) string {
	if r.Status == pyexec.Returned {
		return pyvalue.Preview(r.Value, previewSize)
	}
	return r.String()
}
