package extract

import (
	"slices"
	"strings"
)

// isBody reports whether a reply can only be a bare body: it has no final
// definition, or what looks like one is a local with the function's own name.
func isBody(lines []line, final *statement) bool {
	if final == nil {
		return true
	}
	start, returns := bodyStart(lines)
	if final.kind != definition && final.lines[0].token(2) != "lambda" {
		return returns || final.lines[0].indent != ""
	}
	return returns && final.lines[0].indent != "" && !slices.ContainsFunc(lines[:start], func(l line) bool { return l.fence || len(l.tokens) > 0 })
}

// completions reads a reply as the body of the
// function that the prompt leaves open.
func completions(lines []line, given []*statement, entry string) [][]*statement {
	stub := finalDefinition(given, entry)
	start, _ := bodyStart(lines)
	if stub == nil || stub.kind != definition || start < 0 {
		return nil
	}
	header := stub.lines
	if last := header[len(header)-1]; last.token(0) == "pass" || last.token(0) == "." {
		header = header[:len(header)-1]
	}
	indent := "    "
	if last := header[len(header)-1]; last.indent != "" {
		indent = last.indent
	}
	complete := func(body []line) []*statement {
		return statements(slices.Concat(lines[:start], []line{{fence: true}}, header, reindent(body, indent)))
	}
	body := lines[start:]
	answers := [][]*statement{complete(body)}
	if body[0].indent == "" {
		// Servers and scripts often trim a completion, which takes the first line's indentation only.
		restored := slices.Clone(body)
		restored[0].indent, restored[0].source = indent, indent+body[0].source
		if next := slices.IndexFunc(body[1:], isCode); next >= 0 && len(body[1+next].indent) >= len(indent) {
			answers = append(answers, complete(restored))
		}
	}
	return answers
}

func isCode(l line) bool { return len(l.tokens) > 0 && !l.prose }

// bodyStart returns the first line of the last block that returns outside any
// function, or else of a reply that begins indented, or -1.
func bodyStart(lines []line) (found int, returns bool) {
	found = slices.IndexFunc(lines, func(l line) bool { return len(l.tokens) > 0 })
	if found >= 0 && (lines[found].prose || lines[found].indent == "") {
		found = -1
	}
	start, function := -1, -1 // where the block began, and the indentation of the def that a line is in
	for i, l := range lines {
		if l.fence || l.prose && (start < 0 || found != start) {
			start, function = -1, -1
		}
		if !isCode(l) {
			continue
		}
		if start < 0 || lines[start].indent == "" && lines[i].indent != "" && onlyImports(lines[start:i]) {
			start = i
		}
		if len(l.indent) <= function {
			function = -1
		}
		if function < 0 && l.defines() != "" {
			function = len(l.indent)
		}
		if function < 0 && (slices.Contains(l.tokens, "return") || l.token(0) == "yield") {
			found, returns = start, true
		}
	}
	return found, returns
}

// onlyImports looks from the end, so that asking at every line stays linear.
func onlyImports(lines []line) bool {
	for _, l := range slices.Backward(lines) {
		if isCode(l) && l.token(0) != "import" && l.token(0) != "from" || l.indent != "" && isCode(l) {
			return false
		}
	}
	return true
}

// reindent moves the body that lines begin with to the given indentation. The
// insides of its strings, and whatever follows it, stay as they are.
func reindent(lines []line, indent string) []line {
	lines = slices.Clone(lines)
	old := lines[0].indent
	for i, l := range lines {
		if l.fence || len(l.tokens) > 0 && l.indent == "" && (old != "" || l.prose) {
			break
		}
		lines[i].prose = false // a line that is not Python must fail with the body, not end it
		if deeper, ok := strings.CutPrefix(l.indent, old); ok && strings.TrimSpace(l.source) != "" {
			lines[i].indent = indent + deeper
			lines[i].source = indent + l.source[len(old):]
		}
	}
	return lines
}
