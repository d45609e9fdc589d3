package datasets

import (
	"strconv"
	"strings"

	"semvote/internal/pyvalue"
)

// A restorer gives a value the types that JSON could not keep. It may change
// the value in place.
type restorer func(pyvalue.Value) pyvalue.Value

// mbppNumber returns n for the id Mbpp/n, and otherwise 0.
func mbppNumber(id string) int {
	number, ok := strings.CutPrefix(id, "Mbpp/")
	if n, err := strconv.Atoi(number); ok && err == nil {
		return n
	}
	return 0
}

// lostTypes returns the restorer for a task's tuple of arguments. It goes by
// the id, so that a subset of MBPP+ in a user's file is graded like the whole.
func lostTypes(id string) restorer {
	switch mbppNumber(id) {
	case 2, 116, 132, 222, 261, 273, 394, 421, 424, 429, 470, 560, 579, 596, 616, 630, 726, 740, 744, 809:
		return each(tuple)
	case 63, 64, 70, 94, 120, 237, 272, 299, 409, 473, 614, 780:
		return each(each(tuple))
	case 75, 413, 722, 753:
		return at(0, each(tuple))
	case 250, 405, 446, 720, 763, 808:
		return at(0, tuple)
	case 106, 750:
		return at(1, tuple)
	case 259, 278, 445:
		return each(func(v pyvalue.Value) pyvalue.Value { return tuple(each(tuple)(v)) })
	case 580, 615, 791:
		return tuplesThroughout
	case 124:
		return func(args pyvalue.Value) pyvalue.Value { return at(0, toFloat)(at(1, toComplex)(args)) }
	case 252:
		return at(0, toComplex)
	}
	return func(args pyvalue.Value) pyvalue.Value { return args }
}

// each restores a sequence's items, or a dict's values.
func each(restore restorer) restorer {
	return func(v pyvalue.Value) pyvalue.Value {
		for i, item := range v.Items {
			if v.Kind != pyvalue.Dict || i%2 == 1 {
				v.Items[i] = restore(item)
			}
		}
		return v
	}
}

func at(i int, restore restorer) restorer {
	return func(v pyvalue.Value) pyvalue.Value {
		if i < len(v.Items) {
			v.Items[i] = restore(v.Items[i])
		}
		return v
	}
}

func tuple(v pyvalue.Value) pyvalue.Value {
	if v.Kind == pyvalue.List {
		v.Kind = pyvalue.Tuple
	}
	return v
}

func tuplesThroughout(v pyvalue.Value) pyvalue.Value {
	if v.Kind != pyvalue.List && v.Kind != pyvalue.Tuple {
		return v
	}
	return tuple(each(tuplesThroughout)(v))
}

func toComplex(v pyvalue.Value) pyvalue.Value {
	text := v.Str
	if v.Kind != pyvalue.Str {
		text = pyvalue.Repr(v)
	}
	z, err := strconv.ParseComplex(strings.Replace(text, "j", "i", 1), 128)
	if err != nil {
		return v
	}
	return pyvalue.Value{Kind: pyvalue.Complex, Float: real(z), Imag: imag(z)}
}

func toFloat(v pyvalue.Value) pyvalue.Value {
	if x, err := strconv.ParseFloat(v.Str, 64); err == nil {
		return pyvalue.NewFloat(x)
	}
	return v
}
