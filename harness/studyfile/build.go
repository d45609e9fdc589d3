package studyfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"semvote/datasets"
	"semvote/harness"
	"semvote/harness/live"
	"semvote/harness/prompts"
	"semvote/inputgen"
	"semvote/internal/llm"
	"semvote/internal/usage"
)

// Build checks the study and opens its datasets. The study's Source is a
// *live.Source if it asks anything of a model, and else a *harness.Recorded.
func (f *File) Build(ctx context.Context, buying live.Buying) (harness.Study, error) {
	study := harness.Study{Settings: harness.Settings{Extract: f.Extract, Timeout: f.Timeout.Duration}, Seed: f.Seed}
	plan, err := f.plan()
	if err != nil {
		return study, usage.Errorf("%s: %w", f.name, err)
	}
	if study.Datasets, err = datasets.Open(ctx, strings.Join(f.Datasets, ",")); err != nil {
		return study, err
	}
	if study.Datasets, err = datasets.Select(study.Datasets, f.Tasks); err != nil {
		return study, err
	}
	plan.Datasets, plan.Buying = study.Datasets, buying

	asks := len(f.Models) > 0 || f.Writer != nil
	var offline []inputgen.Strategy
	var names []string
	for _, name := range f.Strategies {
		strategy := live.Strategy{Ask: prompts.Kind(name)}
		if !asks || f.Bundled || name != inputgen.Sketch && name != inputgen.Direct {
			opened, err := inputgen.Open(name, f.Seed, study.Datasets...)
			if err != nil {
				return study, err
			}
			name, strategy, offline = opened.Name, live.Strategy{Offline: opened}, append(offline, opened)
		}
		if slices.Contains(names, name) {
			return study, usage.Errorf("%s: two input strategies are both named %q: drop one, or rename its file", f.name, name)
		}
		names, plan.Strategies = append(names, name), append(plan.Strategies, strategy)
	}
	study.Source = &harness.Recorded{Datasets: study.Datasets, Pools: plan.Pools, Strategies: offline, Tests: f.TestsFile}
	if asks {
		study.Source = live.New(plan)
	}
	return study, nil
}

// plan returns all of the plan that needs no dataset.
func (f *File) plan() (live.Plan, error) {
	plan := live.Plan{N: f.N, Tests: f.Tests, TestsFile: f.TestsFile, FirstSeed: f.SampleSeed, Prompts: prompts.New(f.K, f.M)}
	if err := f.check(); err != nil {
		return plan, err
	}
	for kind, path := range f.Prompts {
		if err := plan.Prompts.Replace(prompts.Kind(kind), path); err != nil {
			return plan, err
		}
	}
	for _, p := range f.Pools {
		if p.Samples == "" {
			return plan, errors.New(`a [[pools]] table lacks its file: add samples = "FILE"`)
		}
		plan.Pools = append(plan.Pools, harness.Pool{Name: p.Name, Path: p.Samples, CodeField: p.CodeField, Model: p.Model, Thinking: p.Thinking})
	}
	var names []string
	for _, m := range f.Models {
		if slices.Contains(names, m.name()) {
			return plan, fmt.Errorf("two models are both %q: give each its own name", m.name())
		}
		model, err := m.build(f.Sampling)
		if err != nil {
			return plan, err
		}
		names, plan.Models = append(names, m.name()), append(plan.Models, model)
	}
	if f.Writer == nil {
		return plan, nil
	}
	writer := *f.Writer
	writer.Name = cmp.Or(writer.Name, "writer")
	if slices.Contains(names, writer.Name) || len(writer.Thinking) > 1 {
		return plan, errors.New("the [writer] needs a name that no model has, and at most one thinking level")
	}
	var err error
	plan.Writer, err = writer.build(f.Sampling)
	return plan, err
}

func (f *File) check() error {
	switch {
	case len(f.Datasets) == 0:
		return errors.New(`there is no dataset: add datasets = ["humaneval+"] at the top`)
	case len(f.Strategies) == 0:
		return errors.New(`there is no input strategy: add strategies = ["sketch"] at the top`)
	case len(f.Models) == 0 && len(f.Pools) == 0:
		return errors.New("there is nothing to run: add a [[models]] or a [[pools]] table")
	case len(f.Models) > 0 && len(f.Pools) > 0:
		return errors.New("a study has [[models]] or [[pools]], and not both: make two studies")
	case f.Tests > 0 && len(f.Models) == 0 && f.Writer == nil:
		return errors.New("no model is there to write the tests: add a [writer], or use tests_file")
	}
	return cmp.Or(
		within("n", f.N, 1, datasets.MaxSamplesPerTask),
		within("k", f.K, 1, inputgen.MaxInputs),
		within("m", f.M, 1, inputgen.MaxInputs),
		within("k × m", f.K*f.M, 1, inputgen.MaxInputs),
		within("tests", f.Tests, 0, 1000),
		within("sample_seed", f.SampleSeed, 1, math.MaxInt32-datasets.MaxSamplesPerTask),
		f.Extract.Check(),
	)
}

func within[T int | float64](key string, value, least, most T) error {
	if value >= least && value <= most { // false for NaN
		return nil
	}
	return fmt.Errorf("%s is %v: give a number from %v to %v", key, value, least, most)
}

func (m Model) build(study Sampling) (*live.Model, error) {
	if m.Model == "" {
		return nil, errors.New(`a [[models]] or [writer] table lacks its model: add model = "NAME"`)
	}
	endpoint, err := llm.Endpoint{
		Model: m.Model, Provider: m.Provider, BaseURL: m.BaseURL, KeyEnv: m.KeyEnv,
		Concurrency: m.Concurrency, Timeout: m.RequestTimeout.Duration,
	}.Resolve()
	if err != nil {
		return nil, err
	}
	model := &live.Model{
		Name: m.name(), Endpoint: endpoint, Thinking: m.Thinking,
		Temperature: cmp.Or(m.Temperature, study.Temperature), MaxTokens: cmp.Or(m.MaxTokens, study.MaxTokens),
	}
	errs := []error{
		within("max_tokens", model.MaxTokens, 0, 10_000_000),
		within("temperature", *cmp.Or(model.Temperature, new(0.0)), 0, 2),
		within("concurrency", endpoint.Concurrency, 1, 4096),
	}
	levels := []string{"minimal", "low", "medium", "high", "xhigh"}
	if endpoint.Provider == llm.OpenAI {
		levels = append(levels, "none", "max")
	}
	for _, level := range m.Thinking {
		if !slices.Contains(levels, level) {
			errs = append(errs, fmt.Errorf("there is no thinking level %q: use one of %s", level, strings.Join(levels, ", ")))
		}
	}
	if m.Price != nil {
		if m.Price.Input == nil || m.Price.Output == nil {
			return nil, fmt.Errorf("%s: price needs both input and output", m.name())
		}
		model.Price = &live.Price{Input: *m.Price.Input, Output: *m.Price.Output}
		errs = append(errs, within("price.input", model.Price.Input, 0, 10_000), within("price.output", model.Price.Output, 0, 10_000))
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, fmt.Errorf("%s: %w", m.name(), err)
	}
	return model, nil
}
