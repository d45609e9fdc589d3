package results

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"semvote/aggregators"
)

// A shape is the size of a synthetic run.
type shape struct {
	configs, tasks, samples, inputs, assertions int
	strategies                                  []string
	seed                                        uint64
}

var small = shape{configs: 3, tasks: 40, samples: 8, inputs: 6, assertions: 3, strategies: []string{"sketch", "fuzz"}}

func configName(c int) string { return fmt.Sprint("model-", c) }
func taskName(t int) string   { return fmt.Sprint("Task/", t) }

func (s shape) plan() Plan {
	p := Plan{Strategies: s.strategies, Seed: 7}
	for c := range s.configs {
		p.Configs = append(p.Configs, configName(c))
	}
	for t := range s.tasks + s.configs {
		p.Tasks = append(p.Tasks, taskName(t))
	}
	return p
}

// unit makes a task whose samples fall into a few kinds. Kind 0 is right, kind
// 1 passes only the base tests, and the first task has no inputs.
func (s shape) unit(config, task int) *Unit {
	rng := rand.New(rand.NewPCG(s.seed, uint64(config<<32|task)))
	u := &Unit{Config: configName(config), TaskID: taskName(task), Prompt: fmt.Sprintf("def f%d(x): ...", task)}
	kinds, hard := make([]int, s.samples), rng.Float64()*rng.Float64()*1.5
	for i := range kinds {
		if rng.Float64() < hard {
			kinds[i] = 1 + rng.IntN(5)
		}
		code := fmt.Sprintf("def f%d(x):\n    # é%*x\n    return %d\n", task, 100+rng.IntN(900), rng.Uint64(), kinds[i])
		c := Candidate{Candidate: aggregators.Candidate{Code: code, Valid: true, ASTHash: fmt.Sprint(kinds[i], rng.IntN(4))}}
		v := Verdict{Base: kinds[i] <= 1, Plus: kinds[i] == 0}
		if !v.Plus {
			v.Kind, v.Input, v.Expected, v.Got = "wrong", "(1,)", "0", "=1+1"
		}
		if rng.IntN(30) == 0 {
			c = Candidate{Candidate: aggregators.Candidate{Code: "def ("}, Raw: "Here:\ndef (", Refusal: "truncated", Missing: []string{"sympy"}}
			v = Verdict{Kind: "syntax"}
		}
		u.Candidates, u.Verdicts = append(u.Candidates, c), append(u.Verdicts, v)
	}

	for _, strategy := range s.strategies {
		p := Probe{Strategy: strategy, Dropped: task % 2, Outcomes: make([][]aggregators.Outcome, s.samples), Previews: map[uint64]string{}}
		var rows [6][]aggregators.Outcome
		for i := range s.inputs * min(task, 1) {
			p.Inputs = append(p.Inputs, aggregators.Input{Args: fmt.Sprintf("([%d, 2],)", rng.IntN(1000)), Sketch: fmt.Sprint("class ", i/5)})
			usual := aggregators.Outcome{Digest: rng.Uint64()}
			if rng.IntN(10*s.inputs) == 0 {
				usual.Status = aggregators.Raised
			}
			for kind := range rows {
				o := usual
				if rng.IntN(20) < kind {
					o = aggregators.Outcome{Status: aggregators.Status(rng.IntN(8) % 5 % 4), Digest: rng.Uint64()}
				}
				rows[kind] = append(rows[kind], o)
			}
		}
		var previewed [len(rows)]bool
		for i, kind := range kinds {
			if u.Candidates[i].Valid {
				p.Outcomes[i] = rows[kind]
				for j := 0; !previewed[kind] && j < len(rows[kind]); j++ {
					p.Previews[rows[kind][j].Digest] = fmt.Sprintf("[%d]", rows[kind][j].Digest>>(rows[kind][j].Digest%64))
				}
				previewed[kind] = true
			}
		}
		u.Probes = append(u.Probes, p)
	}

	check := func(source string) aggregators.Check {
		c, passes := aggregators.Check{Source: source, Count: 1 + rng.IntN(2)}, rng.IntN(6)
		for i, kind := range kinds {
			c.Passed = append(c.Passed, kind <= passes && u.Candidates[i].Valid)
			c.Outcomes = append(c.Outcomes, aggregators.Outcome{Digest: uint64(max(kind, passes))})
		}
		return c
	}
	if len(s.strategies) > 0 {
		u.Examples = append(u.Examples, check("assert f(1) == 0"))
	}
	for i := 0; i < s.assertions && config == 0 && task%4 == 3; i++ { // so that some rules apply to one configuration, and not from its start
		u.Tests = append(u.Tests, check(fmt.Sprintf("assert f(%d) == 0", i)))
	}
	return u
}

// each calls f with every unit. Each configuration starts one task after the last.
func (s shape) each(f func(*Unit)) {
	for c := range s.configs {
		for t := range s.tasks {
			f(s.unit(c, t+c))
		}
	}
}

func (s shape) write(dir string) error {
	w, err := Create(dir, s.plan())
	if err != nil {
		return err
	}
	s.each(func(u *Unit) { _ = w.Add(u) }) // Commit returns the first error
	return w.Commit(Manifest{Key: fmt.Sprint(s.seed)}, []Config{{Name: configName(0), Dataset: "made-up", Cost: 1.5}})
}

func (s shape) run(t testing.TB) *Run {
	t.Helper()
	dir := t.TempDir()
	must(t, s.write(dir))
	return open(t, dir)
}

func open(t testing.TB, dir string) *Run {
	t.Helper()
	r, err := Open(dir)
	must(t, err)
	t.Cleanup(r.Close)
	return r
}

func read[T any](t testing.TB, r *Run, table Table[T]) []T {
	t.Helper()
	rows, err := table.Read(r)
	must(t, err)
	return rows
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// BenchmarkRun writes and reads a run of the paper's size, and one of ten times that.
func BenchmarkRun(b *testing.B) {
	for _, configs := range []int{18, 180} {
		s := shape{configs: configs, tasks: 250, samples: 50, inputs: 50, strategies: []string{"sketch", "direct", "fuzz", "examples"}}
		dir := b.TempDir()
		b.Run(fmt.Sprint(configs, "/write"), func(b *testing.B) {
			for b.Loop() {
				must(b, s.write(dir))
			}
		})
		b.Run(fmt.Sprint(configs, "/compare"), func(b *testing.B) {
			for b.Loop() {
				_, err := open(b, dir).Compare(Query{})
				must(b, err)
			}
		})
	}
}
