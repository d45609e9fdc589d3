package inputgen

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/pyvalue"
)

// Examples returns the calls that a prompt shows, without repeats. It claims a
// result only where the prompt plainly states one; a wrong claim would count
// against every right candidate.
func Examples(p datasets.Problem) []Example {
	text := strings.ReplaceAll(p.Prompt, "\r\n", "\n")
	r := reader{entry: p.Entry, sig: parseSignature(text, p.Entry)}
	found := append(r.calls(text, p.Entry), r.labelled()...)
	if len(found) == 0 {
		found = r.calls(r.docstring(), r.misnomer(text))
	}
	seen := map[Example]bool{}
	for _, e := range found {
		if e.Assertion != "" {
			seen[Example{Args: e.Args}] = true // a claim makes the bare call a repeat
		}
	}
	return slices.DeleteFunc(found, func(e Example) bool {
		repeat := seen[e]
		seen[e] = true
		return repeat
	})
}

// exampleInputs is the strategy "examples".
func exampleInputs(p datasets.Problem) ([]aggregators.Input, error) {
	var inputs []aggregators.Input
	for _, e := range Examples(p) {
		inputs = append(inputs, aggregators.Input{Args: e.Args})
	}
	return inputs, nil
}

// A reader finds the examples of one function.
type reader struct {
	entry string
	sig   signature
}

var (
	// arrow is what may stand between a call and its result.
	arrow = regexp.MustCompile("^`?[ \t]*(?:#[ \t]*)?(?:=+>|-+>|[➞→⟶⇒]|==?|(?:(?:should|must|will)\\s+)?(?:returns?|gives?|yields?|equals?|be|is)\\b:?)[ \t`]*")
	// afterResult is what may follow a result on its line.
	afterResult = regexp.MustCompile("^`?[ \t]*(?:$|[.;](?:$|\\s)|,(?:$|\\s*[\\pL\"'])|#|\\(\\pL|\"\"\"|'''|(?:and|because|since|as|but|while)\\b)")
	// operand is how a line ends when the call after it is only part of an expression.
	operand        = regexp.MustCompile(`(?:\b(?:not|in|if|while|or|return)|[\w)\]] *[-+*/%<=]|\w\(|\[) *$`)
	arithmetic     = regexp.MustCompile(`^[-+*/^()\d. ]+= *`)
	bareWord       = regexp.MustCompile(`^(\pL+)\)`)
	examplesHeader = regexp.MustCompile(`(?im)^\s*(?:for )?examples?\b`)
)

// maxExamples bounds the examples of each style that are read from one prompt.
const maxExamples = 100

// calls finds the examples that are written as calls of name.
func (r reader) calls(text, name string) []Example {
	if name == "" {
		return nil
	}
	definitionsEnd := 0
	if headers := examplesHeader.FindAllStringIndex(text, -1); headers != nil && r.recurs(text) {
		definitionsEnd = headers[len(headers)-1][0]
	}
	var found []Example
	for _, m := range regexp.MustCompile(regexp.QuoteMeta(name)+` *\(`).FindAllStringIndex(text, 10*maxExamples) {
		if c, _ := utf8.DecodeLastRuneInString(text[:m[0]]); c == '.' || c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) {
			continue
		}
		before := strings.TrimLeft(text[strings.LastIndexByte(text[:m[0]], '\n')+1:m[0]], " \t")
		args, rest, ok := parseArguments(text[m[1]:], r.sig)
		if word := bareWord.FindStringSubmatch(text[m[1]:]); !ok && word != nil && before == "" && r.sig.index(word[1]) < 0 {
			rest = text[m[1]+len(word[0]):] // a string without its quotes
			args, ok = []pyvalue.Value{pyvalue.NewStr(word[1])}, strings.HasPrefix(strings.TrimLeft(rest, " "), "=>")
		}
		mention := len(args) == 0 && !r.sig.known && !strings.HasPrefix(before, "assert")
		if !ok || mention || !r.sig.takes(len(args)) || strings.HasSuffix(before, "def ") {
			continue
		}
		e := Example{Args: tuple(args)}
		if m[0] >= definitionsEnd || strings.HasPrefix(before, ">>>") {
			e = r.claim(before, text[m[0]:len(text)-len(rest)], rest, args)
		}
		if found = append(found, e); len(found) == maxExamples {
			break
		}
	}
	return found
}

// recurs reports whether text has an equation such as "f(n) = f(n - 1) + 2". There f
// names a sequence, of which the function may return a term or a list of terms.
func (r reader) recurs(text string) bool {
	return len(r.sig.params) > 0 && strings.Contains(text, r.entry+"("+r.sig.params[0].name+") = ")
}

// claim reads what the text before and after a call says of its result.
func (r reader) claim(before, call, after string, args []pyvalue.Value) Example {
	doctest := strings.HasPrefix(before, ">>>")
	tail, below, _ := strings.Cut(after, "\n")
	denied := doctest && strings.HasPrefix(strings.TrimLeft(below, " \t"), "False")
	if sign := arrow.FindString(after); sign != "" && !denied && !operand.MatchString(before) {
		if want, ok := result(after[len(sign):]); ok {
			return stated(r.entry, args, want)
		}
	}
	e := Example{Args: tuple(args)}
	code, _, _ := strings.Cut(tail, " #")
	code = strings.TrimSpace(before + call + strings.TrimSuffix(code, `"""`))
	switch expression := strings.TrimSpace(strings.TrimPrefix(code, ">>>")); {
	case strings.HasPrefix(expression, "assert") && balanced(expression):
		if split, ok := SplitAssertion(expression, r.entry); ok {
			return split
		}
		e.Assertion = withImports(expression)
	case doctest && expression == call:
		if next := strings.TrimSpace(firstLine(below)); strings.HasPrefix(next, ">>>") || next == "" && r.silent(below) {
			return stated(r.entry, args, pyvalue.Value{})
		}
		if want, ok := shown(below); ok {
			return stated(r.entry, args, want)
		}
	case doctest && !strings.HasPrefix(expression, "print") && !keyword.MatchString(expression) && balanced(expression):
		if want, ok := shown(below); ok {
			e.Assertion = withImports("assert (" + expression + ") == " + pyvalue.Repr(want))
		}
	}
	return e
}

// silent reports whether a doctest goes on to its next call with no output, which means None.
func (r reader) silent(below string) bool {
	return strings.HasPrefix(strings.TrimLeft(below, space), ">>> "+r.entry)
}

// shown reads a doctest's output.
func shown(below string) (pyvalue.Value, bool) {
	if first := strings.TrimSpace(firstLine(below)); first == "" || strings.HasPrefix(first, `"""`) || strings.HasPrefix(first, "'''") {
		return pyvalue.Value{}, false
	}
	return result(below)
}

// result reads a stated result: a literal that ends its sentence, perhaps after
// the arithmetic that leads to it.
func result(src string) (pyvalue.Value, bool) {
	src = strings.TrimLeft(src, " \t")
	v, rest, ok := literal(src[len(arithmetic.FindString(src)):])
	return v, ok && afterResult.MatchString(firstLine(rest))
}

func balanced(code string) bool {
	_, rest := splitBracketed(code + "\n)!")
	return rest == "!"
}

var module = regexp.MustCompile(`\b(math|sys|collections)\.`)

// withImports imports the modules that an assertion takes for granted.
func withImports(assertion string) string {
	if m := module.FindStringSubmatch(assertion); m != nil {
		return "import " + m[1] + "; " + assertion
	}
	return assertion
}

var anyCall = regexp.MustCompile(`(?m)^\s*(?:assert |>>> )?([a-z]+_\w+)\(.*\) *(?:=+>|==|->)`)

// misnomer returns the name under which a docstring's examples call the function,
// where that is neither its own name nor anything else's.
func (r reader) misnomer(text string) string {
	m := anyCall.FindStringSubmatch(r.docstring())
	if m == nil || !r.sig.known || strings.Contains(text, "def "+m[1]) {
		return ""
	}
	return m[1]
}
