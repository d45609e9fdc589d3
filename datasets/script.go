package datasets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Patterns compile on first use, so that commands start fast.
var (
	definition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^def\s+([\pL_][\pL\pN_]*)`) })
	call       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\pN_.]*\s*\(`) })
	checkCall  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^check\s*\(`) })
)

// wrappers are what an assertion commonly puts around the call that it tests.
var wrappers = []string{"abs", "all", "any", "bool", "dict", "float", "frozenset", "int",
	"isinstance", "len", "list", "max", "min", "round", "set", "sorted", "str", "sum", "tuple"}

// defined returns the names of a program's top-level functions.
func defined(program string) (names []string) {
	for _, m := range definition().FindAllStringSubmatch(program, -1) {
		names = append(names, m[1])
	}
	return names
}

// scripts returns the assertions of a task without inputs.
func (t *taskRecord) scripts() (base, plus string) {
	script := func(field string) string {
		var lines []string
		for _, text := range t.texts(field) {
			if text = strings.TrimSpace(text); text != "" {
				lines = append(lines, text)
			}
		}
		return strings.Join(lines, "\n")
	}
	setup := script("test_imports") + "\n" + script("test_setup_code") + "\n"
	base = cmp.Or(script("test_list"), script("test"), script("assertion"))
	if base == "" {
		t.fail(`the task has no tests, only the fields %s; add "base_input" and "canonical_solution", or assertions in "test" or "test_list"`, t.List())
	}
	if slices.Contains(defined(base), "check") && !checkCall().MatchString(base) {
		base += "\ncheck(" + strings.TrimSpace(t.text("entry_point")) + ")"
	}
	if plus = script("challenge_test_list"); plus != "" {
		plus = setup + plus + "\n"
	}
	return setup + base + "\n", plus
}

// completeMBPP fills in what the original MBPP leaves out. Its prompt is
// prose, which becomes a docstring with the first assertion, as in MBPP+.
func (t *taskRecord) completeMBPP(p *Problem) {
	tests := t.texts("test_list")
	if len(tests) == 0 {
		return
	}
	if p.Entry == "" {
		p.Entry = cmp.Or(tested(tests[0], defined(t.reference())), tested(tests[0], nil))
	}
	prose := strings.TrimSpace(cmp.Or(p.Prompt, t.text("text"), t.text("prompt_text")))
	if prose != "" && len(defined(prose)) == 0 && !strings.HasPrefix(prose, `"""`) {
		p.Prompt = `"""` + "\n" + strings.ReplaceAll(prose+"\n"+strings.TrimSpace(tests[0]), `"""`, `\"\"\"`) + "\n" + `"""` + "\n"
	} else if p.Prompt == "" {
		p.Prompt = prose
	}
}

// tested returns the function that an assertion tests: the first one called
// that the reference defines, or without a reference the first that is
// not one of Python's.
func tested(assertion string, inReference []string) (builtin string) {
	for _, name := range call().FindAllString(assertion, -1) {
		name = strings.TrimSpace(strings.TrimSuffix(name, "("))
		switch {
		case slices.Contains(inReference, name):
			return name
		case len(inReference) > 0 || name == "assert" || name == "not" || strings.Contains(name, "."):
		case !slices.Contains(wrappers, name):
			return name
		case builtin == "":
			builtin = name // one of MBPP's functions is named sum
		}
	}
	return builtin
}
