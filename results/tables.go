// Package results writes and reads the run folder, and computes all that
// follows from it: picks, accuracy, significance and the oracle gap. Nothing
// here needs Python, a model or the network.
package results

import (
	"github.com/apache/arrow-go/v18/arrow"

	"semvote/results/internal/columns"
)

// A Table names a file under tables/ whose rows are of type T.
type Table[T any] string

// The tables. The one other, outcomes, is too long to handle row by row; Clusters holds the same facts.
const (
	Configs    Table[ConfigRow]    = "configs"
	Tasks      Table[TaskRow]      = "tasks"
	Candidates Table[CandidateRow] = "candidates"
	Verdicts   Table[VerdictRow]   = "verdicts"
	Inputs     Table[InputRow]     = "inputs"
	Probes     Table[ProbeRow]     = "probes"
	Clusters   Table[ClusterRow]   = "clusters"
	Examples   Table[CheckRow]     = "examples"
	Assertions Table[CheckRow]     = "assertions"
	Picks      Table[Pick]         = "picks"

	PassAtKs      Table[PassAtK]      = "pass_at_k"
	Labels        Table[LabelCount]   = "labels"
	Accuracies    Table[Accuracy]     = "accuracy"
	Significances Table[Significance] = "significance"
	OracleGaps    Table[OracleGap]    = "oracle_gap"
	Sweeps        Table[Sweep]        = "sweeps"

	// All configurations as one, named Pooled. Empty in a run of one configuration.
	PooledAccuracies    Table[Accuracy]     = "pooled_accuracy"
	PooledSignificances Table[Significance] = "pooled_significance"
	PooledSweeps        Table[Sweep]        = "pooled_sweeps"
)

const outcomesTable = "outcomes"

// schemas returns the schema of every table but outcomes.
func schemas() map[string]*arrow.Schema {
	all := map[string]*arrow.Schema{}
	for _, t := range []interface {
		schema() (string, *arrow.Schema)
	}{
		Configs, Tasks, Candidates, Verdicts, Inputs, Probes, Clusters, Examples, Assertions, Picks,
		PassAtKs, Labels, Accuracies, Significances, OracleGaps, Sweeps,
		PooledAccuracies, PooledSignificances, PooledSweeps,
	} {
		name, schema := t.schema()
		all[name] = schema
	}
	return all
}

func (t Table[T]) schema() (string, *arrow.Schema) { return string(t), columns.Schema[T]() }
