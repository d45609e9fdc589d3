package columns

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"
	"math"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"semvote/internal/table"
)

// Batches are the rows of a table, a batch at a time. An error comes last.
type Batches = iter.Seq2[arrow.RecordBatch, error]

// WriteJSONL writes an object for each row.
func WriteJSONL(w io.Writer, schema *arrow.Schema, batches Batches) error {
	out, fields := bufio.NewWriterSize(w, 1<<16), schema.Fields()
	var line []byte
	for batch, err := range batches {
		if err != nil {
			return err
		}
		for i := range int(batch.NumRows()) {
			line = append(appendObject(line[:0], fields, batch.Column, i), '\n')
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// WriteCSV writes a header and the rows. Null is an empty cell, and a list is JSON.
func WriteCSV(w io.Writer, schema *arrow.Schema, batches Batches) error {
	out, cells := csv.NewWriter(bufio.NewWriterSize(w, 1<<16)), make([]string, schema.NumFields())
	for c := range cells {
		cells[c] = schema.Field(c).Name
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	var scratch []byte
	for batch, err := range batches {
		if err != nil {
			return err
		}
		for i := range int(batch.NumRows()) {
			for c, column := range batch.Columns() {
				if text, ok := textAt(column, i); ok {
					cells[c] = table.EscapeCSV(text)
				} else if digests, ok := column.(*array.Uint64); ok {
					cells[c] = strconv.FormatUint(digests.Value(i), 10)
				} else if cells[c] = ""; column.IsValid(i) {
					scratch = appendValue(scratch[:0], column, i)
					cells[c] = string(scratch)
				}
			}
			if err := out.Write(cells); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// WriteParquet writes one Parquet file.
func WriteParquet(w io.Writer, schema *arrow.Schema, batches Batches) error {
	buffered := bufio.NewWriterSize(w, 1<<16) // which also keeps the library from closing w
	out, err := pqarrow.NewFileWriter(schema, buffered,
		parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Zstd), parquet.WithMaxRowGroupLength(1<<20)),
		pqarrow.DefaultWriterProps())
	if err != nil {
		return err
	}
	for batch, err := range batches {
		if err == nil && batch.NumRows() > 0 {
			err = out.WriteBuffered(batch)
		}
		if err != nil {
			return err
		}
	}
	if err := out.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

// textAt returns a value of a column of strings, which is empty where null.
func textAt(column arrow.Array, i int) (text string, ok bool) {
	switch a := column.(type) {
	case *array.String:
		return a.Value(i), true
	case *array.Dictionary:
		return textAt(a.Dictionary(), a.GetValueIndex(i))
	}
	return "", false
}

func appendObject(b []byte, fields []arrow.Field, column func(int) arrow.Array, i int) []byte {
	b = append(b, '{')
	for c := range fields {
		if c > 0 {
			b = append(b, ',')
		}
		b = append(append(append(b, '"'), fields[c].Name...), `":`...)
		b = appendValue(b, column(c), i)
	}
	return append(b, '}')
}

// appendValue appends JSON. Arrow's own encoder builds a map for each row, which
// is too slow for the outcomes and loses the order of the columns.
func appendValue(b []byte, column arrow.Array, i int) []byte {
	if column.IsNull(i) {
		return append(b, "null"...)
	}
	switch a := column.(type) {
	case *array.Boolean:
		return strconv.AppendBool(b, a.Value(i))
	case *array.Int32:
		return strconv.AppendInt(b, int64(a.Value(i)), 10)
	case *array.Int64:
		return strconv.AppendInt(b, a.Value(i), 10)
	case *array.Uint64: // a digest: as a number, many readers would round it
		return append(strconv.AppendUint(append(b, '"'), a.Value(i), 10), '"')
	case *array.Float64:
		if x := a.Value(i); !math.IsNaN(x) && !math.IsInf(x, 0) {
			return strconv.AppendFloat(b, x, 'g', -1, 64)
		}
		return append(b, "null"...)
	case *array.List:
		b = append(b, '[')
		start, end := a.ValueOffsets(i)
		for j := start; j < end; j++ {
			if j > start {
				b = append(b, ',')
			}
			b = appendValue(b, a.ListValues(), int(j))
		}
		return append(b, ']')
	case *array.Struct:
		return appendObject(b, a.DataType().(*arrow.StructType).Fields(), a.Field, i)
	}
	text, _ := textAt(column, i)
	for j := range len(text) {
		if c := text[j]; c < ' ' || c == '"' || c == '\\' || c > '~' {
			quoted, _ := json.Marshal(text) // a string always encodes
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), text...), '"')
}
