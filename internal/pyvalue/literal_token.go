package pyvalue

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

// digits passes over decimal digits, which single underscores may separate.
func (p *literalParser) digits() (found bool) {
	for isDigit(p.peek()) {
		found = true
		if p.pos++; p.peek() == '_' && p.pos+1 < len(p.src) && isDigit(p.src[p.pos+1]) {
			p.pos++
		}
	}
	return found
}

func (p *literalParser) number() Value {
	start := p.pos
	if p.accept("0") && strings.IndexByte("xXoObB", p.peek()) >= 0 {
		for isNameByte(p.peek()) {
			p.pos++
		}
		return p.integer(p.src[start:p.pos], 0) // Go spells these as Python does
	}
	p.pos = start
	p.digits()
	whole := p.pos
	if p.accept(".") {
		p.digits()
	}
	if mantissa := p.pos; p.accept("e") || p.accept("E") {
		if _ = p.accept("+") || p.accept("-"); !p.digits() {
			p.pos = mantissa
		}
	}
	text, isInt := strings.ReplaceAll(p.src[start:p.pos], "_", ""), p.pos == whole
	imaginary := p.accept("j") || p.accept("J")
	if isInt && !imaginary {
		if text[0] == '0' && strings.Trim(text, "0") != "" {
			p.pos = start
			return p.fail("an integer cannot begin with 0")
		}
		return p.integer(text, 10)
	}
	x, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		p.pos = start
		return p.expected("a Python literal")
	}
	if imaginary {
		return Value{Kind: Complex, Imag: x}
	}
	return NewFloat(x)
}

// stringPrefix returns the letters before the quote of a string that starts here.
func (p *literalParser) stringPrefix() (prefix string, ok bool) {
	head := p.src[p.pos:min(p.pos+3, len(p.src))]
	quote := strings.IndexAny(head, `'"`)
	if quote < 0 {
		return "", false
	}
	switch prefix = strings.ToLower(head[:quote]); prefix {
	case "", "r", "u", "b", "br", "rb":
		return prefix, true
	}
	return "", false
}

func (p *literalParser) atString() bool {
	_, ok := p.stringPrefix()
	return ok
}

// strings reads adjacent string literals, which make one value.
func (p *literalParser) strings() Value {
	var text []byte
	kind, end := Invalid, p.pos
	for prefix, ok := p.stringPrefix(); ok; prefix, ok = p.stringPrefix() {
		this := Str
		if strings.Contains(prefix, "b") {
			this = Bytes
		}
		if kind != Invalid && kind != this {
			return p.fail("bytes and str cannot be joined")
		}
		kind = this
		p.pos += len(prefix)
		text = p.quoted(text, kind, strings.Contains(prefix, "r"))
		end = p.pos
		p.space(false)
	}
	p.pos = end
	return Value{Kind: kind, Str: string(text)}
}

func (p *literalParser) lineEnd() bool { return p.accept("\r\n") || p.accept("\n") || p.accept("\r") }

func (p *literalParser) quoted(text []byte, kind Kind, raw bool) []byte {
	quote := strings.Repeat(p.src[p.pos:p.pos+1], 3)
	if !p.accept(quote) {
		quote = quote[:1]
		p.pos++
	}
	// After a backslash in a raw string, a quote or a line end is just text.
	for shielded := false; shielded || !p.accept(quote); {
		c, size := utf8.DecodeRuneInString(p.src[p.pos:])
		switch {
		case size == 0 || len(quote) == 1 && !shielded && (c == '\n' || c == '\r'):
			p.expected("the closing " + quote)
			return nil
		case c == 0 || c == utf8.RuneError && size == 1 || kind == Bytes && c >= utf8.RuneSelf:
			p.fail("this character must be written as an escape")
			return nil
		case p.lineEnd():
			text = append(text, '\n')
		case c == '\\' && !raw:
			p.pos++
			text = p.escape(text, kind)
		default:
			text = utf8.AppendRune(text, c)
			p.pos += size
		}
		shielded = raw && c == '\\' && !shielded
	}
	return text
}

// escape reads what follows a backslash.
func (p *literalParser) escape(text []byte, kind Kind) []byte {
	var c rune
	switch simple := strings.IndexByte(`\'"abfnrtv`, p.peek()); {
	case simple >= 0:
		p.pos++
		c = rune("\\'\"\a\b\f\n\r\t\v"[simple])
	case p.lineEnd():
		return text
	case '0' <= p.peek() && p.peek() <= '7':
		for end := p.pos + 3; p.pos < end && '0' <= p.peek() && p.peek() <= '7'; p.pos++ {
			c = c<<3 | rune(p.peek()-'0')
		}
	case p.accept("x"):
		c = p.hex(2)
	case kind == Str && p.accept("u"):
		c = p.hex(4)
	case kind == Str && p.accept("U"):
		c = p.hex(8)
	case kind == Str && p.peek() == 'N':
		p.fail(`\N{...} is not read: write the character itself, or \u and its code`)
	default:
		c = '\\'
	}
	if kind == Bytes {
		return append(text, byte(c))
	}
	return appendRune(text, c)
}
