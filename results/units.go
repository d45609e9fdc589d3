package results

import (
	"fmt"
	"iter"
	"slices"

	"semvote/aggregators"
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
				units, err = r.readUnits(batch, tasks, parts{previews: true})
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

// parts says how much of a unit to put together.
type parts struct {
	strategies []string // nil means all
	previews   bool
}

// readUnits puts together those of a batch's units that are in tasks.
func (r *Run) readUnits(batch int, tasks []TaskRow, want parts) (units []*Unit, err error) {
	defer func() {
		if cause := recover(); cause != nil { // an index out of range
			units, err = nil, r.damaged(string(Tasks), fmt.Errorf("the other tables disagree with it: %v", cause))
		}
	}()
	byID := map[string]*Unit{} // a batch has one configuration
	for _, t := range tasks {
		u := &Unit{
			Config: t.Config, TaskID: t.TaskID, Prompt: t.Prompt,
			Candidates: make([]Candidate, t.Samples), Verdicts: make([]Verdict, t.Samples),
		}
		units, byID[t.TaskID] = append(units, u), u
	}
	probe := func(task, strategy string) *Probe {
		if u := byID[task]; u != nil {
			if i := slices.IndexFunc(u.Probes, func(p Probe) bool { return p.Strategy == strategy }); i >= 0 {
				return &u.Probes[i]
			}
		}
		return nil
	}

	each(r, Candidates, batch, &err, func(c *CandidateRow) {
		if u := byID[c.TaskID]; u != nil {
			u.Candidates[c.Sample] = Candidate{aggregators.Candidate{Code: c.Code, Valid: c.Valid, ASTHash: c.ASTHash}, c.Raw, c.Refusal, c.Missing}
		}
	})
	each(r, Verdicts, batch, &err, func(v *VerdictRow) {
		if u := byID[v.TaskID]; u != nil {
			u.Verdicts[v.Sample] = Verdict{Base: v.Base, Plus: v.Plus, Kind: v.Kind, Input: v.Input, Expected: v.Expected, Got: v.Got}
		}
	})
	each(r, Examples, batch, &err, func(c *CheckRow) {
		if u := byID[c.TaskID]; u != nil {
			u.Examples = append(u.Examples, c.check())
		}
	})
	each(r, Assertions, batch, &err, func(c *CheckRow) {
		if u := byID[c.TaskID]; u != nil {
			u.Tests = append(u.Tests, c.check())
		}
	})
	each(r, Probes, batch, &err, func(p *ProbeRow) {
		if u := byID[p.TaskID]; u != nil && (want.strategies == nil || slices.Contains(want.strategies, p.Strategy)) {
			u.Probes = append(u.Probes, Probe{
				Strategy: p.Strategy, Dropped: p.Dropped, Previews: map[uint64]string{},
				Inputs: make([]aggregators.Input, p.Inputs), Outcomes: make([][]aggregators.Outcome, len(u.Candidates)),
			})
		}
	})
	each(r, Inputs, batch, &err, func(in *InputRow) {
		if p := probe(in.TaskID, in.Strategy); p != nil {
			p.Inputs[in.Index] = aggregators.Input{Args: in.Args, Sketch: in.Sketch}
		}
	})
	each(r, Clusters, batch, &err, func(c *ClusterRow) {
		if p := probe(c.TaskID, c.Strategy); p != nil {
			outcomes := joinOutcomes(c.Status, c.Digest)
			for _, s := range c.Samples {
				p.Outcomes[s] = outcomes
			}
			for i := 0; want.previews && i < len(c.Digest); i++ {
				p.Previews[c.Digest[i]] = c.Preview[i]
			}
		}
	})
	return units, err
}

// each calls f with the rows of one batch, unless there has been an error.
func each[T any](r *Run, t Table[T], batch int, err *error, f func(*T)) {
	if *err != nil {
		return
	}
	var rows []T
	rows, *err = t.batch(r, batch)
	for i := range rows {
		f(&rows[i])
	}
}

func (c *CheckRow) check() aggregators.Check {
	return aggregators.Check{Source: c.Source, Count: c.Count, Passed: c.Passed, Outcomes: joinOutcomes(c.Status, c.Digest)}
}
