package results

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"semvote/aggregators"
	"semvote/results/internal/columns"
)

var statuses = [...]aggregators.Status{aggregators.Returned, aggregators.Raised, aggregators.TimedOut, aggregators.Crashed}

// A dictionary is the values of a column that stores indexes. An Arrow file
// that polars can read has each dictionary whole before its first row.
type dictionary struct {
	values arrow.Array
	index  map[string]int32
}

func newDictionary(names []string) dictionary {
	d := dictionary{index: map[string]int32{}}
	b := array.NewStringBuilder(memory.DefaultAllocator)
	for _, name := range names {
		if _, ok := d.index[name]; !ok {
			d.index[name] = int32(b.Len())
			b.Append(columns.Text(name))
		}
	}
	d.values = b.NewArray()
	return d
}

// An outcomeWriter writes the outcomes table. It has a hundred times the rows
// of any other, so its columns are filled directly, a sample at a time.
type outcomeWriter struct {
	schema                       *arrow.Schema
	configs, tasks, strategies   dictionary
	statusNames                  dictionary
	config, task, strategy       []int32
	sample, input, previewOffset []int32
	status                       []int8
	digest                       []uint64
	preview                      []byte
}

func newOutcomeWriter(plan Plan) *outcomeWriter {
	var names []string
	for _, s := range statuses {
		names = append(names, s.String())
	}
	name := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}
	return &outcomeWriter{
		configs: newDictionary(plan.Configs), tasks: newDictionary(plan.Tasks),
		strategies: newDictionary(plan.Strategies), statusNames: newDictionary(names),
		previewOffset: []int32{0},
		schema: arrow.NewSchema([]arrow.Field{
			{Name: "config", Type: name},
			{Name: "task_id", Type: name},
			{Name: "strategy", Type: name},
			{Name: "sample", Type: arrow.PrimitiveTypes.Int32},
			{Name: "input", Type: arrow.PrimitiveTypes.Int32},
			{Name: "status", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}},
			{Name: "digest", Type: arrow.PrimitiveTypes.Uint64},
			{Name: "preview", Type: arrow.BinaryTypes.String},
		}, nil),
	}
}

// planned returns an error unless the dictionaries have u's names.
func (o *outcomeWriter) planned(u *Unit) error {
	_, config := o.configs.index[u.Config]
	_, task := o.tasks.index[u.TaskID]
	for _, p := range u.Probes {
		if _, strategy := o.strategies.index[p.Strategy]; !config || !task || !strategy {
			return fmt.Errorf("%s of %s under %s is not in the plan", u.TaskID, u.Config, p.Strategy)
		}
	}
	return nil
}

// write adds the rows that clusters stand for, by sample and then input.
func (o *outcomeWriter) write(w *columns.Writer, u *Unit, p *Probe, clusters []ClusterRow) error {
	clusterOf := make([]*ClusterRow, len(u.Candidates))
	for i := range clusters {
		for _, s := range clusters[i].Samples {
			clusterOf[s] = &clusters[i]
		}
	}
	config, task, strategy := o.configs.index[u.Config], o.tasks.index[u.TaskID], o.strategies.index[p.Strategy]
	for s, c := range clusterOf {
		if c == nil {
			continue
		}
		o.digest = append(o.digest, c.Digest...)
		for i, preview := range c.Preview {
			o.config, o.task, o.strategy = append(o.config, config), append(o.task, task), append(o.strategy, strategy)
			o.sample, o.input = append(o.sample, int32(s)), append(o.input, int32(i))
			o.status = append(o.status, int8(p.Outcomes[s][i].Status))
			o.preview = append(o.preview, preview...)
			o.previewOffset = append(o.previewOffset, int32(len(o.preview)))
		}
		if len(o.digest) >= 1<<17 || len(o.preview) >= 1<<24 {
			if err := o.flush(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *outcomeWriter) flush(w *columns.Writer) error {
	n := len(o.digest)
	if n == 0 {
		return nil
	}
	column := func(t arrow.DataType, buffers ...[]byte) arrow.Array {
		all := []*memory.Buffer{nil} // no value is null
		for _, b := range buffers {
			all = append(all, memory.NewBufferBytes(b))
		}
		return array.MakeFromData(array.NewData(t, n, all, nil, 0, 0))
	}
	names := func(field int, d dictionary, indexes []byte) arrow.Array {
		t := o.schema.Field(field).Type.(*arrow.DictionaryType)
		return array.NewDictionaryArray(t, column(t.IndexType, indexes), d.values)
	}
	err := w.Write(array.NewRecordBatch(o.schema, []arrow.Array{
		names(0, o.configs, arrow.GetBytes(o.config)),
		names(1, o.tasks, arrow.GetBytes(o.task)),
		names(2, o.strategies, arrow.GetBytes(o.strategy)),
		column(arrow.PrimitiveTypes.Int32, arrow.GetBytes(o.sample)),
		column(arrow.PrimitiveTypes.Int32, arrow.GetBytes(o.input)),
		names(5, o.statusNames, arrow.GetBytes(o.status)),
		column(arrow.PrimitiveTypes.Uint64, arrow.GetBytes(o.digest)),
		column(arrow.BinaryTypes.String, arrow.GetBytes(o.previewOffset), o.preview),
	}, int64(n)))
	o.config, o.task, o.strategy, o.sample, o.input = o.config[:0], o.task[:0], o.strategy[:0], o.sample[:0], o.input[:0]
	o.status, o.digest, o.preview, o.previewOffset = o.status[:0], o.digest[:0], o.preview[:0], o.previewOffset[:1]
	return err
}
