package inputgen

import (
	"regexp"
	"strings"

	"semvote/internal/pyvalue"
)

// Examples that name their arguments and show no call:
//
//	Input: xs = [1, 2], k = 3        For n = 12 the output should be 3
//	Output: 6
var (
	opening = regexp.MustCompile(`(?m)\bInput *:|\bFor +(\w+ *=)|^[ \t]*(\w+ *=)`)
	label   = regexp.MustCompile(`^[\s,]*(?:and +)?(?:(\w+) *[=:])?`)
	outcome = regexp.MustCompile(`(?im)\boutput *:|\b(?:output|result|answer) (?:should be|is)|^[ \t]*return\b *=?`)
)

// docstring returns the entry point's docstring, or a prompt that has no def.
func (r reader) docstring() string {
	if !r.sig.known {
		return r.sig.body
	}
	double, single := strings.Index(r.sig.body, `"""`), strings.Index(r.sig.body, "'''")
	quote := `"""`
	if double < 0 || single >= 0 && single < double {
		quote = "'''"
	}
	_, doc, _ := strings.Cut(r.sig.body, quote)
	doc, _, _ = strings.Cut(doc, quote)
	return doc
}

func (r reader) labelled() []Example {
	var found []Example
	for text := r.docstring(); ; {
		m := opening.FindStringSubmatchIndex(text)
		if m == nil || len(found) == maxExamples {
			return found
		}
		start, headed := max(m[2], m[4]), false
		if start < 0 {
			start, headed = m[1], true
		}
		args, rest := r.labelledArguments(text[start:], headed)
		if len(args) == 0 || !r.sig.takes(len(args)) {
			text = text[max(m[1], len(text)-len(rest)):]
			continue
		}
		text = rest
		if next := opening.FindStringIndex(rest); next != nil && !strings.Contains(rest[next[0]:next[1]], "return") {
			rest = rest[:next[0]]
		}
		e := Example{Args: tuple(args)}
		if at := outcome.FindStringIndex(rest); at != nil {
			if want, ok := result(rest[at[1]:]); ok {
				e = stated(r.entry, args, want)
			}
		}
		found = append(found, e)
	}
}

// labelledArguments reads values in a row. Under an Input: heading they may have
// any labels or none; elsewhere each must be labelled with its parameter.
func (r reader) labelledArguments(text string, headed bool) (args []pyvalue.Value, rest string) {
	named := map[int]pyvalue.Value{}
	for !r.sig.known || r.sig.variadic || len(args) < len(r.sig.params) {
		m := label.FindStringSubmatch(text)
		v, after, ok := literal(text[len(m[0]):])
		at := r.sig.index(m[1])
		partial := strings.IndexAny(strings.TrimLeft(after, " "), "+-*/") == 0
		if !ok || partial || strings.EqualFold(m[1], "output") || at < 0 && !headed {
			break
		}
		named[at], args, text = v, append(args, v), after
	}
	if _, unknown := named[-1]; !unknown {
		args, _ = fillNamed(nil, named, r.sig)
	}
	return args, text
}
