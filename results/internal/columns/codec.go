// Package columns turns Go structs into Arrow record batches and back, and
// writes batches as files. A field's JSON name is its column's name.
package columns

import (
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// A codec moves the values of one Go type into and out of arrays.
type codec struct {
	typ arrow.DataType
	put func(array.Builder, reflect.Value)
	get func(arrow.Array, int, reflect.Value)
}

// A Nuller is an integer type with a value that is stored as null.
type Nuller interface{ Null() int64 }

var codecs sync.Map // by reflect.Type

// A rowCodec is a struct's codec, with those of its fields.
type rowCodec struct {
	codec
	members []codec
}

func codecFor[T any]() rowCodec {
	t := reflect.TypeFor[T]()
	c, ok := codecs.Load(t)
	if !ok {
		c, _ = codecs.LoadOrStore(t, structCodec(t))
	}
	return c.(rowCodec)
}

// Schema returns the schema of rows of the struct type T.
func Schema[T any]() *arrow.Schema {
	return arrow.NewSchema(codecFor[T]().typ.(*arrow.StructType).Fields(), nil)
}

// Encode returns rows as one batch.
func Encode[T any](rows []T) arrow.RecordBatch {
	c := codecFor[T]()
	b := array.NewBuilder(memory.DefaultAllocator, c.typ)
	b.Reserve(len(rows))
	all := reflect.ValueOf(rows)
	for i := range rows {
		c.put(b, all.Index(i))
	}
	return array.RecordFromStructArray(b.NewArray().(*array.Struct), nil)
}

// decode appends a batch's rows. It matches columns by name, and leaves a field
// zero where a run of an earlier format has no column for it. Strings share the
// batch's memory. It panics on a column of the wrong type.
func decode[T any](rows []T, batch arrow.RecordBatch) []T {
	rows = append(rows, make([]T, batch.NumRows())...)
	added, c := reflect.ValueOf(rows[len(rows)-int(batch.NumRows()):]), codecFor[T]()
	for f, member := range c.members {
		for _, col := range batch.Schema().FieldIndices(c.typ.(*arrow.StructType).Field(f).Name) {
			values := batch.Column(col)
			for i := range added.Len() {
				member.get(values, i, added.Index(i).Field(f))
			}
		}
	}
	return rows
}

// Text returns s as the valid UTF-8 that Arrow's readers insist on.
func Text(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

// newField stores a zero value as null where the field is marked omitempty.
func newField(f reflect.StructField) (arrow.Field, codec) {
	name, option, _ := strings.Cut(f.Tag.Get("json"), ",")
	c := newCodec(f.Type)
	if option == "omitempty" {
		c = orNull(c, reflect.Zero(f.Type))
	}
	return arrow.Field{Name: name, Type: c.typ, Nullable: true}, c
}

func orNull(c codec, null reflect.Value) codec {
	return codec{c.typ,
		func(b array.Builder, v reflect.Value) {
			if v.Equal(null) {
				b.AppendNull()
			} else {
				c.put(b, v)
			}
		},
		func(a arrow.Array, i int, v reflect.Value) {
			if a.IsNull(i) {
				v.Set(null)
			} else {
				c.get(a, i, v)
			}
		}}
}

func newCodec(t reflect.Type) codec {
	switch t.Kind() {
	case reflect.String:
		return codec{arrow.BinaryTypes.String,
			func(b array.Builder, v reflect.Value) { b.(*array.StringBuilder).Append(Text(v.String())) },
			func(a arrow.Array, i int, v reflect.Value) { v.SetString(a.(*array.String).Value(i)) }}
	case reflect.Bool:
		return codec{arrow.FixedWidthTypes.Boolean,
			func(b array.Builder, v reflect.Value) { b.(*array.BooleanBuilder).Append(v.Bool()) },
			func(a arrow.Array, i int, v reflect.Value) { v.SetBool(a.(*array.Boolean).Value(i)) }}
	case reflect.Int, reflect.Int64:
		c := codec{arrow.PrimitiveTypes.Int64,
			func(b array.Builder, v reflect.Value) { b.(*array.Int64Builder).Append(v.Int()) },
			func(a arrow.Array, i int, v reflect.Value) { v.SetInt(a.(*array.Int64).Value(i)) }}
		if n, ok := reflect.Zero(t).Interface().(Nuller); ok {
			return orNull(c, reflect.ValueOf(n.Null()).Convert(t))
		}
		return c
	case reflect.Uint64:
		return codec{arrow.PrimitiveTypes.Uint64,
			func(b array.Builder, v reflect.Value) { b.(*array.Uint64Builder).Append(v.Uint()) },
			func(a arrow.Array, i int, v reflect.Value) { v.SetUint(a.(*array.Uint64).Value(i)) }}
	case reflect.Float64:
		return codec{arrow.PrimitiveTypes.Float64,
			func(b array.Builder, v reflect.Value) { b.(*array.Float64Builder).Append(v.Float()) },
			func(a arrow.Array, i int, v reflect.Value) { v.SetFloat(a.(*array.Float64).Value(i)) }}
	case reflect.Pointer:
		return pointerCodec(t)
	case reflect.Slice:
		return listCodec(t)
	case reflect.Struct:
		return structCodec(t).codec
	}
	panic("columns: no Arrow type for " + t.String())
}

func pointerCodec(t reflect.Type) codec {
	elem := newCodec(t.Elem())
	return orNull(codec{elem.typ,
		func(b array.Builder, v reflect.Value) { elem.put(b, v.Elem()) },
		func(a arrow.Array, i int, v reflect.Value) {
			v.Set(reflect.New(t.Elem()))
			elem.get(a, i, v.Elem())
		}}, reflect.Zero(t))
}

func listCodec(t reflect.Type) codec {
	elem := newCodec(t.Elem())
	return codec{arrow.ListOf(elem.typ),
		func(b array.Builder, v reflect.Value) {
			list := b.(*array.ListBuilder)
			list.Append(true)
			values := list.ValueBuilder()
			for i := range v.Len() {
				elem.put(values, v.Index(i))
			}
		},
		func(a arrow.Array, i int, v reflect.Value) {
			list := a.(*array.List)
			start, end := list.ValueOffsets(i)
			values := list.ListValues()
			n := min(int(end-start), values.Len())
			v.Grow(n)
			v.SetLen(n)
			for j := range n {
				elem.get(values, int(start)+j, v.Index(j))
			}
		}}
}

func structCodec(t reflect.Type) rowCodec {
	fields, members := make([]arrow.Field, t.NumField()), make([]codec, t.NumField())
	for i := range fields {
		fields[i], members[i] = newField(t.Field(i))
	}
	return rowCodec{codec{arrow.StructOf(fields...),
		func(b array.Builder, v reflect.Value) {
			s := b.(*array.StructBuilder)
			s.Append(true)
			for j, m := range members {
				m.put(s.FieldBuilder(j), v.Field(j))
			}
		},
		func(a arrow.Array, i int, v reflect.Value) {
			for j, m := range members {
				m.get(a.(*array.Struct).Field(j), i, v.Field(j))
			}
		}}, members}
}
