package results

import (
	"iter"
	"slices"

	"semvote/aggregators"
	"semvote/results/internal/columns"
)

// Units yields, in the order of the tables, the units that keep accepts, or all
// if it is nil. It reads only the batches that hold one. An error comes last.
func (r *Run) Units(keep func(config, taskID string) bool) iter.Seq2[*Unit, error] {
	return func(yield func(*Unit, error) bool) {
		wanted := func(t TaskRow) bool { return keep == nil || keep(t.Config, t.TaskID) }
		batch := -1
		for tasks, err := range Tasks.batches(r) {
			batch++
			var units []*Unit
			if tasks = slices.DeleteFunc(tasks, func(t TaskRow) bool { return !wanted(t) }); len(tasks) > 0 {
				units, err = r.readUnits(batch, tasks, r.Manifest.Strategies, true)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, u := range units {
				if !yield(u, nil) {
					return
				}
			}
		}
	}
}

// readUnits puts together those of a batch's units that are in tasks, with the
// probes of some strategies. Rules have no use for previews.
func (r *Run) readUnits(batch int, tasks []TaskRow, strategies []string, previews bool) ([]*Unit, error) {
	var units []*Unit
	var ids []string
	byID := map[string]*Unit{} // a batch has one configuration
	for _, t := range tasks {
		u := &Unit{
			Config: t.Config, TaskID: t.TaskID, Prompt: t.Prompt,
			Candidates: make([]Candidate, t.Samples), Verdicts: make([]Verdict, t.Samples),
		}
		units, ids, byID[t.TaskID] = append(units, u), append(ids, t.TaskID), u
	}
	probe := func(task, strategy string) *Probe {
		probes := byID[task].Probes
		return &probes[slices.IndexFunc(probes, func(p Probe) bool { return p.Strategy == strategy })]
	}
	b := &batchReader{run: r, index: batch, filter: columns.Filter{}}
	b.filter.Allow(ids, "task_id")
	b.filter.Allow(strategies, "strategy")

	for _, c := range Candidates.in(b) {
		byID[c.TaskID].Candidates[c.Sample] = Candidate{aggregators.Candidate{Code: c.Code, Valid: c.Valid, ASTHash: c.ASTHash}, c.Raw, c.Refusal, c.Missing}
	}
	for _, v := range Verdicts.in(b) {
		byID[v.TaskID].Verdicts[v.Sample] = Verdict{Base: v.Base, Plus: v.Plus, Kind: v.Kind, Input: v.Input, Expected: v.Expected, Got: v.Got}
	}
	for _, c := range Examples.in(b) {
		byID[c.TaskID].Examples = append(byID[c.TaskID].Examples, c.check())
	}
	for _, c := range Assertions.in(b) {
		byID[c.TaskID].Tests = append(byID[c.TaskID].Tests, c.check())
	}
	for _, p := range Probes.in(b) {
		u := byID[p.TaskID]
		u.Probes = append(u.Probes, Probe{
			Strategy: p.Strategy, Dropped: p.Dropped, Previews: map[uint64]string{},
			Inputs: make([]aggregators.Input, p.Inputs), Outcomes: make([][]aggregators.Outcome, len(u.Candidates)),
		})
	}
	for _, in := range Inputs.in(b) {
		probe(in.TaskID, in.Strategy).Inputs[in.Index] = aggregators.Input{Args: in.Args, Sketch: in.Sketch}
	}
	for _, c := range Clusters.in(b) {
		p, outcomes := probe(c.TaskID, c.Strategy), joinOutcomes(c.Status, c.Digest)
		for _, s := range c.Samples {
			p.Outcomes[s] = outcomes
		}
		for i := 0; previews && i < len(c.Digest); i++ {
			p.Previews[c.Digest[i]] = c.Preview[i]
		}
	}
	if b.err != nil {
		return nil, b.err
	}
	return units, nil
}

// A batchReader reads the same batch of several tables, and keeps the first error.
type batchReader struct {
	run    *Run
	index  int
	filter columns.Filter
	err    error
}

func (t Table[T]) in(b *batchReader) (rows []T) {
	if b.err == nil {
		rows, b.err = t.batch(b.run, b.index, b.filter)
	}
	return rows
}

func (c *CheckRow) check() aggregators.Check {
	return aggregators.Check{Source: c.Source, Count: c.Count, Passed: c.Passed, Outcomes: joinOutcomes(c.Status, c.Digest)}
}
