package inputgen

import (
	"regexp"
	"strings"

	"semvote/internal/pyvalue"
)

// An Example is one call of a task's function, and what is claimed of its result.
type Example struct {
	Args      string // a tuple of Python literals
	Want      string // the result as a literal; empty unless it is stated as a plain equality
	Assertion string // Python statements that raise unless the claim holds; empty if nothing is claimed
}

// SplitAssertion splits "assert entry(literals) == literal" into its arguments
// and expected value. The sides may be swapped, "is" may stand for "==", and a
// message may follow. It reports false for an assertion of any other form.
func SplitAssertion(src, entry string) (Example, bool) {
	test, ok := strings.CutPrefix(strings.TrimSpace(src), "assert")
	if !ok {
		return Example{}, false
	}
	for {
		if args, want, ok := splitEquality(test, entry); ok {
			return Example{Args: tuple(args), Want: pyvalue.Repr(want), Assertion: src}, true
		}
		inner, ok := strings.CutPrefix(strings.TrimSpace(test), "(")
		parts, rest := splitBracketed(inner)
		if !ok || len(parts) != 1 || strings.HasPrefix(parts[0], "((") {
			return Example{}, false
		}
		test = parts[0] + rest
	}
}

var equality = regexp.MustCompile(`^\s*(?:==|is\b)\s*`)

func splitEquality(test, entry string) (args []pyvalue.Value, want pyvalue.Value, ok bool) {
	call := func(s string) (rest string, ok bool) {
		s, named := strings.CutPrefix(strings.TrimSpace(s), entry)
		s, opens := strings.CutPrefix(strings.TrimLeft(s, " "), "(")
		args, rest, ok = parseArguments(s, signature{})
		return rest, named && opens && ok
	}
	value := func(s string) (rest string, ok bool) {
		var err error
		want, rest, err = pyvalue.ParseLiteralPrefix(s)
		return rest, err == nil
	}
	for _, sides := range [][2]func(string) (string, bool){{call, value}, {value, call}} {
		rest, ok := sides[0](test)
		operator := equality.FindString(rest)
		if !ok || operator == "" {
			continue
		}
		rest, ok = sides[1](rest[len(operator):])
		rest = strings.TrimSpace(rest)
		if ok && (rest == "" || rest == ";" || rest[0] == ',' || rest[0] == '#') {
			return args, want, true
		}
	}
	return nil, want, false
}

var keyword = regexp.MustCompile(`^([\pL_][\pL\pN_]*) *=`)

// parseArguments reads literal arguments from just after a call's opening
// bracket, and returns what follows the closing one.
func parseArguments(src string, sig signature) (args []pyvalue.Value, rest string, ok bool) {
	named := map[int]pyvalue.Value{}
	for {
		if rest, closed := strings.CutPrefix(strings.TrimLeft(src, space), ")"); closed {
			args, ok := fillNamed(args, named, sig)
			return args, rest, ok
		}
		src = strings.TrimLeft(src, space)
		name := keyword.FindStringSubmatch(src)
		if name != nil {
			src = src[len(name[0]):]
		}
		v, after, ok := literal(src)
		if name != nil {
			named[sig.index(name[1])] = v
		} else {
			args = append(args, v)
		}
		var comma bool
		src, comma = strings.CutPrefix(strings.TrimLeft(after, space), ",")
		if !ok || !comma && !strings.HasPrefix(src, ")") {
			return nil, "", false
		}
	}
}

// fillNamed puts keyword arguments in their positions, with defaults in the gaps.
func fillNamed(args []pyvalue.Value, named map[int]pyvalue.Value, sig signature) ([]pyvalue.Value, bool) {
	for i := len(args); len(named) > 0; i++ {
		if i >= len(sig.params) {
			return nil, false
		}
		v, ok := named[i]
		if !ok {
			if v, _, ok = literal(sig.params[i].fallback); !ok {
				return nil, false
			}
		}
		delete(named, i)
		args = append(args, v)
	}
	return args, true
}

const space = " \t\r\n"

// literal reads a literal as prose writes it: true for True, perhaps before a full stop.
func literal(src string) (v pyvalue.Value, rest string, ok bool) {
	src = strings.TrimLeft(src, space)
	for word, v := range proseWords {
		if rest, ok := strings.CutPrefix(src, word); ok {
			return v, rest, true
		}
	}
	v, rest, err := pyvalue.ParseLiteralPrefix(src)
	if err != nil || v.Kind == pyvalue.Ellipsis {
		return v, src, false
	}
	if whole, stop := strings.CutSuffix(src[:len(src)-len(rest)], "."); stop && strings.TrimSpace(firstLine(rest)) == "" {
		v, err = pyvalue.ParseLiteral(whole)
	}
	return v, rest, err == nil
}

var proseWords = map[string]pyvalue.Value{"true": pyvalue.NewBool(true), "false": pyvalue.NewBool(false), "null": {}}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func tuple(args []pyvalue.Value) string { return pyvalue.Repr(pyvalue.NewTuple(args...)) }

// stated returns the example that says that entry(args) is want. A prompt
// prints floats rounded, so a float is compared with a tolerance.
func stated(entry string, args []pyvalue.Value, want pyvalue.Value) Example {
	e := Example{Args: tuple(args), Want: pyvalue.Repr(want)}
	call := entry + e.Args
	if len(args) == 1 {
		call = strings.TrimSuffix(call, ",)") + ")"
	}
	e.Assertion = "assert " + call + " == " + e.Want
	if want.Kind == pyvalue.Float {
		e.Assertion = "import math; assert math.isclose(" + call + ", " + e.Want + ", rel_tol=1e-6, abs_tol=1e-6)"
	}
	return e
}
