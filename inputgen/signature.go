package inputgen

import (
	"regexp"
	"slices"
	"strings"

	"semvote/internal/pyvalue"
)

// A signature is what a prompt's def line says of the entry point.
type signature struct {
	known    bool // MBPP's prompts have no def line
	params   []param
	variadic bool
	body     string // the prompt from the end of the parameters on
}

type param struct{ name, hint, fallback string }

func parseSignature(prompt, entry string) signature {
	defs := regexp.MustCompile(`(?m)^[ \t]*(?:async )?def +`+regexp.QuoteMeta(entry)+` *\(`).FindAllStringIndex(prompt, -1)
	if defs == nil {
		return signature{body: prompt}
	}
	parts, rest := splitBracketed(prompt[defs[len(defs)-1][1]:])
	sig := signature{known: true, body: rest}
	for _, part := range parts {
		if strings.HasPrefix(part, "*") { // what follows cannot be passed by position
			sig.variadic = part != "*" && !strings.HasPrefix(part, "**")
			break
		}
		declared, fallback, _ := strings.Cut(part, "=")
		name, hint, _ := strings.Cut(declared, ":")
		if name = strings.TrimSpace(name); name != "/" {
			sig.params = append(sig.params, param{name, strings.TrimSpace(hint), strings.TrimSpace(fallback)})
		}
	}
	return sig
}

// takes reports whether a call may have n arguments.
func (s signature) takes(n int) bool {
	if n > len(s.params) {
		return s.variadic || !s.known
	}
	return n == len(s.params) || s.params[n].fallback != ""
}

func (s signature) index(name string) int {
	return slices.IndexFunc(s.params, func(p param) bool { return p.name == name })
}

// splitBracketed splits the source after an opening bracket at its outermost
// commas, and returns what follows the closing bracket. Comments are dropped.
func splitBracketed(src string) (parts []string, rest string) {
	var part strings.Builder
	flush := func() {
		if text := strings.TrimSpace(part.String()); text != "" {
			parts = append(parts, text)
		}
		part.Reset()
	}
	depth := 0
	for src != "" {
		width := 1
		switch src[0] {
		case '#':
			_, src, _ = strings.Cut(src, "\n")
			continue
		case '"', '\'':
			if _, after, err := pyvalue.ParseLiteralPrefix(src); err == nil {
				width = len(src) - len(after)
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				flush()
				return parts, src[1:]
			}
		case ',':
			if depth == 0 {
				flush()
				src = src[1:]
				continue
			}
		}
		part.WriteString(src[:width])
		src = src[width:]
	}
	flush()
	return parts, ""
}
