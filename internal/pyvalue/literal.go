package pyvalue

import (
	"math/big"
	"strings"
	"unicode/utf8"
)

// ParseLiteral reads what Python's ast.literal_eval reads, except for \N{...}
// escapes. Errors are of type *SyntaxError.
func ParseLiteral(src string) (Value, error) {
	p := literalParser{scanner{src: src}}
	p.space(true)
	v := p.expression()
	if p.space(false); p.accept(",") {
		v = NewTuple(v)
		for more := true; more; more = p.accept(",") {
			if p.space(false); p.pos == len(src) || strings.IndexByte("\r\n", p.peek()) >= 0 {
				break
			}
			p.item()
			v.Items = append(v.Items, p.expression())
			p.space(false)
		}
	}
	if p.space(true); p.pos < len(src) {
		p.expected("the end of the literal")
	}
	return v, p.err
}

// ParseLiteralPrefix reads one literal from the start of src, and returns the
// text that follows it. Unlike in ParseLiteral, a tuple needs its brackets.
func ParseLiteralPrefix(src string) (v Value, rest string, err error) {
	p := literalParser{scanner{src: src}}
	p.space(true)
	v = p.expression()
	return v, src[p.pos:], p.err
}

type literalParser struct{ scanner }

// space passes over blanks and comments, and over line ends if asked to or
// within brackets.
func (p *literalParser) space(lines bool) {
	for {
		switch c := p.peek(); {
		case c == ' ' || c == '\t' || c == '\f' || (c == '\n' || c == '\r') && (lines || p.depth > 0):
			p.pos++
		case c == '#':
			for p.pos < len(p.src) && p.peek() != '\n' && p.peek() != '\r' {
				p.pos++
			}
		case c == '\\' && (p.accept("\\\n") || p.accept("\\\r\n")):
		default:
			return
		}
	}
}

// A shape is how a number was written, which decides what may be done to it:
// literal_eval takes -1 and -1+2j, but neither --1 nor 1+-2j.
type shape int

const (
	bare shape = iota
	compound
)

func (p *literalParser) expression() Value {
	v, _ := p.sum()
	return v
}

// sum reads a literal, or a real number plus or minus an imaginary one.
func (p *literalParser) sum() (Value, shape) {
	left, leftShape := p.signed()
	if p.err != nil || left.Kind != Int && left.Kind != Float {
		return left, leftShape
	}
	before := p.scanner
	p.space(false)
	if sign := p.peek(); sign == '+' || sign == '-' {
		p.pos++
		right, rightShape := p.atom()
		re, fits := Real(Marshal(left))
		if p.err == nil && right.Kind == Complex && rightShape == bare && fits {
			if sign == '-' {
				return Value{Kind: Complex, Float: re, Imag: 0 - right.Imag}, compound
			}
			return Value{Kind: Complex, Float: re + 0, Imag: right.Imag}, compound
		}
	}
	p.scanner = before
	return left, leftShape
}

func (p *literalParser) signed() (Value, shape) {
	p.space(false)
	sign := p.peek()
	if sign != '+' && sign != '-' {
		return p.atom()
	}
	p.pos++
	v, written := p.atom()
	switch {
	case written != bare || !v.Kind.isNumber() || v.Kind == Bool:
		v = p.fail("only a number can follow %c", sign)
	case sign == '+':
	case v.Kind == Int:
		v = NewBig(new(big.Int).Neg(v.BigInt()))
	case v.Kind == Float:
		v.Float = -v.Float
	default:
		v.Float, v.Imag = -v.Float, -v.Imag
	}
	return v, compound
}

func (p *literalParser) atom() (Value, shape) {
	p.space(false)
	switch c := p.peek(); {
	case c == '(':
		return p.parenthesised()
	case c == '[':
		p.open()
		return Value{Kind: List, Items: p.items(nil, "]")}, bare
	case c == '{':
		return p.braced(), bare
	case p.accept("..."):
		return Value{Kind: Ellipsis}, bare
	case isDigit(c) || c == '.':
		return p.number(), bare
	case p.atString():
		return p.strings(), bare
	}
	return p.name(), bare
}

func isNameByte(c byte) bool {
	return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= utf8.RuneSelf
}

func (p *literalParser) name() Value {
	start := p.pos
	for isNameByte(p.peek()) {
		p.pos++
	}
	switch p.src[start:p.pos] {
	case "None":
		return Value{}
	case "True":
		return NewBool(true)
	case "False":
		return NewBool(false)
	case "set":
		if p.space(false); p.accept("(") {
			if p.space(true); p.accept(")") {
				return Value{Kind: Set}
			}
		}
	}
	p.pos = start
	return p.expected("a Python literal")
}

// closes passes over the bracket end, if it comes next.
func (p *literalParser) closes(end string) bool {
	if p.space(true); p.err == nil && !p.accept(end) {
		return false
	}
	p.depth--
	return true
}

// another reports whether a container that has count items so far goes on.
func (p *literalParser) another(count int, end string) bool {
	if p.closes(end) {
		return false
	}
	if count > 0 && !p.accept(",") {
		p.expected("a comma or " + end)
	}
	p.item()
	return !p.closes(end)
}

// items reads the rest of a container that began with the given items.
func (p *literalParser) items(items []Value, end string) []Value {
	for p.another(len(items), end) {
		items = append(items, p.expression())
	}
	return items
}

func (p *literalParser) parenthesised() (Value, shape) {
	if p.open(); p.closes(")") {
		return NewTuple(), bare
	}
	first, written := p.sum()
	if p.closes(")") {
		return first, written
	}
	return NewTuple(p.items([]Value{first}, ")")...), bare
}

func (p *literalParser) braced() Value {
	v := Value{Kind: Dict}
	for p.open(); p.another(len(v.Items), "}"); {
		key := p.expression()
		if !key.Hashable() {
			return p.fail("a list, set or dict cannot be a dict's key or a set's element")
		}
		if p.space(true); len(v.Items) == 0 && p.peek() != ':' {
			v.Kind = Set
		}
		v.Items = append(v.Items, key)
		if v.Kind == Dict {
			if !p.accept(":") {
				return p.expected("a colon")
			}
			v.Items = append(v.Items, p.expression())
		}
	}
	return v.Distinct()
}
