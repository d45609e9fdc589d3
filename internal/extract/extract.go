// Package extract finds the program in a model's reply.
//
// It only chooses among whole top-level statements. It never edits logic, never
// shortens a function, and runs nothing. Its time is linear in the reply's length.
package extract

import (
	"slices"
	"strings"
)

// Readings returns the programs that reply may mean, best first, or none if it
// holds neither a definition of entry nor a body for the prompt's signature.
// All of them are built around the same final answer, so a caller may take the
// first that compiles.
func Readings(reply, prompt, entry string) []string {
	text := dropThinking(newlines.Replace(strings.TrimPrefix(reply, "\ufeff")))
	lines := scan(text)
	given := statements(scan(newlines.Replace(prompt)))

	answers := [][]*statement{statements(lines)}
	if isBody(lines, finalDefinition(answers[0], entry)) {
		answers = completions(lines, given, entry)
	}
	var readings []string
	for _, answer := range answers {
		final := finalDefinition(answer, entry)
		if final == nil {
			continue
		}
		for _, withSetup := range []bool{true, false} {
			if code := assemble(given, answer, final, entry, withSetup); !slices.Contains(readings, code) {
				readings = append(readings, code)
			}
		}
	}
	return readings
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// finalDefinition returns the last statement that defines entry, passing over
// those that an explanation merely quotes.
func finalDefinition(answer []*statement, entry string) *statement {
	var final, alias *statement
	for i, s := range answer {
		switch {
		case !slices.Contains(s.binds, entry):
		case s.kind == definition:
			// What ends the reply unclosed is a new attempt that was cut off, not a quotation.
			cutOff := i == len(answer)-1 && !s.closed
			if final == nil || cutOff || !s.quotes(final) {
				final = s
			}
		case s.kind == assignment && s.lines[0].token(2) == "lambda":
			final = s
		case s.kind == assignment && !slices.Contains(s.uses, entry), s.kind == compound && s.has("def"):
			alias = s
		}
	}
	if final == nil {
		return alias
	}
	return final
}

// quotes reports whether s is only a signature, or only the opening lines of earlier.
func (s *statement) quotes(earlier *statement) bool {
	works := func(l line) bool { return !slices.Contains([]string{text, "pass", "."}, l.token(0)) }
	header := slices.IndexFunc(s.lines, func(l line) bool { return l.token(0) != "@" })
	if s.lines[header].opensBlock() && !slices.ContainsFunc(s.lines[header+1:], func(l line) bool { return len(l.tokens) > 0 && works(l) }) {
		return true
	}
	sameCode := func(a, b line) bool { return slices.Equal(a.tokens, b.tokens) }
	return !s.endsInReturn() && len(s.lines) < len(earlier.lines) && slices.EqualFunc(s.lines, earlier.lines[:len(s.lines)], sameCode)
}
