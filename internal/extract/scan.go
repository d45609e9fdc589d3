package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is a logical line of Python, which may span several lines of text, or
// else one line of prose, or a fence.
type line struct {
	source string   // with its indentation, without the last newline
	indent string   // the white space that source starts with
	tokens []string // none for a blank line or a comment
	fields []string // the words inside its f-strings
	prose  bool
	fence  bool
}

// text is the token that stands for any string literal.
const text = `"`

var (
	fences    = []string{"```", "~~~", "<code>", "</code>", "[PYTHON]", "[/PYTHON]", "<answer>", "</answer>"}
	endTokens = []string{
		"<|endoftext|>", "<|end_of_text|>", "<|im_end|>", "<|eot_id|>", "<|end|>", "<|return|>", "<|EOT|>", "<|file_sep|>",
		"<|file_separator|>", "<|endofmask|>", "<end_of_turn>", "<eos>", "</s>", "<｜end▁of▁sentence｜>",
	}
)

func (l line) token(i int) string {
	if i < 0 || i >= len(l.tokens) {
		return ""
	}
	return l.tokens[i]
}

func (l line) opensBlock() bool { return l.token(len(l.tokens)-1) == ":" }

// scan splits a reply into lines, up to its first end token. Fences only
// separate: since code is told from prose line by line, they need not pair up.
func scan(reply string) []line {
	var lines []line
	suite := -1 // the indentation of the code whose deeper lines are code, whatever they look like
	for reply != "" {
		l, rest := lex(reply, false)
		inSuite := suite >= 0 && len(l.indent) > suite
		switch {
		case len(l.tokens) == 0:
		case inSuite || looksLikeCode(l):
			l, rest = lex(reply, true)
			if !inSuite {
				suite = len(l.indent)
			}
		default:
			l.prose, suite = true, -1
		}
		lines = append(lines, l)
		if marker(rest, endTokens) != "" {
			break
		}
		if f := marker(rest, fences); f != "" {
			lines, suite = append(lines, line{fence: true}), -1
			reply = dropLanguage(strings.TrimLeft(rest[len(f):], "`~"))
			continue
		}
		reply = strings.TrimPrefix(rest, "\n")
	}
	return lines
}

// dropLanguage removes a fence's tag, where code follows it on the same line.
func dropLanguage(s string) string {
	for _, tag := range []string{"python ", "python3 ", "py ", "Python "} {
		if rest, ok := strings.CutPrefix(s, tag); ok {
			return strings.TrimLeft(rest, " ")
		}
	}
	return s
}

// marker returns the one of markers that s starts with.
func marker(s string, markers []string) string {
	for _, m := range markers {
		if strings.HasPrefix(s, m) {
			return m
		}
	}
	return ""
}

// lex reads one line from s, stopping early at a fence or an end token. Only
// code may continue past a newline, so a stray quote or bracket in prose does no harm.
func lex(s string, code bool) (l line, rest string) {
	i := len(s) - len(strings.TrimLeft(s, " \t"))
	l.indent = s[:i]
	depth, comment := 0, false
scanning:
	for i < len(s) {
		c, width := s[i], 1
		switch {
		case c == '\n':
			if !code || depth <= 0 || startsDefinition(s[i+1:]) {
				break scanning
			}
			comment = false
		case c == '<' && marker(s[i:], endTokens) != "":
			break scanning
		case comment, c == ' ', c == '\t':
		case strings.IndexByte("`~<[", c) >= 0 && marker(s[i:], fences) != "":
			break scanning
		case c == '#':
			comment = true
		case c == '\\' && code && strings.HasPrefix(s[i+1:], "\n"):
			width = 2
		case c == '"' || c == '\'':
			width = stringWidth(s[i:], code)
			l.addString(s[:i], s[i:i+width])
		default:
			width = tokenWidth(s[i:])
			l.tokens = append(l.tokens, s[i:i+width])
			depth += nesting(s[i : i+width])
		}
		i += width
	}
	l.source = s[:i]
	return l, s[i:]
}

// startsDefinition finds the end of a statement whose bracket was never closed.
func startsDefinition(s string) bool { return strings.HasPrefix(s, "def ") }

// addString adds the token for a string literal, which takes the place of its prefix.
func (l *line) addString(before, literal string) {
	prefix := l.token(len(l.tokens) - 1)
	if strings.HasSuffix(before, prefix) && slices.Contains([]string{"r", "b", "u", "f", "rb", "br", "rf", "fr"}, strings.ToLower(prefix)) {
		l.tokens = l.tokens[:len(l.tokens)-1]
		if strings.ContainsAny(prefix, "fF") {
			for _, field := range strings.Split(literal, "{")[1:] {
				field, _, _ = strings.Cut(field, "}")
				l.fields = append(l.fields, strings.FieldsFunc(field, func(r rune) bool { return !inWord(r) })...)
			}
		}
	}
	l.tokens = append(l.tokens, text)
}

// stringWidth measures the string literal that s starts with. A quote with no
// partner on its line is an apostrophe, and stands alone.
func stringWidth(s string, code bool) int {
	quote := s[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s, triple) {
		quote = triple
	}
	i := len(quote)
	for ; i < len(s) && (s[i] != '\n' || code && len(quote) == 3); i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i + len(quote)
		}
		if s[i] == '\\' && i+1 < len(s) && (code || s[i+1] != '\n') {
			i++
		}
	}
	// Ending at a fence keeps it in sight, and no later quote is searched for twice.
	if fence := strings.Index(s[:i], "```"); fence >= 0 && len(quote) == 1 && !strings.Contains(s[1:i], quote) {
		return fence
	}
	return i
}

// tokenWidth measures the word, number or operator that s starts with.
func tokenWidth(s string) int {
	r, width := utf8.DecodeRuneInString(s)
	if inWord(r) {
		if end := strings.IndexFunc(s, func(r rune) bool { return !inWord(r) }); end >= 0 {
			return end
		}
		return len(s)
	}
	if strings.ContainsRune("=!<>+-*/%|&^:", r) && strings.HasPrefix(s[1:], "=") {
		return 2
	}
	return width
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

func isKeyword(token string) bool {
	switch token {
	case "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally", "for",
		"from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

func isName(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return token != "" && inWord(r) && !unicode.IsDigit(r) && !isKeyword(token)
}

// looksLikeCode reports whether a line of text could start a useful Python statement.
func looksLikeCode(l line) bool {
	first := l.token(0)
	switch {
	case first == "def" || first == "async" && l.token(1) == "def":
		return slices.Contains(l.tokens, "(") || len(l.tokens) <= 2
	case first == text:
		return len(l.tokens) == 1 && strings.Count(l.source, `"""`)+strings.Count(l.source, "'''") > 0
	case first == "match":
		if l.opensBlock() {
			return true
		}
	}
	for i, t := range l.tokens {
		if t == "`" || t == "?" || isName(t) && isName(l.token(i+1)) {
			return false
		}
	}
	if l.token(len(l.tokens)-1) == "." && isName(l.token(len(l.tokens)-2)) {
		return false
	}
	if isKeyword(first) || first == "@" && isName(l.token(1)) {
		return true
	}
	assigns := slices.ContainsFunc(l.tokens, isAssign)
	call := isName(first) && (l.token(1) == "(" || l.token(1) == "." || l.token(1) == "[")
	return call && !l.opensBlock() || assigns && (isName(first) || first == "(" || first == "[")
}

func isAssign(token string) bool {
	return token == "=" || len(token) == 2 && token[1] == '=' && strings.IndexByte("+-*/%|&^", token[0]) >= 0
}
