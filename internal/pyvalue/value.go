// Package pyvalue holds Python values as plain data.
//
// The wire form is CPython's marshal format, version 2, kept to None, bool,
// int, float, complex, str, bytes, list, tuple, set, frozenset and dict. Any
// other object travels as the tuple (Ellipsis, "TypeName", attrs), where attrs
// is a dict, or None for an opaque object.
//
// Equal, Close, Digest and Preview work on the wire form and build no tree.
// They accept any bytes, because candidates write them: time and memory stay
// within a multiple of the input.
package pyvalue

import "math/big"

// MaxDepth bounds the nesting of a marshalled value. It is CPython's own bound.
const MaxDepth = 2000

// A Kind is a Python type.
type Kind uint8

// The kinds of plain data. The zero Value is None.
const (
	None Kind = iota
	Bool
	Int
	Float
	Complex
	Str
	Bytes
	Ellipsis
	List
	Tuple
	Set
	FrozenSet
	Dict
	Invalid // bytes that are no marshalled value
)

var kindNames = [...]string{"None", "bool", "int", "float", "complex", "str", "bytes",
	"ellipsis", "list", "tuple", "set", "frozenset", "dict", "invalid"}

// String returns Python's name for the type.
func (k Kind) String() string { return kindNames[k] }

func (k Kind) isContainer() bool { return List <= k && k <= Dict }
func (k Kind) isSequence() bool  { return k == List || k == Tuple }
func (k Kind) isNumber() bool    { return Bool <= k && k <= Complex }

// A Value is a Python value as a tree.
type Value struct {
	Kind  Kind
	Int   int64    // Int; for Bool, 0 or 1
	Big   *big.Int // Int, when it does not fit in int64; otherwise nil
	Float float64  // Float, and the real part of Complex
	Imag  float64
	Str   string  // Bytes; for Str, UTF-8 in which lone surrogates may occur
	Items []Value // containers; for Dict, keys and values in turn
}

// NewBool returns a Python bool.
func NewBool(b bool) Value {
	if b {
		return Value{Kind: Bool, Int: 1}
	}
	return Value{Kind: Bool}
}

// NewInt returns a Python int.
func NewInt(n int64) Value { return Value{Kind: Int, Int: n} }

// NewBig returns a Python int of any size.
func NewBig(n *big.Int) Value {
	if n.IsInt64() {
		return NewInt(n.Int64())
	}
	return Value{Kind: Int, Big: n}
}

// NewFloat returns a Python float.
func NewFloat(f float64) Value { return Value{Kind: Float, Float: f} }

// NewStr returns a Python str.
func NewStr(s string) Value { return Value{Kind: Str, Str: s} }

// NewList returns a Python list.
func NewList(items ...Value) Value { return Value{Kind: List, Items: items} }

// NewTuple returns a Python tuple.
func NewTuple(items ...Value) Value { return Value{Kind: Tuple, Items: items} }

// BigInt returns an Int or Bool as a big.Int, which the caller must not change.
func (v Value) BigInt() *big.Int {
	if v.Big != nil {
		return v.Big
	}
	return big.NewInt(v.Int)
}

// Hashable reports whether v can be a set's element or a dict's key.
func (v Value) Hashable() bool {
	if v.Kind == List || v.Kind == Set || v.Kind == Dict {
		return false
	}
	for _, item := range v.Items {
		if !item.Hashable() {
			return false
		}
	}
	return true
}

// Distinct returns a Set or Dict as Python would build it from v's items:
// a repeated key keeps its first place and takes its last value.
func (v Value) Distinct() Value {
	width := 1
	if v.Kind == Dict {
		width = 2
	}
	if len(v.Items) <= width {
		return v
	}
	places := make(map[string]int, len(v.Items)/width)
	items := make([]Value, 0, len(v.Items))
	for i := 0; i+width <= len(v.Items); i += width {
		entry := v.Items[i : i+width]
		form, _ := canonical(Marshal(entry[0]), exact)
		if at, seen := places[string(form.bytes)]; seen {
			copy(items[at+1:], entry[1:])
			continue
		}
		places[string(form.bytes)] = len(items)
		items = append(items, entry...)
	}
	v.Items = items
	return v
}
