package pyvalue

import (
	"math"
	"math/big"
	"slices"
)

var tags = [...]byte{None: 'N', Float: 'g', Complex: 'y', Str: 'u', Bytes: 's', Ellipsis: '.',
	List: '[', Tuple: '(', Set: '<', FrozenSet: '>', Dict: '{', Invalid: '?'}

// Marshal returns v as marshal.dumps(v, 2) would.
func Marshal(v Value) []byte { return appendValue(nil, &v) }

func appendValue(b []byte, v *Value) []byte {
	switch v.Kind {
	case Bool:
		if v.Int != 0 {
			return append(b, 'T')
		}
		return append(b, 'F')
	case Int:
		if v.Big == nil && v.Int == int64(int32(v.Int)) {
			return le.AppendUint32(append(b, 'i'), uint32(v.Int))
		}
		return appendLong(b, v.BigInt())
	}
	b = append(b, tags[v.Kind])
	switch v.Kind {
	case Float:
		return appendFloat(b, v.Float)
	case Complex:
		return appendFloat(appendFloat(b, v.Float), v.Imag)
	case Str, Bytes:
		return append(le.AppendUint32(b, uint32(len(v.Str))), v.Str...)
	case List, Tuple, Set, FrozenSet:
		b = le.AppendUint32(b, uint32(len(v.Items)))
	}
	for i := range v.Items {
		b = appendValue(b, &v.Items[i])
	}
	if v.Kind == Dict {
		b = append(b, dictEnd)
	}
	return b
}

func appendFloat(b []byte, f float64) []byte { return le.AppendUint64(b, math.Float64bits(f)) }

func appendLong(b []byte, n *big.Int) []byte {
	count := (n.BitLen() + digitBits - 1) / digitBits
	b = le.AppendUint32(append(b, 'l'), uint32(count*n.Sign()))
	magnitude := n.Bytes()
	var pending uint32
	bits := 0
	for range count {
		for ; bits < digitBits && len(magnitude) > 0; bits += 8 {
			pending |= uint32(magnitude[len(magnitude)-1]) << bits
			magnitude = magnitude[:len(magnitude)-1]
		}
		b = le.AppendUint16(b, uint16(pending&digitMask))
		pending, bits = pending>>digitBits, bits-digitBits
	}
	return b
}

// bigInt returns the value of a long Int token.
func (t *token) bigInt() *big.Int {
	magnitude := make([]byte, 0, len(t.data))
	var pending uint32
	bits := 0
	for i := 0; i < len(t.data); i += 2 {
		pending |= uint32(le.Uint16(t.data[i:])) << bits
		for bits += digitBits; bits >= 8; bits -= 8 {
			magnitude = append(magnitude, byte(pending))
			pending >>= 8
		}
	}
	magnitude = append(magnitude, byte(pending))
	slices.Reverse(magnitude)
	n := new(big.Int).SetBytes(magnitude)
	if t.n < 0 {
		n.Neg(n)
	}
	return n
}

// Unmarshal builds the tree of a marshalled value. A tree is many times the
// size of its bytes, so a candidate's result is better read where it lies.
func Unmarshal(b []byte) (Value, error) {
	// Checking first makes every declared length true, and so safe to allocate.
	if err := Check(b); err != nil {
		return Value{}, err
	}
	r := reader{rest: b}
	return r.value(), nil
}

func (r *reader) value() Value {
	r.next(0)
	v, n := Value{Kind: r.kind}, r.n
	switch {
	case r.isLong():
		return NewBig(r.bigInt())
	case v.Kind == Bool || v.Kind == Int:
		v.Int = n
	case v.Kind == Float:
		v.Float = r.re
	case v.Kind == Complex:
		v.Float, v.Imag = r.re, r.im
	case v.Kind == Str || v.Kind == Bytes:
		v.Str = string(r.data)
	case v.Kind.isContainer():
		v.Items = slices.Grow(v.Items, int(n))
		for i := int64(0); r.more(v.Kind, n, i); i++ {
			v.Items = append(v.Items, r.value())
		}
	}
	return v
}

// Check returns an error unless b is one whole marshalled value.
func Check(b []byte) error {
	r := reader{rest: b}
	r.skip(0)
	return r.finish()
}

// skip passes over a value, and reports whether it equals a copy of itself.
func (r *reader) skip(depth int) (reflexive bool) {
	r.next(depth)
	kind, n := r.kind, r.n
	if !kind.isContainer() {
		return r.reflexive()
	}
	reflexive = true
	for i := int64(0); r.more(kind, n, i); i++ {
		reflexive = r.skip(depth+1) && reflexive
	}
	return reflexive
}

// reflexive is false for NaN and for the mark of an object.
func (t *token) reflexive() bool {
	switch t.kind {
	case Float:
		return !math.IsNaN(t.re)
	case Complex:
		return !math.IsNaN(t.re) && !math.IsNaN(t.im)
	}
	return t.kind != Ellipsis
}
