package results

import (
	"encoding/json"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"semvote/aggregators"
	"semvote/internal/usage"
	"semvote/results/internal/columns"
)

// An evidenceRow is an aggregators.Evidence with the names that a pick needs.
// It is made from the Evidence alone, so no verdict can reach it.
type evidenceRow struct {
	Config     string              `json:"config"`
	TaskID     string              `json:"task_id"`
	Strategy   string              `json:"strategy,omitempty"`
	Inputs     []evidenceInput     `json:"inputs"`
	Candidates []evidenceCandidate `json:"candidates"`
	Examples   []evidenceCheck     `json:"examples"`
	Assertions []evidenceCheck     `json:"assertions"`
}

type evidenceInput struct {
	Args   string `json:"args"`
	Sketch string `json:"sketch,omitempty"`
}

type evidenceCandidate struct {
	Sample  int      `json:"sample"`
	Code    string   `json:"code"`
	Valid   bool     `json:"valid"`
	ASTHash string   `json:"ast_hash,omitempty"`
	Status  []string `json:"status"` // by input, as is Digest
	Digest  []uint64 `json:"digest"`
}

type evidenceCheck struct {
	Source string   `json:"source"`
	Count  int      `json:"count"`
	Passed []bool   `json:"passed"` // by sample, as are the next two
	Status []string `json:"status"`
	Digest []uint64 `json:"digest"`
}

func newEvidenceRow(config, task, strategy string, e *aggregators.Evidence) evidenceRow {
	checks := func(checks []aggregators.Check) (rows []evidenceCheck) {
		for _, c := range checks {
			status, digest := splitOutcomes(c.Outcomes)
			rows = append(rows, evidenceCheck{c.Source, c.Count, c.Passed, status, digest})
		}
		return rows
	}
	row := evidenceRow{Config: config, TaskID: task, Strategy: strategy, Examples: checks(e.Examples), Assertions: checks(e.Tests)}
	for _, in := range e.Inputs {
		row.Inputs = append(row.Inputs, evidenceInput{in.Args, in.Sketch})
	}
	for s, c := range e.Candidates {
		candidate := evidenceCandidate{Sample: s, Code: c.Code, Valid: c.Valid, ASTHash: c.ASTHash}
		if len(e.Outcomes) > 0 {
			candidate.Status, candidate.Digest = splitOutcomes(e.Outcomes[s])
		}
		row.Candidates = append(row.Candidates, candidate)
	}
	return row
}

func (r *Run) evidence(f columns.Filter) columns.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for u, err := range r.Units(allowed(f)) {
			if err != nil {
				yield(nil, err)
				return
			}
			var rows []evidenceRow
			for _, p := range u.probesOrNone() {
				if f.Allows("strategy", p.Strategy) {
					rows = append(rows, newEvidenceRow(u.Config, u.TaskID, p.Strategy, u.Evidence(&p)))
				}
			}
			if !yield(columns.Encode(rows), nil) {
				return
			}
		}
	}
}

// A pickedRow is a line of a sample file. An abstention has an empty solution,
// so that any grader counts it as wrong.
type pickedRow struct {
	TaskID     string      `json:"task_id"`
	Solution   string      `json:"solution"`
	Config     string      `json:"config"`
	Strategy   string      `json:"strategy"`
	Aggregator string      `json:"aggregator"`
	Sample     SampleIndex `json:"sample"`
}

// picked returns the programs of the first selected rule and strategy.
func (r *Run) picked(s *selection, f columns.Filter) ([]pickedRow, error) {
	if len(s.named.Aggregators) > 1 || len(s.named.Strategies) > 1 {
		return nil, usage.Errorf("the picked programs are those of one rule and one input strategy: name one of each")
	}
	if err := r.oneForEachTask(f); err != nil {
		return nil, err
	}
	picks, err := Picks.where(r, func(p *Pick) bool {
		return p.Strategy == s.Strategies[0] && p.Aggregator == s.Aggregators[0] && allowed(f)(p.Config, p.TaskID)
	})
	if err != nil {
		return nil, err
	} else if len(picks) == 0 {
		return nil, usage.Errorf("%s has no picks of %s: name a rule, in a folder made with semvote run", r.Dir, s.Aggregators[0])
	}
	rows, byTask := make([]pickedRow, len(picks)), map[string]*pickedRow{}
	for i, p := range picks {
		rows[i] = pickedRow{p.TaskID, "", p.Config, p.Strategy, p.Aggregator, p.Sample}
		byTask[p.TaskID] = &rows[i]
	}
	for c, err := range Candidates.Rows(r) {
		if err != nil {
			return nil, err
		}
		if row := byTask[c.TaskID]; row != nil && row.Config == c.Config && int(row.Sample) == c.Sample {
			row.Solution = c.Code
		}
	}
	return rows, nil
}

// oneForEachTask refuses configurations that share a task: in a file that is
// keyed by task, their samples would be mixed up.
func (r *Run) oneForEachTask(f columns.Filter) error {
	owners := map[string]string{}
	for t, err := range Tasks.Rows(r) {
		if err != nil {
			return err
		}
		if allowed(f)(t.Config, t.TaskID) {
			if other, ok := owners[t.TaskID]; ok {
				return usage.Errorf("%s and %s both have %s: name one of them with --configs", other, t.Config, t.TaskID)
			}
			owners[t.TaskID] = t.Config
		}
	}
	return nil
}

// An evalPlusResult is a sample in EvalPlus's results file. Its lists of failed
// inputs stay empty, as a run keeps only a preview of one, which Failure holds.
type evalPlusResult struct {
	TaskID     string            `json:"task_id"`
	Solution   string            `json:"solution"`
	BaseStatus string            `json:"base_status"`
	PlusStatus string            `json:"plus_status"`
	BaseFailed [0]any            `json:"base_fail_tests"`
	PlusFailed [0]any            `json:"plus_fail_tests"`
	Failure    map[string]string `json:"failure,omitempty"`
}

func (r *Run) writeEvalPlus(w io.Writer, f columns.Filter) error {
	if err := r.oneForEachTask(f); err != nil {
		return err
	}
	status := func(passed bool) string {
		if passed {
			return "pass"
		}
		return "fail"
	}
	eval := map[string][]evalPlusResult{}
	for u, err := range r.Units(allowed(f)) {
		if err != nil {
			return err
		}
		for i, v := range u.Verdicts {
			result := evalPlusResult{TaskID: u.TaskID, Solution: u.Candidates[i].Code, BaseStatus: status(v.Base), PlusStatus: status(v.Plus)}
			if !v.Plus {
				result.Failure = map[string]string{"kind": v.Kind, "input": v.Input, "expected": v.Expected, "got": v.Got}
			}
			eval[u.TaskID] = append(eval[u.TaskID], result)
		}
	}
	return json.NewEncoder(w).Encode(map[string]any{"eval": eval})
}

// allowed returns whether a unit passes a filter.
func allowed(f columns.Filter) func(config, task string) bool {
	return func(config, task string) bool { return f.Allows("config", config) && f.Allows("task_id", task) }
}
