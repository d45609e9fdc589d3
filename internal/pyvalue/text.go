package pyvalue

import (
	"fmt"
	"math/big"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// Limits on literals and JSON.
const (
	MaxNesting = 200       // brackets within brackets, as in CPython's parser
	MaxDigits  = 100_000   // of an integer: decimal takes more than linear time to read
	MaxItems   = 2_000_000 // in all of a value's containers: a tree takes 80 bytes for each
)

// A SyntaxError says what is wrong with a literal or with JSON, and where.
type SyntaxError struct {
	Offset int // in bytes, from 0
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s at byte %d", e.Reason, e.Offset+1) }

// A scanner is a place in a text. An error moves it to the end, so that
// parsers need check just once.
type scanner struct {
	src       string
	pos       int
	depth     int
	itemCount int
	err       error
}

func (s *scanner) fail(format string, args ...any) Value {
	if s.err == nil {
		s.err = &SyntaxError{min(s.pos, len(s.src)), fmt.Sprintf(format, args...)}
	}
	s.pos = len(s.src)
	return Value{}
}

func (s *scanner) expected(what string) Value {
	if s.pos >= len(s.src) {
		return s.fail("expected %s, but the text ends", what)
	}
	return s.fail("expected %s, found %.12q", what, s.src[s.pos:])
}

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.pos < len(s.src) {
		return s.src[s.pos]
	}
	return 0
}

func (s *scanner) accept(prefix string) bool {
	if end := s.pos + len(prefix); end <= len(s.src) && s.src[s.pos:end] == prefix {
		s.pos = end
		return true
	}
	return false
}

// open passes over an opening bracket. The caller lowers depth again.
func (s *scanner) open() {
	s.pos++
	if s.depth++; s.depth > MaxNesting {
		s.fail("brackets are nested more than %d deep", MaxNesting)
	}
}

// item counts one more item of a container.
func (s *scanner) item() {
	if s.itemCount++; s.itemCount > MaxItems {
		s.fail("a value has more than %d items", MaxItems)
	}
}

func (s *scanner) integer(text string, base int) Value {
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return NewInt(n)
	}
	if len(text) > MaxDigits {
		return s.fail("an integer has more than %d digits", MaxDigits)
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok {
		return s.fail("%.20q is no number", text)
	}
	return NewBig(n)
}

// hex reads the digits of an escape.
func (s *scanner) hex(digits int) rune {
	end := min(s.pos+digits, len(s.src))
	n, err := strconv.ParseUint(s.src[s.pos:end], 16, 32)
	if err != nil || end-s.pos < digits || n > utf8.MaxRune {
		s.expected(fmt.Sprintf("a character's code in %d hexadecimal digits", digits))
		return 0
	}
	s.pos = end
	return rune(n)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// appendRune and decodeRune are UTF-8 as Python's "surrogatepass" has it.

func appendRune(b []byte, c rune) []byte {
	if utf16.IsSurrogate(c) {
		return append(b, 0xed, 0x80|byte(c>>6)&0x3f, 0x80|byte(c)&0x3f)
	}
	return utf8.AppendRune(b, c)
}

func decodeRune(s string) (c rune, size int) {
	if len(s) >= 3 && s[0] == 0xed && s[1]&0xe0 == 0xa0 && s[2]&0xc0 == 0x80 {
		return 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f), 3
	}
	return utf8.DecodeRuneInString(s)
}
