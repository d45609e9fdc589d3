package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const noFile = "/dev/null"

// A fileDiff is the part of a diff that concerns one file.
type fileDiff struct {
	from, to string // as written
	hunks    []hunk
}

type hunk struct {
	from, to int      // first lines; -1 where the header has no numbers
	lines    []string // each starts with a space, + or -
}

var (
	fence      = pattern("^([ \t]*)(```|~~~)")
	hunkHeader = pattern(`^@@ *-(\d{1,9})(?:,(\d{1,9}))? +\+(\d{1,9})(?:,(\d{1,9}))?`)
	notText    = pattern(`^(rename from |copy from |old mode \d+$|(new|deleted) file mode 1[26]0000|GIT binary patch|Binary files .* differ$)`)
	afterName  = pattern(`(\t| +\d{4}-\d\d-\d\d ).*`)
)

// parseDiff reads a unified diff as models write it: among prose, in fences,
// with wrong or missing counts, and with context lines that lost their space.
func parseDiff(text string) ([]fileDiff, *failure) {
	if strings.ContainsRune(text, 0) {
		return nil, fail(NotApplied, "the diff holds NUL bytes; save it as UTF-8 text")
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	var files []fileDiff
	for _, b := range blocks(text) {
		for i := 0; i < len(b.lines); i++ {
			switch line := b.lines[i]; {
			case notText().MatchString(line):
				return nil, fail(Refused, "%q: a patch may only edit, add or delete text files", line)
			case startsFile(b.lines[i:]):
				files = append(files, fileDiff{from: fileName(line), to: fileName(b.lines[i+1])})
				i++
			case strings.HasPrefix(line, "@@"):
				if len(files) == 0 {
					return nil, fail(NotApplied, "the hunk %q has no --- and +++ lines before it to name its file", line)
				}
				end := i + 1
				for end < len(b.lines) && !endsHunk(b.lines[end:]) {
					end++
				}
				if h := parseHunk(line, b.lines[i+1:end], b.fenced); len(h.lines) > 0 {
					f := &files[len(files)-1]
					f.hunks = append(f.hunks, h)
				}
				i = end - 1
			}
		}
	}
	for _, f := range files {
		if len(f.hunks) == 0 {
			return nil, fail(NotApplied, "no hunk changes %s: a hunk starts with @@ and has + or - lines", f.to)
		}
	}
	if len(files) == 0 {
		return nil, fail(NotApplied, "found no unified diff (---, +++ and @@ lines)")
	}
	return files, nil
}

// A block is the lines inside one Markdown fence, or between two.
type block struct {
	lines  []string
	fenced bool
}

func blocks(text string) []block {
	all := []block{{}}
	indent := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		b := &all[len(all)-1]
		m := fence().FindStringSubmatch(line)
		// One space deeper than the diff, a fence is a context line of it.
		switch {
		case m == nil || m[1] == indent+" ":
			b.lines = append(b.lines, strings.TrimPrefix(line, indent))
		case b.fenced:
			all, indent = append(all, block{}), ""
		default:
			all, indent = append(all, block{fenced: true}), m[1]
		}
	}
	return all
}

func startsFile(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ")
}

func endsHunk(lines []string) bool {
	return strings.HasPrefix(lines[0], "@@") || strings.HasPrefix(lines[0], "diff -") ||
		startsFile(lines) || notText().MatchString(lines[0])
}

func fileName(header string) string {
	name := strings.TrimSpace(afterName().ReplaceAllString(header[len("--- "):], ""))
	if unquoted, err := strconv.Unquote(name); err == nil { // as git writes accents
		return unquoted
	}
	return slashed(name)
}

// parseHunk finds where the hunk ends in body, which may go on with prose.
func parseHunk(header string, body []string, fenced bool) hunk {
	h := hunk{from: -1, to: -1}
	before, after := -1, -1
	if m := hunkHeader().FindStringSubmatch(header); m != nil {
		h.from, before, h.to, after = number(m[1]), number(m[2]), number(m[3]), number(m[4])
	}
	keep := 0                                                                                                     // lines that surely belong to the hunk
	adjoins := false                                                                                              // only empty lines have come since those
	body = slices.DeleteFunc(slices.Clone(body), func(line string) bool { return strings.HasPrefix(line, `\ `) }) // "\ No newline…"
	for i, line := range body {
		if before == 0 && after == 0 && endsDiff(body[i:], fenced) {
			break
		}
		marked := isMarked(line)
		if !marked {
			line = " " + line
		}
		h.lines = append(h.lines, line[:1]+strings.TrimLeft(line[1:], byteOrderMark))
		if line[0] == ' ' || line[0] == '-' {
			before--
		}
		if line[0] == ' ' || line[0] == '+' {
			after--
		}
		if strings.TrimSpace(line) != "" {
			if adjoins = line[0] != ' ' || marked && adjoins; adjoins {
				keep = i + 1
			}
		}
	}
	h.lines = h.lines[:keep]
	return h
}

// number reads a figure of a hunk's header, where a count of 1 is left out.
func number(s string) int {
	if n, err := strconv.Atoi(s); err == nil {
		return n
	}
	return 1
}

func isMarked(line string) bool {
	return line != "" && strings.Contains(" +-", line[:1])
}

// endsDiff reports whether lines start with prose or with a mail's signature.
func endsDiff(lines []string, fenced bool) bool {
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			return line == "-- " || !fenced && !isMarked(line)
		}
	}
	return true
}

// side returns the lines of the hunk that lack the mark: without '+', the text
// that it expects; without '-', the text that it leaves.
func (h hunk) side(without byte) []string {
	var lines []string
	for _, line := range h.lines {
		if line[0] != without {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

// matchTrailingSpace gives expected lines the trailing space that they have in
// the file, which is the one kind of space that git will not overlook.
func (part fileDiff) matchTrailingSpace(text string) {
	inFile := map[string]string{} // by the line itself, and by its trimmed form
	lines := strings.Split(text, "\n")
	for _, line := range lines {
		inFile[strings.TrimRight(line, " \t")] = line
	}
	for _, line := range lines {
		inFile[line] = line
	}
	for _, h := range part.hunks {
		for i, line := range h.lines {
			actual, found := inFile[line[1:]]
			if !found {
				actual, found = inFile[strings.TrimRight(line[1:], " \t")]
			}
			if found && line[0] != '+' {
				h.lines[i] = line[:1] + actual
			}
		}
	}
}

// String returns the hunk with its true counts.
func (h hunk) String() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s\n",
		max(h.from, 1), len(h.side('+')), max(h.to, 1), len(h.side('-')), strings.Join(h.lines, "\n"))
}
