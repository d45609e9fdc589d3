package harness

import (
	"bytes"
	"context"
	"strings"
	"sync"
	"time"

	"semvote/datasets"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
	"semvote/results"
)

// maxRounds bounds the calls of a suite whose arguments depend on earlier results.
const maxRounds = 1000

// gradeByScripts is grade for a task that has assertions in place of inputs.
func (x *execution) gradeByScripts(ctx context.Context, oracle datasets.Oracle) ([]results.Verdict, error) {
	open := sync.OnceValues(func() ([]scriptExam, error) { return x.openScriptExams(ctx, oracle) })
	key := x.key("script verdicts", playerSource, x.Problem, oracle)
	return x.verdicts(ctx, key, func(ctx context.Context, p *pyexec.Program) (results.Verdict, error) {
		exams, err := open()
		if err != nil {
			return results.Verdict{}, err
		}
		for i, e := range exams {
			if _, failed, err := e.take(ctx, p); err != nil {
				return results.Verdict{}, err
			} else if failed != nil {
				failed.Base = i > 0
				return *failed, nil
			}
		}
		return results.Verdict{Base: true, Plus: true}, nil
	})
}

// A scriptExam is a script with the time that each of its calls may take.
type scriptExam struct {
	*script
	limit func(call string) time.Duration
}

// openScriptExams tries the reference first. Whatever keeps it from passing
// would otherwise count against every candidate.
func (x *execution) openScriptExams(ctx context.Context, oracle datasets.Oracle) (exams []scriptExam, err error) {
	suites, reference, err := x.openScripts(ctx, oracle)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		took := map[string]time.Duration{}
		if reference != nil {
			record, failed, err := scriptExam{s, func(string) time.Duration { return suiteLimit }}.take(ctx, reference)
			if err != nil {
				return nil, err
			}
			if failed != nil {
				return nil, usage.Errorf("the reference solution fails %q with %s: mend the task", failed.Expected, failed.Got)
			}
			for _, m := range record {
				took[m.call] = m.CPU
			}
		} else if _, err := s.play(ctx, nil); err != nil {
			return nil, err
		}
		exams = append(exams, scriptExam{s, func(call string) time.Duration { return max(callFloor, referenceFactor*took[call]) }})
	}
	return exams, nil
}

// take alternates between the script and the program until the script ends.
// One round is enough, unless a call's arguments depend on an earlier result.
func (e scriptExam) take(ctx context.Context, p *pyexec.Program) (record []move, failed *results.Verdict, err error) {
	var last *move // the call after the record, if the program did not survive it
	for round, known := 0, -1; ; round++ {
		played, err := e.play(ctx, record)
		if err != nil {
			return nil, nil, err
		}
		switch {
		case len(played.wanted) == 0 && played.ending == "":
			return record, nil, nil
		case len(played.wanted) == 0:
			return nil, played.failure(record[played.used-1].Result), nil
		case last != nil && played.used == len(record) && played.wanted[0] == last.call:
			return nil, played.failure(last.Result), nil
		case played.used <= known:
			return nil, nil, usage.Errorf("the assertions make other calls each time that they run: take the clock or the unseeded randomness out of them")
		case round == maxRounds || timeOf(record) > suiteLimit:
			return nil, played.failure(pyexec.Result{Status: pyexec.TimedOut}), nil
		}
		known = played.used
		if record, last, err = e.extend(ctx, p, record[:known], played.wanted); err != nil {
			return nil, nil, err
		}
	}
}

func timeOf(record []move) (total time.Duration) {
	for _, m := range record {
		total += m.CPU
	}
	return total
}

// extend adds the program's moves on the wanted calls to record, up to one
// that it does not survive.
func (e scriptExam) extend(ctx context.Context, p *pyexec.Program, record []move, wanted []string) (_ []move, last *move, err error) {
	var calls []string
	if !p.Stateless { // it must come to the same state again
		for _, m := range record {
			calls = append(calls, m.call)
		}
	}
	repeated := len(calls)
	calls = append(calls, wanted...)
	req := e.x.request(p, suiteLimit)
	req.TotalLimit, req.Inspect = suiteLimit, true
	for _, call := range calls {
		req.Calls = append(req.Calls, pyexec.Call{Args: pyvalue.Marshal(pyBytes(call)), Limit: e.limit(call)})
	}
	size := 0
	for _, m := range record {
		size += len(m.Value)
	}
	err = e.x.pool.Run(ctx, req, func(i int, r pyexec.Result) bool {
		if i >= repeated {
			size += len(r.Value)
		}
		if size > pyexec.MaxResult || r.Status == pyexec.Returned && pyvalue.Check(r.Value) != nil || r.Status == pyexec.Raised && r.Type == "" {
			r = pyexec.Result{Status: pyexec.Crashed, Message: "its results are too large, or malformed"}
		}
		if r.AtLoad || r.Status == pyexec.TimedOut || r.Status == pyexec.Crashed {
			last = &move{calls[max(i, repeated)], r}
		} else if i >= repeated {
			r.Value, r.Type, r.Message = bytes.Clone(r.Value), clip(r.Type), clip(r.Message)
			record = append(record, move{calls[i], r})
		}
		return last == nil
	})
	return record, last, err
}

// failure describes a playing that failed, after the program's result r.
func (p playing) failure(r pyexec.Result) *results.Verdict {
	v := &results.Verdict{Kind: failureKind(r), Input: clip(p.args), Expected: clip(p.statement), Got: describe(r)}
	switch {
	case r.AtLoad:
		v.Input, v.Expected = "", ""
	case r.Status == pyexec.Returned:
		v.Got = pyvalue.Preview(pyvalue.First(r.Value), previewSize)
	case r.Status == pyexec.Raised && !p.candidates:
		v.Kind = "wrong" // the script caught it, and failed later
	}
	if p.ending != "" && !p.candidates && !strings.HasPrefix(p.ending, "AssertionError") {
		v.Got += ", then " + clip(p.ending)
	}
	return v
}

// clip makes text fit for a verdict.
func clip(text string) string {
	if len(text) > previewSize {
		text = text[:previewSize-3] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
