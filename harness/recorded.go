package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/memo"
	"semvote/internal/textfile"
	"semvote/internal/usage"
	"semvote/results"
)

// A Pool is one configuration's recorded samples.
type Pool struct {
	Name            string // empty to name it after the file
	Path            string
	CodeField       string // empty for the usual fields
	Model, Thinking string // where known

	// Samples, by task id, stand in for the file at Path.
	Samples map[string][]datasets.Sample
}

// Recorded is the Source for samples that already exist. It holds one pool in
// memory at a time.
type Recorded struct {
	Datasets   []*datasets.Dataset
	Pools      []Pool
	Strategies []inputgen.Strategy // none to grade only
	Tests      string              // a file of generated assertions, or empty

	configs []results.Config
	tests   map[string][]string
	notes   []string
	first   *datasets.SampleFile // kept from Check, so that a lone pool is read once
}

func (p Pool) name() string {
	if p.Name != "" {
		return p.Name
	}
	return datasets.Stem(p.Path)
}

func (p Pool) read(sets []*datasets.Dataset) (*datasets.SampleFile, error) {
	if p.Samples != nil {
		return &datasets.SampleFile{ByTask: p.Samples}, nil
	}
	return datasets.ReadSamples(p.Path, p.CodeField, sets)
}

// Key hashes the files as they are stored.
func (r *Recorded) Key() (string, error) {
	var parts []any
	for _, p := range r.Pools {
		if p.Samples == nil {
			hash, err := datasets.HashSamples(p.Path)
			if err != nil {
				return "", err
			}
			parts = append(parts, hash)
		}
		parts = append(parts, p.name(), p.CodeField, p.Model, p.Thinking, p.Samples)
	}
	for _, s := range r.Strategies {
		parts = append(parts, s.Name, s.Hash)
	}
	if r.Tests != "" {
		hash, err := datasets.HashSamples(r.Tests)
		if err != nil {
			return "", err
		}
		parts = append(parts, hash)
	}
	return memo.KeyOf(parts).String(), nil
}

// Check reads every file through.
func (r *Recorded) Check() (Outline, error) {
	outline := Outline{Votes: len(r.Strategies) > 0}
	r.configs, r.notes = nil, nil
	if err := r.checkNames(); err != nil {
		return outline, err
	}
	for i, p := range r.Pools {
		file, err := p.read(r.Datasets)
		if err != nil {
			return outline, err
		}
		if i == 0 {
			r.first = file
		}
		var names []string
		for _, d := range r.Datasets {
			if n := len(file.Problems(d)); n > 0 {
				outline.Jobs, names = outline.Jobs+n, append(names, d.Name)
				if n < len(d.Problems) && len(r.Pools) == 1 {
					r.notes = append(r.notes, fmt.Sprintf("The samples cover %d of %d tasks of %s; scores are over those.", n, len(d.Problems), d.Name))
				}
			}
		}
		if len(names) == 0 {
			return outline, usage.Errorf("%s has no sample for any of the chosen tasks: check --dataset and --tasks", textfile.Name(p.Path))
		}
		if s := file.Skipped; s.Tasks > 0 {
			r.notes = append(r.notes, fmt.Sprintf("%s: skipped %d samples of %d tasks that are not in the dataset, such as %s.", p.name(), s.Samples, s.Tasks, s.First))
		}
		r.configs = append(r.configs, results.Config{Name: p.name(), Dataset: strings.Join(names, ","), Model: p.Model, Thinking: p.Thinking})
	}
	if r.Tests != "" {
		file, err := datasets.ReadTests(r.Tests, r.Datasets)
		if err != nil {
			return outline, err
		}
		r.tests = file.ByTask
	}
	return outline, nil
}

func (r *Recorded) checkNames() error {
	if len(r.Pools) == 0 {
		return usage.Errorf("there are no samples: name a file with --samples")
	}
	seen := map[string]bool{}
	for _, p := range r.Pools {
		if seen[p.name()] {
			return usage.Errorf("two sample files would both be the configuration %q: name them, as in --samples NAME=FILE", p.name())
		}
		if p.name() == results.Pooled && len(r.Pools) > 1 {
			return usage.Errorf("%q stands for all configurations together: name %s otherwise, as in --samples NAME=FILE", results.Pooled, p.Path)
		}
		seen[p.name()] = true
	}
	for i, s := range r.Strategies {
		if slices.ContainsFunc(r.Strategies[:i], func(t inputgen.Strategy) bool { return t.Name == s.Name }) {
			return usage.Errorf("two input strategies are both named %q: drop one, or rename its file", s.Name)
		}
	}
	return nil
}

// Configs returns a configuration for each pool.
func (r *Recorded) Configs() []results.Config { return r.configs }

// Jobs emits the pools one after another.
func (r *Recorded) Jobs(_ context.Context, _ string, emit func(Job) error) (err error) {
	for _, p := range r.Pools {
		file := r.first
		if r.first = nil; file == nil {
			if file, err = p.read(r.Datasets); err != nil {
				return err
			}
		}
		for _, d := range r.Datasets {
			for _, problem := range file.Problems(d) {
				job := Job{Config: p.name(), Problem: problem, Samples: file.ByTask[problem.ID], Tests: r.tests[problem.ID]}
				for _, s := range r.Strategies {
					set, err := s.Inputs(problem)
					if err != nil {
						return err
					}
					job.Inputs = append(job.Inputs, set)
				}
				if err := emit(job); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Describe says what was skipped.
func (r *Recorded) Describe(m *results.Manifest) {
	m.Notes = append(m.Notes, r.notes...)
	inputs := map[string]string{}
	for _, s := range r.Strategies {
		inputs[s.Name] = s.Hash
	}
	m.Settings["inputs"] = inputs
}
