package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/pyexec"
	"semvote/internal/usage"
	"semvote/results"
)

// MaxPrograms bounds the candidates of one Select.
const MaxPrograms = 10_000

// A Query asks which of several Python programs to trust. Only Entry and
// Programs are required.
type Query struct {
	Entry    string   // the function that each program defines
	Programs []string // source, or a model's reply that holds it
	Names    []string // of the programs, for messages; they are numbered if nil

	// Prompt is the task's signature and docstring. If it is empty, the examples
	// and type hints that the programs share stand in for it.
	Prompt string

	Inputs []string // each a tuple of Python literals, such as "([3, 1], 2)"
	Tests  []string // assert statements; they count as examples do

	// Strategies give further inputs: fuzz or examples and, with a Model, sketch or
	// direct. Without Strategies or Inputs it is sketch with a Model, else fuzz.
	Strategies     []string
	Model, BaseURL string
	Seed           uint64

	Paths    []string      // folders that the programs may read and import from
	Deadline time.Duration // pick on what is known by then; 0 for no deadline
	Settings
	Jobs      int // workers; 0 for one per core
	NoSandbox bool
}

// Select runs the programs, confined, on shared inputs, and picks one by
// [aggregators.Consensus]. It needs no benchmark, and stores nothing.
func Select(ctx context.Context, q Query) (*Selection, error) {
	var end time.Time
	if q.Deadline > 0 {
		end = time.Now().Add(q.Deadline)
	}
	if err := q.normalise(); err != nil {
		return nil, err
	}
	jobs := min(q.Jobs, len(q.Programs))
	pool, err := pyexec.Start(ctx, pyexec.Options{Jobs: jobs, NoSandbox: q.NoSandbox, Paths: q.Paths})
	if err != nil {
		return nil, err
	}
	s := &selector{query: q, execution: &execution{Executor: &Executor{pool: pool}, Settings: q.Settings}}
	selection, err := s.choose(ctx, end)
	if err := errors.Join(err, pool.Close()); err != nil {
		return nil, err
	}
	return selection, nil
}

// normalise checks q, and fills in what it leaves open.
func (q *Query) normalise() error {
	switch q.Entry = strings.TrimSpace(q.Entry); {
	case q.Entry == "":
		return usage.Errorf("there is no function to call: name it with --entry")
	case len(q.Programs) == 0 || len(q.Programs) > MaxPrograms:
		return usage.Errorf("there are %d programs: give from 1 to %d", len(q.Programs), MaxPrograms)
	case q.Names != nil && len(q.Names) != len(q.Programs):
		return usage.Errorf("there are %d names for %d programs: give one each, or none", len(q.Names), len(q.Programs))
	case len(q.Inputs) > inputgen.MaxInputs || len(q.Tests) > inputgen.MaxInputs:
		return usage.Errorf("there are %d inputs and %d assertions: keep at most %d of each", len(q.Inputs), len(q.Tests), inputgen.MaxInputs)
	case q.Deadline < 0 || q.Timeout < 0:
		return usage.Errorf("a deadline or timeout is negative: give a time such as 5s")
	}
	for i := len(q.Names); i < len(q.Programs); i++ {
		q.Names = append(q.Names, fmt.Sprint("program ", i))
	}
	q.Paths = slices.Clone(q.Paths)
	for i, path := range q.Paths {
		info, err := os.Stat(path)
		if err != nil || !info.IsDir() {
			return usage.Errorf("the import path %s is no folder: name the folder that holds the modules", path)
		}
		if q.Paths[i], err = filepath.Abs(path); err != nil {
			return err
		}
	}
	return cmp.Or(q.Extract.Check(), q.checkInputs())
}

// A selector is a Select under way.
type selector struct {
	*execution
	query  Query
	unit   results.Unit
	probed results.Probe
}

func (s *selector) choose(ctx context.Context, end time.Time) (*Selection, error) {
	setup, cancel := until(ctx, end)
	defer cancel()
	claims, inputs, err := s.setUp(setup)
	if err != nil && setup.Err() != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("the deadline of %s passed before any program could run: allow more time", s.query.Deadline)
	} else if err != nil {
		return nil, err
	}

	var r *ration
	for _, limit := range []time.Duration{quickLoad, slowLoad} {
		r = newRation(s.pool, s.programs, max(limit, s.Timeout), end)
		s.run = r.run
		if err := s.gather(ctx, claims, inputs); err != nil {
			return nil, err
		}
		if !r.mostLoadSlowly() {
			break
		}
	}
	for sample, program := range s.of {
		if program >= 0 {
			if failure := r.accounts[s.programs[program]].loadFailure; failure != nil {
				s.reject(sample, "fails to load: "+failure.String())
			}
		}
	}
	if err := s.checkAnyLeft(); err != nil {
		return nil, err
	}
	if r.cut() > 0 {
		s.probed = reached(s.probed)
	}
	return s.describe(r), nil
}

func until(ctx context.Context, end time.Time) (context.Context, context.CancelFunc) {
	if end.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, end)
}

// setUp compiles the programs, and finds what to try them on.
func (s *selector) setUp(ctx context.Context) ([]claim, []aggregators.Input, error) {
	s.Problem = datasets.Problem{Prompt: s.query.Prompt, Entry: s.query.Entry}
	for _, text := range s.query.Programs {
		s.Samples = append(s.Samples, datasets.Sample{Text: text})
	}
	if err := s.prepare(ctx, &s.unit); err != nil {
		return nil, nil, err
	}
	var sources []string
	for sample, program := range s.of {
		if program < 0 {
			s.reject(sample, "does not compile: "+s.unit.Verdicts[sample].Got)
		} else {
			sources = append(sources, s.unit.Candidates[sample].Code)
		}
	}
	if err := s.checkAnyLeft(); err != nil {
		return nil, nil, err
	}
	return s.query.trials(ctx, sources)
}

// gather runs every program on the claims and then, since they are the weaker
// evidence should time run out, on the inputs.
func (s *selector) gather(ctx context.Context, claims []claim, inputs []aggregators.Input) (err error) {
	if len(claims)+len(inputs) == 0 { // at least see which programs load
		if _, err := s.observe(ctx, s.programs, []pyexec.Call{{Statement: "pass", Limit: minCallLimit}}, false); err != nil {
			return err
		}
	}
	if s.unit.Examples, err = s.check(ctx, claims, true); err != nil {
		return err
	}
	s.probed, err = s.probe(ctx, inputgen.Set{Inputs: inputs}, true)
	return err
}

// reject takes a sample out of the vote. Its verdict holds the reason.
func (s *selector) reject(sample int, reason string) {
	s.unit.Candidates[sample].Valid = false
	s.unit.Verdicts[sample].Got = reason
}

func (s *selector) checkAnyLeft() error {
	if slices.ContainsFunc(s.unit.Candidates, func(c results.Candidate) bool { return c.Valid }) {
		return nil
	}
	reason, mend := s.unit.Verdicts[0].Got, ""
	switch {
	case strings.Contains(reason, "ModuleNotFoundError"):
		mend = "; name the module's folder with --path, or a Python that has it in SEMVOTE_PYTHON"
	case strings.Contains(reason, "does not define"):
		mend = "; check --entry against what it defines: " + cmp.Or(strings.Join(s.programs[s.of[0]].Defines, ", "), "nothing")
	}
	return usage.Errorf("no program can run; %s %s%s", s.query.Names[0], reason, mend)
}
