package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"semvote/aggregators"
	"semvote/results"
)

// A world says how the tasks of one made-up configuration behave.
type world struct {
	config     results.Config
	tasks      int
	samples    int
	strategies []string

	hopeless float64 // share of tasks with no right sample
	sloppy   float64 // chance that a sample of any other task is wrong
	// crash is the share of tasks, by strategy, with an input on which every sample fails.
	crash map[string]float64
	text  string // is put into everything that a model would write
}

const fixtureInputs = 40

// unit makes a task whose samples have one of four behaviours, the first of them right.
func (w world) unit(task int, rng *rand.Rand) *results.Unit {
	u := &results.Unit{Config: w.config.Name, TaskID: fmt.Sprintf("Task/%d%s", task, w.text), Prompt: "def f(x):\n    \"\"\"Double x." + w.text + "\"\"\"\n"}
	position := (float64(task) + 0.5) / float64(w.tasks)
	behaviours := make([]int, w.samples)
	for s := range behaviours {
		if position < w.hopeless || rng.Float64() < w.sloppy {
			behaviours[s] = 1 + rng.IntN(3)
		}
		code := fmt.Sprintf("def f(x):\n    return 2 * x + %d  # %x%s\n", behaviours[s], rng.Uint64(), w.text)
		u.Candidates = append(u.Candidates, results.Candidate{Candidate: aggregators.Candidate{Code: code, Valid: true, ASTHash: fmt.Sprint(s)}})
		verdict := results.Verdict{Base: true, Plus: true}
		if b := behaviours[s]; b > 0 {
			verdict = results.Verdict{Base: b == 1, Kind: "wrong", Input: "(1,)", Expected: "2", Got: fmt.Sprint(2+b, w.text)}
		}
		u.Verdicts = append(u.Verdicts, verdict)
	}
	for _, strategy := range w.strategies {
		p := results.Probe{Strategy: strategy, Previews: map[uint64]string{0: "ValueError"}}
		rows := make([][]aggregators.Outcome, 4)
		for i := range fixtureInputs {
			p.Inputs = append(p.Inputs, aggregators.Input{Args: fmt.Sprintf("(%d,)%s", i, w.text), Sketch: "small" + w.text})
			for b := range rows {
				value := 2*i + b*int(one(i%3 == 2)) // it takes three inputs to tell them apart
				outcome := aggregators.Outcome{Digest: uint64(1 + value)}
				p.Previews[outcome.Digest] = fmt.Sprint(value, w.text)
				if i == 0 && 1-position < w.crash[strategy] {
					outcome = aggregators.Outcome{Status: aggregators.Raised}
				}
				rows[b] = append(rows[b], outcome)
			}
		}
		for _, b := range behaviours {
			p.Outcomes = append(p.Outcomes, rows[b])
		}
		u.Probes = append(u.Probes, p)
	}
	return u
}

// ordinary is a configuration in which voting helps.
func ordinary(name string) world {
	return world{
		config: results.Config{Name: name, Dataset: "made-up"}, tasks: 60, samples: 12, strategies: []string{"sketch", "fuzz"},
		hopeless: 0.1, sloppy: 0.35, crash: map[string]float64{"fuzz": 0.2},
	}
}

// newRun stores the worlds' tasks as a run, and opens it.
func newRun(t *testing.T, m results.Manifest, worlds ...world) *results.Run {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	var plan results.Plan
	var units []*results.Unit
	var configs []results.Config
	for _, w := range worlds {
		configs, plan.Configs = append(configs, w.config), append(plan.Configs, w.config.Name)
		for task := range w.tasks {
			units = append(units, w.unit(task, rng))
			plan.Tasks = appendNew(plan.Tasks, units[len(units)-1].TaskID)
		}
		for _, strategy := range w.strategies {
			plan.Strategies = appendNew(plan.Strategies, strategy)
		}
	}
	for _, name := range []string{consensus, semantic, weighted, mbrExec, majority, first} {
		rule, _ := aggregators.Named(name)
		plan.Rules = append(plan.Rules, rule)
	}
	dir := t.TempDir()
	w, err := results.Create(dir, plan)
	check(t, err)
	for _, u := range units {
		err = cmp.Or(err, w.Add(u))
	}
	check(t, cmp.Or(err, w.Commit(m, configs)))
	r, err := results.Open(dir)
	check(t, err)
	t.Cleanup(r.Close)
	return r
}

// written makes and writes the report of the worlds.
func written(t *testing.T, m results.Manifest, worlds ...world) *Report {
	t.Helper()
	report, err := New(newRun(t, m, worlds...))
	check(t, err)
	check(t, report.Write(report.run.Dir))
	return report
}

// paperLike is a study in which the paper's claims are true, but for that on strategies.
func paperLike() []world {
	var worlds []world
	for i, level := range []string{"high", "low", "medium"} {
		crash := []float64{0.35, 0.6, 0.5}[i]
		worlds = append(worlds, world{
			config: results.Config{Name: "flash-" + level, Dataset: "made-up", Model: "flash", Thinking: level, InputTokens: 1200, OutputTokens: 1_034_000, Cost: 3.1},
			tasks:  100, samples: 30, strategies: []string{"sketch"},
			hopeless: 0.1, sloppy: []float64{0.05, 0.3, 0.2}[i], crash: map[string]float64{"sketch": crash},
		})
	}
	return worlds
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
