package pyvalue

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Repr returns v as Python's repr would, except that an infinity is 1e999,
// which ParseLiteral reads back.
func Repr(v Value) string {
	p := printer{reader: reader{rest: Marshal(v)}, limit: math.MaxInt / 8, infinity: "1e999"}
	p.value(0)
	return string(p.out)
}

// Preview returns the repr of a marshalled value in at most maxLen bytes of
// printable UTF-8, ending in "..." where it is cut. It reads little more of b
// than it shows. An object appears as <TypeName attrs>.
func Preview(b []byte, maxLen int) string {
	const cut = "..."
	maxLen = max(maxLen, len(cut))
	p := printer{reader: reader{rest: b}, limit: maxLen, infinity: "inf"}
	if p.value(0); p.err != nil {
		p.out = append(p.out[:0], "<malformed>"...)
	}
	if !p.full() {
		return string(p.out)
	}
	return strings.ToValidUTF8(string(p.out[:maxLen-len(cut)]), "") + cut
}

type printer struct {
	reader
	out      []byte
	limit    int
	infinity string
}

func (p *printer) full() bool     { return len(p.out) > p.limit }
func (p *printer) write(s string) { p.out = append(p.out, s...) }

func (p *printer) value(depth int) {
	switch p.next(depth); p.kind {
	case None:
		p.write("None")
	case Ellipsis:
		p.write("...")
	case Bool:
		p.write([]string{"False", "True"}[p.n])
	case Int:
		p.integer()
	case Float:
		p.write(p.float(p.re, ".0"))
	case Complex:
		p.complex()
	case Bytes:
		p.write("b")
		p.quoted()
	case Str:
		p.quoted()
	case List:
		p.items("[", "]", depth)
	case Dict:
		p.items("{", "}", depth)
	case Tuple:
		p.tuple(depth)
	case Set, FrozenSet:
		switch {
		case p.n == 0:
			p.write(p.kind.String() + "()")
		case p.kind == Set:
			p.items("{", "}", depth)
		default:
			p.items("frozenset({", "})", depth)
		}
	}
}

func (p *printer) items(open, end string, depth int) {
	p.write(open)
	for kind, n, i := p.kind, p.n, int64(0); !p.full() && p.more(kind, n, i); i++ {
		if kind == Dict && i%2 == 1 {
			p.write(": ")
		} else if i > 0 {
			p.write(", ")
		}
		p.value(depth + 1)
	}
	p.write(end)
}

func (p *printer) tuple(depth int) {
	switch {
	case p.n == 1:
		p.items("(", ",)", depth)
	case p.n == 3 && bytes.HasPrefix(p.rest, []byte{tags[Ellipsis], tags[Str]}):
		p.next(depth)
		p.next(depth)
		p.write("<")
		p.escaped(0)
		if len(p.rest) > 0 && p.rest[0] == tags[None] {
			p.next(depth)
		} else if !p.full() {
			p.write(" ")
			p.value(depth + 1)
		}
		p.write(">")
	default:
		p.items("(", ")", depth)
	}
}

func (p *printer) integer() {
	if !p.isLong() {
		p.out = strconv.AppendInt(p.out, p.n, 10)
		return
	}
	if len(p.data) <= p.limit {
		p.out = p.bigInt().Append(p.out, 10)
		return
	}
	// Decimal digits would take more than linear time, and not fit.
	low := len(p.data) - 2*smallDigits
	exponent, fraction := math.Modf(math.Log10(float64(fromDigits(p.data[low:]))) + float64(low/2*digitBits)*math.Log10(2))
	p.out = fmt.Appendf(p.out, "<int near %.5fe+%.0f>", float64(p.n)*math.Pow(10, fraction), exponent)
}

// float spells x; whole follows a number that would otherwise read as an int.
func (p *printer) float(x float64, whole string) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return p.infinity
	case math.IsInf(x, -1):
		return "-" + p.infinity
	case size >= 1e16 || size < 1e-4 && size != 0:
		return strconv.FormatFloat(x, 'e', -1, 64)
	case x != math.Trunc(x):
		whole = ""
	}
	return strconv.FormatFloat(x, 'f', -1, 64) + whole
}

func (p *printer) complex() {
	imaginary := p.float(p.im, "") + "j"
	if p.re == 0 && !math.Signbit(p.re) {
		p.write(imaginary)
		return
	}
	if imaginary[0] != '-' {
		imaginary = "+" + imaginary
	}
	p.write("(" + p.float(p.re, "") + imaginary + ")")
}

// shown is as much of the current string as could appear.
func (p *printer) shown() string { return string(p.data[:min(len(p.data), p.limit+utf8.UTFMax)]) }

func (p *printer) quoted() {
	quote := byte('\'')
	if s := p.shown(); strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	p.out = append(p.out, quote)
	p.escaped(rune(quote))
	p.out = append(p.out, quote)
}

func (p *printer) escaped(quote rune) {
	for s := p.shown(); s != "" && !p.full(); {
		c, size := rune(s[0]), 1
		if p.kind == Str {
			c, size = decodeRune(s)
		}
		s = s[size:]
		switch {
		case c == '\\' || c == quote && c != 0:
			p.out = append(p.out, '\\', byte(c))
		case c == '\n':
			p.write(`\n`)
		case c == '\r':
			p.write(`\r`)
		case c == '\t':
			p.write(`\t`)
		case unicode.IsPrint(c) && (p.kind == Str || c < utf8.RuneSelf):
			p.out = utf8.AppendRune(p.out, c)
		case c <= 0xff:
			p.out = fmt.Appendf(p.out, `\x%02x`, c)
		case c <= 0xffff:
			p.out = fmt.Appendf(p.out, `\u%04x`, c)
		default:
			p.out = fmt.Appendf(p.out, `\U%08x`, c)
		}
	}
}
