package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"semvote/internal/pyexec"
	"semvote/results"
)

// writeTables hands the stored units to the tables, by configuration and then
// in the datasets' order, whatever order they were done in.
func (r *runner) writeTables(ctx context.Context, key string, partial bool) error {
	configs := r.Source.Configs()
	plan := results.Plan{Strategies: slices.Sorted(slices.Values(r.strategies)), K: r.K, Rules: r.Rules, Seed: r.Seed}
	for _, c := range configs {
		plan.Configs = append(plan.Configs, c.Name)
	}
	for _, d := range r.Datasets {
		for _, p := range d.Problems {
			plan.Tasks = append(plan.Tasks, p.ID)
		}
	}
	w, err := results.Create(r.folder.dir, plan)
	if err != nil {
		return err
	}
	defer w.Discard()

	counts := tally{missing: map[string]int{}, refused: map[string]int{}, noInputs: map[string]int{}, dropped: map[string]int{}}
	for _, config := range plan.Configs {
		for _, task := range plan.Tasks {
			key, ok := r.units[unitName{config, task}]
			if !ok {
				continue
			}
			u, err := r.folder.load(key)
			if err == nil {
				counts.add(u)
				err = w.Add(u)
			}
			if err != nil {
				return err
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
	m := r.manifest(key, partial)
	r.Source.Describe(&m)
	counts.describe(&m)
	return w.Commit(m, configs)
}

func (r *runner) manifest(key string, partial bool) results.Manifest {
	pool := r.executor.pool
	m := results.Manifest{
		Version: Version, Key: key, Partial: partial,
		Settings: map[string]any{"extract": r.Extract, "timeout": "adaptive", "python_seed": pyexec.Seed},
		Datasets: map[string]string{},
		Python:   pool.Python.Version, Sandbox: pool.Sandbox,
		Jobs: pool.Jobs(), WallSeconds: time.Since(r.began).Seconds(), CPUSeconds: r.cpu.Seconds(),
	}
	if r.remote != nil {
		m.Jobs = max(r.remote.most, 1)
	}
	if r.Timeout > 0 {
		m.Settings["timeout"] = r.Timeout.String()
	}
	for _, d := range r.Datasets {
		m.Datasets[d.Name] = d.SHA256
	}
	return m
}

// A tally counts what a reader of the tables should be told.
type tally struct {
	samples, extracted int
	missing            map[string]int // samples, by module
	refused            map[string]int // samples, by cause
	noInputs, dropped  map[string]int // tasks and inputs, by strategy
}

func (t *tally) add(u *results.Unit) {
	t.samples += len(u.Candidates)
	for _, c := range u.Candidates {
		if c.Raw != "" {
			t.extracted++
		}
		if c.Refusal != "" {
			t.refused[c.Refusal]++
		}
		for _, module := range c.Missing {
			t.missing[module]++
		}
	}
	for _, p := range u.Probes {
		if len(p.Inputs) == 0 {
			t.noInputs[p.Strategy]++
		}
		if p.Dropped > 0 {
			t.dropped[p.Strategy] += p.Dropped
		}
	}
}

func (t *tally) describe(m *results.Manifest) {
	say := func(to *[]string, format string, counts map[string]int) {
		if len(counts) > 0 {
			*to = append(*to, fmt.Sprintf(format, listCounts(counts)))
		}
	}
	if t.extracted > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("Extraction changed %d of %d samples.", t.extracted, t.samples))
	}
	say(&m.Notes, "Replies with no program, which count as failed samples: %s.", t.refused)
	say(&m.Notes, "Generated inputs dropped because they were not Python literals: %s.", t.dropped)
	say(&m.Notes, "Tasks with no usable input, where the rules fall back to first: %s.", t.noInputs)
	say(&m.Warnings, "Samples import modules that this Python lacks: %s. To have them, install them, or name another Python in SEMVOTE_PYTHON.", t.missing)
}

// listCounts names the largest counts, as in "numpy (12), nltk (3)".
func listCounts(counts map[string]int) string {
	const most = 8
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	var parts []string
	for _, name := range names[:min(len(names), most)] {
		parts = append(parts, fmt.Sprintf("%s (%d)", name, counts[name]))
	}
	if len(names) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(parts, ", ")
}
