package pyvalue

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// Digest returns a value's fingerprint: the first 8 bytes of the SHA-256 of
// its canonical form. Two values share one when they are equal under Python's
// ==, with floats rounded to 6 decimals, NaN equal to itself, and other
// objects taken by type and attributes.
func Digest(b []byte) (uint64, error) {
	f, err := canonical(b, round6)
	if err != nil {
		return 0, err
	}
	sum := sha256.Sum256(f.bytes)
	return binary.BigEndian.Uint64(sum[:]), nil
}

// A form spells a value so that equal values are equal bytes. Digests are
// stored in run folders: the spelling must not change.
type form struct {
	bytes []byte
	round func(float64) float64
}

func canonical(b []byte, round func(float64) float64) (form, error) {
	f := form{bytes: make([]byte, 0, len(b)+8), round: round}
	r := reader{rest: b}
	f.add(&r, 0)
	return f, r.finish()
}

func (f *form) add(r *reader, depth int) {
	r.next(depth)
	switch kind, n := r.kind, r.n; kind {
	case Bool, Int:
		if r.isLong() {
			f.bytes = le.AppendUint32(append(f.bytes, 'l'), uint32(n*int64(len(r.data)/2)))
			f.bytes = append(f.bytes, r.data...)
		} else {
			f.addSmall(n)
		}
	case Float:
		f.addFloat(r.re)
	case Complex:
		if f.round(r.im) != 0 {
			f.bytes = append(f.bytes, tags[Complex])
			f.addFloat(r.im)
		}
		f.addFloat(r.re)
	case Str, Bytes:
		f.addHead(kind, len(r.data))
		f.bytes = append(f.bytes, r.data...)
	case List, Tuple:
		f.addHead(kind, int(n))
		for i := int64(0); r.more(kind, n, i); i++ {
			f.add(r, depth+1)
		}
	case Set, FrozenSet, Dict:
		f.addUnordered(r, depth)
	default:
		f.bytes = append(f.bytes, tags[kind])
	}
}

func (f *form) addHead(kind Kind, n int) {
	f.bytes = binary.AppendUvarint(append(f.bytes, tags[kind]), uint64(n))
}

func (f *form) addSmall(n int64) { f.bytes = binary.AppendVarint(append(f.bytes, 'i'), n) }

// addFloat spells a whole number as the int that it equals.
func (f *form) addFloat(x float64) {
	switch x = f.round(x); {
	case math.IsNaN(x):
		f.bytes = append(f.bytes, 'n')
	case math.IsInf(x, 0) || x != math.Trunc(x):
		f.bytes = appendFloat(append(f.bytes, tags[Float]), x)
	case math.Abs(x) < 1<<(smallDigits*digitBits):
		f.addSmall(int64(x))
	default:
		n, _ := big.NewFloat(x).Int(nil)
		f.bytes = appendLong(f.bytes, n)
	}
}

// addUnordered spells the set or dict whose head r has just read as its
// distinct entries, sorted.
func (f *form) addUnordered(r *reader, depth int) {
	type span struct{ from, to int }
	kind, n, start := r.kind, r.n, len(f.bytes)
	var entries []span
	for i, from := int64(0), start; r.more(kind, n, i); i++ {
		f.add(r, depth+1)
		if kind != Dict || i%2 == 1 {
			entries = append(entries, span{from, len(f.bytes)})
			from = len(f.bytes)
		}
	}
	compare := func(a, b span) int { return bytes.Compare(f.bytes[a.from:a.to], f.bytes[b.from:b.to]) }
	slices.SortFunc(entries, compare)
	entries = slices.CompactFunc(entries, func(a, b span) bool { return compare(a, b) == 0 })

	sorted := len(f.bytes)
	if kind == FrozenSet {
		kind = Set
	}
	f.addHead(kind, len(entries))
	for _, e := range entries {
		f.bytes = append(f.bytes, f.bytes[e.from:e.to]...)
	}
	// A long spelling gives way to its hash, or each container around it
	// would copy it again.
	if len(f.bytes)-sorted > 2*sha256.Size {
		sum := sha256.Sum256(f.bytes[sorted:])
		f.bytes = append(append(f.bytes[:start], '#'), sum[:]...)
		return
	}
	f.bytes = append(f.bytes[:start], f.bytes[sorted:]...)
}

func exact(x float64) float64 { return x }

// round6 is Python's round(x, 6).
func round6(x float64) float64 {
	if !(math.Abs(x) < 1<<33) {
		return x // floats this large lie more than 1e-6 apart
	}
	millionths := math.RoundToEven(x * 1e6)
	if math.Abs(math.FMA(x, 1e6, -millionths)) < 0.5 {
		return millionths / 1e6
	}
	// Near a tie, only the exact decimal expansion tells.
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', 6, 64), 64)
	return x
}
