package columns

import "github.com/apache/arrow-go/v18/arrow"

// A Filter holds the values that some columns may have.
type Filter map[string]map[string]bool

// Allow limits the named columns to values.
func (f Filter) Allow(values []string, columns ...string) {
	allowed := map[string]bool{}
	for _, v := range values {
		allowed[v] = true
	}
	for _, column := range columns {
		f[column] = allowed
	}
}

// Allows reports whether a column may have a value.
func (f Filter) Allows(column, value string) bool { return f[column] == nil || f[column][value] }

// Parts returns the runs of a batch's rows that pass the filter.
func (f Filter) Parts(batch arrow.RecordBatch) []arrow.RecordBatch {
	if len(f) == 0 {
		return []arrow.RecordBatch{batch}
	}
	dropped := make([]bool, batch.NumRows())
	for c, column := range batch.Columns() {
		if allowed := f[batch.ColumnName(c)]; allowed != nil {
			for i := range dropped {
				if !dropped[i] {
					text, _ := textAt(column, i)
					dropped[i] = !allowed[text]
				}
			}
		}
	}
	var parts []arrow.RecordBatch
	start := 0
	for i, drop := range append(dropped, true) {
		if drop {
			if i > start {
				parts = append(parts, batch.NewSlice(int64(start), int64(i)))
			}
			start = i + 1
		}
	}
	return parts
}
