package pyvalue

import (
	"bytes"
	"math"
	"math/big"
	"math/cmplx"
)

// Equal reports whether two marshalled values are equal under Python's ==.
// NaN, an object that is not plain data, and malformed bytes equal nothing.
func Equal(a, b []byte) bool {
	r := reader{rest: a}
	if !r.skip(0) || r.finish() != nil {
		return false
	}
	if bytes.Equal(a, b) {
		return true
	}
	fa, _ := canonical(a, exact)
	fb, err := canonical(b, exact)
	return err == nil && bytes.Equal(fa.bytes, fb.bytes)
}

// rtol is the relative tolerance of Close.
const rtol = 1e-7

// Close reports whether got and want have the same type, and are numbers, or
// lists and tuples of numbers in the same shape, with
// |got − want| ≤ atol + 1e-7·|want| throughout. An infinity matches only itself.
func Close(got, want []byte, atol float64) bool {
	g, w := reader{rest: got}, reader{rest: want}
	return KindOf(got) == KindOf(want) && near(&g, &w, atol, 0) && g.finish() == nil && w.finish() == nil
}

func near(got, want *reader, atol float64, depth int) bool {
	got.next(depth)
	want.next(depth)
	if got.kind.isSequence() && want.kind.isSequence() && got.n == want.n {
		for range want.n {
			if !near(got, want, atol, depth+1) {
				return false
			}
		}
		return true
	}
	g, gotNumber := got.number()
	w, wantNumber := want.number()
	if !gotNumber || !wantNumber {
		return false
	}
	return g == w || !cmplx.IsInf(w) && cmplx.Abs(g-w) <= atol+rtol*cmplx.Abs(w)
}

// number is Python's complex(t); ok is false where that would raise.
func (t *token) number() (z complex128, ok bool) {
	switch {
	case t.isLong():
		f, _ := new(big.Float).SetInt(t.bigInt()).Float64()
		return complex(f, 0), !math.IsInf(f, 0)
	case t.kind == Float:
		return complex(t.re, 0), true
	case t.kind == Complex:
		return complex(t.re, t.im), true
	}
	return complex(float64(t.n), 0), t.kind.isNumber()
}

// KindOf returns the type of a marshalled value, going by its head alone.
func KindOf(b []byte) Kind {
	r := reader{rest: b}
	r.next(0)
	return r.kind
}

// First returns the first item of a marshalled list or tuple, or nil.
func First(b []byte) []byte {
	r := reader{rest: b}
	if r.next(0); !r.kind.isSequence() || r.n == 0 {
		return nil
	}
	item := r.rest
	if r.skip(1); r.err != nil {
		return nil
	}
	return item[:len(item)-len(r.rest)]
}

// Real returns a marshalled bool, int or float as a float.
func Real(b []byte) (x float64, ok bool) {
	r := reader{rest: b}
	r.next(0)
	z, ok := r.number()
	return real(z), ok && r.kind != Complex && r.finish() == nil
}

// IsFloats reports whether b is a float, or a non-empty list or tuple of floats.
func IsFloats(b []byte) bool {
	r := reader{rest: b}
	r.next(0)
	if r.kind.isSequence() {
		for range r.n {
			if r.next(1); r.kind != Float {
				return false
			}
		}
	}
	return r.kind == Float
}

// ToSet is Python's set(b) on the wire form; ok is false unless b is iterable
// plain data. Repeated elements stay, and count once in Equal and Digest.
func ToSet(b []byte) (set []byte, ok bool) {
	if Check(b) != nil {
		return nil, false
	}
	r := reader{rest: b}
	r.next(0)
	set = []byte{tags[Set], 0, 0, 0, 0}
	count := 0
	switch kind, n := r.kind, r.n; kind {
	case List, Tuple, Set, FrozenSet:
		set, count = append(set, r.rest...), int(n)
	case Dict:
		for ; r.more(Dict, 0, 0); count++ {
			key := r.rest
			r.skip(1)
			set = append(set, key[:len(key)-len(r.rest)]...)
			r.skip(1)
		}
	case Str:
		for s := string(r.data); s != ""; count++ {
			_, size := decodeRune(s)
			set, s = appendValue(set, &Value{Kind: Str, Str: s[:size]}), s[size:]
		}
	case Bytes:
		for _, c := range r.data {
			set = appendValue(set, &Value{Kind: Int, Int: int64(c)})
		}
		count = len(r.data)
	default:
		return nil, false
	}
	le.PutUint32(set[1:], uint32(count))
	return set, true
}
