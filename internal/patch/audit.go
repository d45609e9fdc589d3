package patch

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The audit keeps patched code from changing what the tests mean. It reads the
// preprocessor's output, where macros, pasted tokens and digraphs are undone.

var (
	lineMarker = pattern(`^# \d+ ("(?:[^"\\]|\\.)*")( 1\b)?`)
	macroLine  = pattern(`^#(?:define|undef) ([^\s(]+)(.*)`)
	word       = pattern(`[A-Za-z_]\w*`)
	prose      = pattern(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'`)
	definition = pattern(`(?m)^\s*#\s*(?:define|undef)\s+(\w+)`)
	splice     = pattern(`(\\|\?\?/)[ \t\f\v]*(\r\n?|\n)`)

	// Ways around the compiler, the sanitizers or guard.cpp.
	tampering = pattern(`\b(?:asm|__asm|__asm__|redefine_extname|` +
		`_*(?:no_sanitize|no_address_safety|disable_sanitizer)\w*|__(?:[almt]san|ubsan|sanitizer|wrap|real)_[a-z]\w*)\b`)
	exiting = pattern(`\b(?:__builtin_)?exit\b`)

	// These leave no trace in the preprocessor's output, or forge its line markers.
	directive = pattern(`(?:^|[\r\n]|\*/)[ \t\f\v]*((?:#|%:|\?\?=)(?:[ \t\f\v]|(?s:/\*.*?\*/))*(?:line\b|embed\b|\d))`)
	traceless = pattern(`\b(?:pop_macro|__SANITIZE_\w+|address_sanitizer)\b`)
)

// A vocabulary is a set of identifiers.
type vocabulary map[string]bool

// add takes the identifiers of code, leaving out comments and strings.
func (v vocabulary) add(code string) {
	for _, w := range word().FindAllString(prose().ReplaceAllString(code, " "), -1) {
		v[w] = true
	}
}

// novel returns the first match in text that is not in v.
func (v vocabulary) novel(re *regexp.Regexp, text string) string {
	for _, w := range re.FindAllString(text, -1) {
		if !v[w] {
			return w
		}
	}
	return ""
}

// auditText checks a changed file before the preprocessor sees it.
func (t *tree) auditText(name, text string) *failure {
	had := directives(t.public[name])
	for _, line := range directives(text) {
		if !slices.Contains(had, line) {
			return fail(Refused, "%s: a patch may not add #line or #embed: %s", name, line)
		}
	}
	if w := t.words.novel(traceless(), prose().ReplaceAllString(splice().ReplaceAllString(text, ""), " ")); w != "" {
		return fail(Refused, "%s: a patch may not use %s", name, w)
	}
	return nil
}

// directives returns each #line or #embed, to the end of its line.
func directives(text string) []string {
	text += "\n" + splice().ReplaceAllString(text, "") // raw strings keep their splices
	var found []string
	for _, m := range directive().FindAllStringSubmatchIndex(text, -1) {
		rest, _, _ := strings.Cut(text[m[3]:], "\n")
		found = append(found, text[m[2]:m[3]]+rest)
	}
	return found
}

// marker reads a line marker: the file that the next lines come from, and
// whether an #include has just opened it.
func marker(line string) (file string, opened, ok bool) {
	if !strings.HasPrefix(line, "# ") {
		return "", false, false
	}
	m := lineMarker().FindStringSubmatch(line)
	if m == nil {
		return "", false, false
	}
	file, err := strconv.Unquote(m[1])
	if err != nil {
		file = m[1]
	}
	return file, m[2] != "", true
}

// An origin says whose text a file is.
type origin int

const (
	fromSystem  origin = iota // the compiler's, or a library's
	fromTask                  // in the tree, but not the patch's to change
	fromOracle                // read by the hidden test alone
	fromPatch                 // the patch may have changed it
	fromNewFile               // the patch made it
	fromNowhere               // none of the above
)

func (o origin) patched() bool { return o == fromPatch || o == fromNewFile }

// audit checks the output of `-E -dD` for one unit.
func (t *tree) audit(u *unit, preprocessed string, originOf func(file string) origin) *failure {
	type macro struct{ name, file string }
	var (
		file     = u.path
		from     = originOf(file)
		defined  []macro  // by patched text
		reserved []string // definitions of everyone else
	)
	for line := range strings.Lines(preprocessed) {
		if next, opened, ok := marker(line); ok {
			to := originOf(next)
			next = path.Clean(next)
			if opened && from.patched() && (to == fromOracle || to == fromNowhere) {
				return fail(Refused, "%s: a patch may not include %s", file, next)
			}
			if opened && !from.patched() && to == fromNewFile {
				return fail(Refused, "%s takes the place of a header that %s includes", next, file)
			}
			file, from = next, to
			continue
		}
		if !from.patched() && from != fromNowhere {
			if u.test && strings.HasPrefix(line, "#") {
				reserved = append(reserved, line)
			}
			continue
		}
		if w := t.words.novel(tampering(), line); w != "" {
			return fail(Refused, "%s: a patch may not use %s", file, w)
		}
		if u.words["exit"] && t.headerWords.novel(exiting(), line) != "" {
			return fail(Refused, "%s: a patch may not call exit in a header, since the tests end that way", file)
		}
		if m := macroLine().FindStringSubmatch(line); m != nil && u.test && !t.macros[m[1]] {
			defined = append(defined, macro{m[1], file})
		}
	}
	if len(defined) == 0 {
		return nil
	}
	taken := reachable(u.words, reserved)
	for _, m := range defined {
		if taken[m.name] || m.name == "NDEBUG" {
			return fail(Refused, "%s: the macro %s would change the meaning of the tests", m.file, m.name)
		}
	}
	return nil
}

// reachable returns the words of a test, and of every macro that they expand to.
func reachable(words vocabulary, definitions []string) vocabulary {
	bodies := map[string]string{}
	for _, line := range definitions {
		if m := macroLine().FindStringSubmatch(line); m != nil {
			bodies[m[1]] += m[2] + "\n"
		}
	}
	all := vocabulary{}
	var visit func(w string)
	visit = func(w string) {
		if !all[w] {
			all[w] = true
			for _, inner := range word().FindAllString(bodies[w], -1) {
				visit(inner)
			}
		}
	}
	for w := range words {
		visit(w)
	}
	return all
}
