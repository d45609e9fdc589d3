package pyvalue

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// A long integer is written in digits of 15 bits, the least first.
const (
	digitBits = 15
	digitMask = 1<<digitBits - 1
	// smallDigits is how many of them are sure to fit in an int64.
	smallDigits = 4
)

const dictEnd = '0'

var (
	le = binary.LittleEndian

	errMalformed = errors.New("not a marshalled Python value")
	errTooDeep   = fmt.Errorf("the value is nested more than %d deep", MaxDepth)
)

// A token is a scalar, or the head of a container.
type token struct {
	kind   Kind
	n      int64  // Bool and small Int: the value; long Int: its sign; containers but Dict: the length
	data   []byte // Str and Bytes: the content; long Int: its digits
	re, im float64
}

func (t *token) isLong() bool { return t.kind == Int && t.data != nil }

// A reader walks marshalled bytes. After its first error it yields only
// Invalid tokens, so that callers need check just once, at the end.
type reader struct {
	rest []byte
	err  error
	token
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest, r.kind = nil, Invalid
}

// next reads a token into r.token. depth counts the containers around it.
func (r *reader) next(depth int) {
	if depth > MaxDepth {
		r.fail(errTooDeep)
	}
	if len(r.rest) == 0 {
		r.fail(errMalformed)
		return
	}
	tag := r.rest[0]
	r.rest, r.data = r.rest[1:], nil
	switch tag {
	case 'N':
		r.kind = None
	case '.':
		r.kind = Ellipsis
	case 'F':
		r.kind, r.n = Bool, 0
	case 'T':
		r.kind, r.n = Bool, 1
	case 'i':
		r.kind = Int
		r.n = r.int32()
	case 'l':
		r.long()
	case 'g':
		r.kind = Float
		r.re = r.float64()
	case 'y':
		r.kind = Complex
		r.re, r.im = r.float64(), r.float64()
	case 'u':
		r.kind = Str
		r.data = r.take(r.int32())
	case 's':
		r.kind = Bytes
		r.data = r.take(r.int32())
	case '[':
		r.sized(List)
	case '(':
		r.sized(Tuple)
	case '<':
		r.sized(Set)
	case '>':
		r.sized(FrozenSet)
	case '{':
		r.kind, r.n = Dict, 0
	default:
		r.fail(errMalformed)
	}
}

// more reports whether the container that began with kind and length n has
// an item after its first i. A dict's keys and values each count as one.
func (r *reader) more(kind Kind, n, i int64) bool {
	if r.err != nil {
		return false
	}
	if kind != Dict {
		return i < n
	}
	if i%2 == 0 && len(r.rest) > 0 && r.rest[0] == dictEnd {
		r.rest = r.rest[1:]
		return false
	}
	return true
}

// finish returns the first error; bytes left over are one.
func (r *reader) finish() error {
	if len(r.rest) > 0 {
		r.fail(errMalformed)
	}
	return r.err
}

func (r *reader) take(n int64) []byte {
	if n < 0 || n > int64(len(r.rest)) {
		r.fail(errMalformed)
		return nil
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) int32() int64 {
	if b := r.take(4); b != nil {
		return int64(int32(le.Uint32(b)))
	}
	return 0
}

func (r *reader) float64() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(le.Uint64(b))
	}
	return 0
}

func (r *reader) sized(kind Kind) {
	r.kind = kind
	if r.n = r.int32(); r.n < 0 || r.n > int64(len(r.rest)) {
		r.fail(errMalformed)
	}
}

func (r *reader) long() {
	r.kind = Int
	count, sign := r.int32(), int64(1)
	if count < 0 {
		count, sign = -count, -1
	}
	digits := r.take(2 * count)
	var highBytes byte
	for i := 1; i < len(digits); i += 2 {
		highBytes |= digits[i]
	}
	if highBytes > digitMask>>8 || len(digits) > 0 && le.Uint16(digits[len(digits)-2:]) == 0 {
		r.fail(errMalformed)
		return
	}
	if len(digits) > 2*smallDigits {
		r.n, r.data = sign, digits
		return
	}
	r.n = sign * fromDigits(digits)
}

// fromDigits reads at most smallDigits digits.
func fromDigits(digits []byte) (n int64) {
	for i := len(digits) - 2; i >= 0; i -= 2 {
		n = n<<digitBits | int64(le.Uint16(digits[i:]))
	}
	return n
}
