package pyvalue

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ParseJSON reads what Python's json.loads reads: 1 is an int and 1.0 a float,
// integers may be long, NaN and Infinity are numbers, and keys keep their
// order. src must be UTF-8. Errors are of type *SyntaxError.
func ParseJSON(src string) (Value, error) {
	p := jsonParser{scanner: scanner{src: src}}
	v := p.value()
	return v, p.finish()
}

// JSONFields calls visit with each key of a JSON object and the text of its
// value. It only finds where each value ends, which is many times faster than
// ParseJSON, and leaves the value unchecked.
func JSONFields(src string, visit func(key, value string)) error {
	p := jsonParser{scanner: scanner{src: src}}
	if p.space(); p.peek() != '{' {
		p.expected("a JSON object")
		return p.err
	}
	p.open()
	for i := 0; p.another(i, "}"); i++ {
		key := p.key()
		p.space()
		start := p.pos
		if p.skip(); p.err == nil {
			visit(key.Str, src[start:p.pos])
		}
	}
	return p.finish()
}

type jsonParser struct {
	scanner
	stack []Value // the items of the containers being read
}

func (p *jsonParser) finish() error {
	if p.space(); p.pos < len(p.src) {
		p.expected("the end of the JSON value")
	}
	return p.err
}

func (p *jsonParser) space() {
	for c := p.peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = p.peek() {
		p.pos++
	}
}

func (p *jsonParser) value() Value {
	p.space()
	switch c := p.peek(); {
	case c == '"':
		return p.string()
	case c == '[':
		return p.container(List, "]")
	case c == '{':
		return p.container(Dict, "}").Distinct()
	case isDigit(c):
	case p.accept("null"):
		return Value{}
	case p.accept("true"):
		return NewBool(true)
	case p.accept("false"):
		return NewBool(false)
	case p.accept("NaN"):
		return NewFloat(math.Float64frombits(0x7ff8 << 48))
	case p.accept("Infinity"):
		return NewFloat(math.Inf(1))
	case p.accept("-Infinity"):
		return NewFloat(math.Inf(-1))
	}
	return p.number()
}

// another reports whether a container that has count items so far goes on.
func (p *jsonParser) another(count int, end string) bool {
	if p.space(); p.err != nil || p.accept(end) {
		p.depth--
		return false
	}
	if count > 0 && !p.accept(",") {
		p.expected("a comma or " + end)
	}
	p.item()
	return true
}

func (p *jsonParser) container(kind Kind, end string) Value {
	base := len(p.stack)
	for p.open(); p.another(len(p.stack)-base, end); {
		if kind == Dict {
			p.stack = append(p.stack, p.key())
		}
		item := p.value()
		p.stack = append(p.stack, item)
	}
	items := append([]Value(nil), p.stack[base:]...)
	p.stack = p.stack[:base]
	return Value{Kind: kind, Items: items}
}

func (p *jsonParser) key() Value {
	if p.space(); p.peek() != '"' {
		return p.expected("a key in double quotes")
	}
	key := p.string()
	if p.space(); !p.accept(":") {
		return p.expected("a colon")
	}
	return key
}

func (p *jsonParser) digits() {
	if !isDigit(p.peek()) {
		p.expected("a JSON value")
	}
	for isDigit(p.peek()) {
		p.pos++
	}
}

func (p *jsonParser) number() Value {
	start := p.pos
	if p.accept("-"); !p.accept("0") {
		p.digits()
	}
	whole := p.pos
	if p.accept(".") {
		p.digits()
	}
	if p.accept("e") || p.accept("E") {
		_ = p.accept("+") || p.accept("-")
		p.digits()
	}
	if p.err != nil {
		return Value{}
	}
	if p.pos == whole {
		return p.integer(p.src[start:p.pos], 10)
	}
	x, _ := strconv.ParseFloat(p.src[start:p.pos], 64) // out of range is an infinity, as in Python
	return NewFloat(x)
}

// skipString passes over the string that opens here.
func (p *jsonParser) skipString() {
	for from := p.pos + 1; ; {
		n := strings.IndexByte(p.src[from:], '"')
		if n < 0 {
			p.fail("a string is never closed")
			return
		}
		backslashes := n - len(strings.TrimRight(p.src[from:from+n], `\`))
		if from += n + 1; backslashes%2 == 0 {
			p.pos = from
			return
		}
	}
}

// skip passes over a value by its quotes and brackets alone.
func (p *jsonParser) skip() {
	if c := p.peek(); c != '"' && c != '[' && c != '{' {
		p.value()
		return
	}
	for depth := 0; ; {
		switch p.peek() {
		case '"':
			p.skipString()
		case '[', '{':
			depth, p.pos = depth+1, p.pos+1
		case ']', '}':
			depth, p.pos = depth-1, p.pos+1
		default:
			if p.pos == len(p.src) {
				p.expected("a closing bracket")
				return
			}
			p.pos++
		}
		if depth == 0 {
			return
		}
	}
}

func (p *jsonParser) string() Value {
	start := p.pos + 1
	if p.skipString(); p.err != nil {
		return Value{}
	}
	end := p.pos - 1
	var text strings.Builder
	text.Grow(end - start)
	for p.pos = start; p.err == nil; {
		from, to := p.pos, p.pos
		for to < end && p.src[to] != '\\' && p.src[to] >= ' ' {
			to++
		}
		text.WriteString(p.src[from:to])
		if p.pos = to; to == end {
			p.pos++
			break
		}
		if !p.accept(`\`) {
			return p.fail(`a string holds a raw line end, tab or control character, which JSON writes as \n, \t or \u0000`)
		}
		var encoded [utf8.UTFMax]byte
		text.Write(appendRune(encoded[:0], p.escape()))
	}
	return NewStr(text.String())
}

// escape reads what follows a backslash.
func (p *jsonParser) escape() rune {
	if simple := strings.IndexByte(`n"\/bfrt`, p.peek()); simple >= 0 {
		p.pos++
		return rune("\n\"\\/\b\f\r\t"[simple])
	}
	if !p.accept("u") {
		p.expected("a JSON escape after the backslash")
		return 0
	}
	c := p.hex(4)
	if after := p.pos; utf16.IsSurrogate(c) && p.accept(`\u`) {
		if pair := utf16.DecodeRune(c, p.hex(4)); pair != utf8.RuneError || p.err != nil {
			return pair
		}
		p.pos = after
	}
	return c
}
