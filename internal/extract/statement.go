package extract

import (
	"slices"
	"strings"
)

type kind int

const (
	definition kind = iota // def or class
	importing
	assignment // to plain names
	compound   // if, for, try and their kin
	effect     // a call, an assert, or an assignment to an item or attribute
)

// A statement is one top-level statement, the unit that is kept or dropped.
type statement struct {
	lines   []line
	leading []line // the blank lines and comments above it
	kind    kind
	block   int  // statements with no fence or prose between them share a block
	closed  bool // a fence or prose follows it
	binds   []string
	changes []string // names whose values it may change in place
	uses    []string // names that it needs from the top level
}

// statements groups lines of code into top-level statements.
func statements(lines []line) []*statement {
	var all []*statement
	var open *statement // the one that deeper lines belong to
	var gap []line
	block := 0
	unfinished := -1 // where in all a function stands that a stray line may have interrupted
	for _, l := range lines {
		switch {
		case l.fence || l.prose:
			if open != nil {
				open.closed = true
			}
			if l.fence {
				unfinished = -1
			}
			open, gap = nil, nil
			block++
			continue
		case len(l.tokens) == 0:
			gap = append(gap, l)
			continue
		case open != nil && open.continuesWith(l):
			open.lines = append(append(open.lines, gap...), l)
		default:
			open = &statement{lines: []line{l}, leading: gap, block: block}
			all = append(all, open)
		}
		gap = nil
		switch first := open.lines[0].token(0); {
		case first == "def" || first == "@" || first == "class" || first == "async":
			unfinished = len(all) - 1
		case unfinished >= 0 && (l.token(0) == "return" || l.token(0) == "yield" || open.overIndented()):
			// Dropping the rest of a badly indented function would pass off its first half as the whole.
			if function := all[unfinished]; !function.endsInReturn() {
				for _, s := range all[unfinished+1:] {
					function.lines = append(function.lines, s.lines...)
				}
				all, open = all[:unfinished+1], function
			} else {
				unfinished = -1
			}
		}
	}
	for _, s := range all {
		s.analyse()
	}
	return all
}

func (s *statement) continuesWith(l line) bool {
	first, last := s.lines[0], s.lines[len(s.lines)-1]
	if len(l.indent) > len(first.indent) || last.token(0) == "@" {
		return true
	}
	return slices.Contains([]string{"elif", "else", "except", "finally"}, l.token(0))
}

// overIndented reports whether deeper lines follow a line that opens no block.
func (s *statement) overIndented() bool {
	return len(s.lines) > 1 && !isKeyword(s.lines[0].token(0)) && !s.lines[0].opensBlock()
}

// endsInReturn reports whether a function's last line returns from its outermost level.
func (s *statement) endsInReturn() bool {
	body := slices.IndexFunc(s.lines, func(l line) bool { return len(l.tokens) > 0 && len(l.indent) > len(s.lines[0].indent) })
	last := s.lines[len(s.lines)-1]
	if body < 0 {
		return slices.Contains(last.tokens, "return")
	}
	return last.token(0) == "return" && last.indent == s.lines[body].indent
}

// has reports whether the tokens stand in s, one right after another.
func (s *statement) has(tokens ...string) bool {
	for _, l := range s.lines {
		for i := range len(l.tokens) - len(tokens) + 1 {
			if slices.Equal(l.tokens[i:i+len(tokens)], tokens) {
				return true
			}
		}
	}
	return false
}

// write writes s at the left margin.
func (s *statement) write(b *strings.Builder) {
	margin := s.lines[0].indent
	for _, l := range slices.Concat(s.leading, s.lines) {
		if b.Len() == 0 && strings.TrimSpace(l.source) == "" {
			continue
		}
		for part := range strings.SplitSeq(l.source, "\n") {
			b.WriteString(strings.TrimPrefix(part, margin))
			b.WriteByte('\n')
		}
	}
}
