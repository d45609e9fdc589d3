package results

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"semvote/datasets"
	"semvote/internal/usage"
	"semvote/results/internal/columns"
)

// An Export says what to write out of a run. The lists keep only the rows
// that have one of their names, in a table that has such a column.
type Export struct {
	Table  string
	Format string // jsonl if empty, csv or parquet

	Configs, Tasks, Strategies, Aggregators []string
}

// The tables that are put together for an export.
const (
	evidenceTable = "evidence" // what a rule may see
	pickedTable   = "picked"   // one rule's programs, as a sample file
	evalplusTable = "evalplus" // EvalPlus's results file
)

// Exportable lists the tables that Export writes.
func Exportable() []string {
	names := append(slices.Collect(maps.Keys(schemas())), outcomesTable, evidenceTable, pickedTable, evalplusTable)
	slices.Sort(names)
	return names
}

// Export writes one table. It writes nothing if e is wrong.
func (r *Run) Export(w io.Writer, e Export) error {
	s, err := r.selection(Query{Configs: e.Configs, Strategies: e.Strategies, Aggregators: e.Aggregators})
	if err != nil {
		return err
	}
	f := columns.Filter{}
	if len(e.Configs) > 0 {
		f.Allow(s.Configs, "config")
	}
	if len(e.Strategies) > 0 {
		f.Allow(s.Strategies, "strategy")
	}
	if len(e.Aggregators) > 0 {
		f.Allow(s.Aggregators, "aggregator", "a", "b")
	}
	if len(e.Tasks) > 0 {
		tasks, err := r.chooseTasks(e.Tasks)
		if err != nil {
			return err
		}
		f.Allow(tasks, "task_id")
	}

	name, format := strings.ReplaceAll(strings.ToLower(e.Table), "-", "_"), strings.ToLower(e.Format)
	if name == evalplusTable {
		if format != "" && format != "json" {
			return usage.Errorf("EvalPlus's results are one JSON object: leave out --format")
		}
		return r.writeEvalPlus(w, f)
	}
	write := map[string]func(io.Writer, *arrow.Schema, columns.Batches) error{
		"jsonl": columns.WriteJSONL, "csv": columns.WriteCSV, "parquet": columns.WriteParquet,
	}[cmp.Or(format, "jsonl")]
	switch {
	case write == nil:
		return usage.Errorf("unknown format %q: use jsonl, csv or parquet", e.Format)
	case name == evidenceTable:
		return write(w, columns.Schema[evidenceRow](), r.evidence(f))
	case name == pickedTable:
		rows, err := r.picked(s, f)
		if err != nil {
			return err
		}
		return write(w, columns.Schema[pickedRow](), func(yield func(arrow.RecordBatch, error) bool) { yield(columns.Encode(rows), nil) })
	case r.readers[name] == nil:
		return usage.Errorf("--table is %q: use one of %s", e.Table, list(Exportable()))
	}
	reader, err := r.readers[name]()
	if err != nil {
		return err
	}
	if len(e.Tasks) > 0 && !reader.Schema().HasField("task_id") {
		return usage.Errorf("the table %s totals all tasks: leave out --tasks", name)
	}
	return write(w, reader.Schema(), func(yield func(arrow.RecordBatch, error) bool) {
		for i := range reader.Len() {
			batch, err := reader.Batch(i)
			if err != nil {
				yield(nil, r.damaged(name, err))
				return
			}
			for _, part := range f.Parts(batch) {
				if !yield(part, nil) {
					return
				}
			}
		}
	})
}

func (r *Run) chooseTasks(asked []string) ([]string, error) {
	var ids []string
	for t, err := range Tasks.Rows(r) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, t.TaskID)
	}
	index, chosen := datasets.NewIndex(ids), make([]string, len(asked))
	for i, spelling := range asked {
		var err error
		if chosen[i], err = index.Find(spelling); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}
