package table

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Line makes s safe on one line of a terminal: control characters, and
// invisible ones such as those that reverse text, appear as Go escapes.
func Line(s string) string { return visible(s, "") }

// Block is Line for text such as code, whose line ends and tabs are kept.
func Block(s string) string { return visible(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

func visible(s, keep string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || strings.ContainsRune(keep, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

var number = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)
})

// EscapeCSV puts an apostrophe before a cell that a spreadsheet would take for
// a formula. Plain numbers stay as they are.
func EscapeCSV(s string) string {
	rest := strings.TrimLeftFunc(s, unicode.IsSpace)
	if rest != "" && strings.ContainsRune("=+-@", rune(rest[0])) && !number().MatchString(s) {
		return "'" + s
	}
	return s
}

// EscapeMarkdown makes s literal text in a paragraph or a table's cell.
func EscapeMarkdown(s string) string {
	s = strings.TrimLeft(Line(s), " ") // an indent would open a code block
	var b strings.Builder
	for i, r := range s {
		before, after := s[:i], s[i+1:]
		special := strings.ContainsRune("\\`*_[]<>|~&#$@", r)
		switch r {
		case ':': // a bare address becomes a link
			special = strings.HasPrefix(after, "//")
		case '-', '+': // a list, or a rule
			special = i == 0 && (after == "" || after[0] == ' ' || after[0] == '-')
		case '.', ')': // a numbered list, or an address
			special = strings.HasPrefix(after, " ") && strings.Trim(before, "0123456789") == "" ||
				strings.HasSuffix(before, "www")
		}
		if special {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// EscapeLaTeX makes s literal text for pdflatex with no packages. A character
// that its default fonts lack appears as its code point.
func EscapeLaTeX(s string) string {
	var b strings.Builder
	s = Line(s)
	for i, r := range s {
		switch command := latexCommand(r); {
		case command != "":
			b.WriteString(command)
		case r == '-' && (i == 0 || strings.ContainsRune(" [(", rune(s[i-1]))) && strings.IndexFunc(s[i:], unicode.IsDigit) == 1:
			b.WriteString("$-$")
		case strings.ContainsRune("#$%&_{}", r):
			b.WriteString(`\` + string(r))
		case strings.ContainsRune("[*`", r), r == '-' && strings.HasPrefix(s[i:], "--"):
			// These would be an argument of the \\ before them, or form a ligature.
			b.WriteString("{" + string(r) + "}")
		case r < unicode.MaxASCII, r >= 'À' && r <= 'ÿ' && !strings.ContainsRune("ÐÞðþ", r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "%U", r)
		}
	}
	return b.String()
}

func latexCommand(r rune) string {
	switch r {
	case '\\':
		return `\textbackslash{}`
	case '~':
		return `\textasciitilde{}`
	case '^':
		return `\textasciicircum{}`
	case '<':
		return `\textless{}`
	case '>':
		return `\textgreater{}`
	case '|':
		return `\textbar{}`
	case '"':
		return `\texttt{"}`
	case '–':
		return "--"
	case '—':
		return "---"
	case '…':
		return `\dots{}`
	case '−':
		return "$-$"
	case '±':
		return `$\pm$`
	case '·':
		return `$\cdot$`
	case '≤':
		return `$\leq$`
	case '≥':
		return `$\geq$`
	case '→':
		return `$\to$`
	}
	return ""
}
