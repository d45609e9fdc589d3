package datasets

import (
	"cmp"
	"fmt"
	"go/token"
	"math"
	"strconv"
	"strings"

	"semvote/internal/pyvalue"
	"semvote/internal/textfile"
)

// A taskRecord reads the fields of a task, and keeps the first error.
type taskRecord struct {
	textfile.Fields
	err error
}

func (t *taskRecord) fail(format string, args ...any) {
	t.err = cmp.Or(t.err, t.Errorf(format, args...))
}

func (t *taskRecord) id() string {
	id, err := t.TaskID()
	t.err = cmp.Or(t.err, err)
	return id
}

func (t *taskRecord) text(name string) string {
	s, err := t.String(name)
	t.err = cmp.Or(t.err, err)
	return s
}

func (t *taskRecord) texts(name string) []string {
	list, err := t.Strings(name)
	t.err = cmp.Or(t.err, err)
	return list
}

func (t *taskRecord) value(name string) pyvalue.Value {
	v, err := t.Value(name)
	t.err = cmp.Or(t.err, err)
	return v
}

func problemOf(fields textfile.Fields) (Problem, error) {
	t := taskRecord{Fields: fields}
	p := Problem{ID: t.id(), Prompt: t.text("prompt"), Entry: strings.TrimSpace(t.text("entry_point"))}
	if t.Has("test_list") {
		t.completeMBPP(&p)
	}
	switch {
	case p.Entry == "":
		t.fail(`the task has no "entry_point", only the fields %s; add the name of the function to call`, t.List())
	case !token.IsIdentifier(p.Entry) && !token.IsKeyword(p.Entry):
		t.fail(`"entry_point" must be a function's name, not %.60q`, p.Entry)
	case strings.TrimSpace(p.Prompt) == "":
		t.fail(`the task has no "prompt"; add the function's signature and docstring`)
	}
	return p, t.err
}

func oracleOf(fields textfile.Fields) (Oracle, error) {
	t := taskRecord{Fields: fields}
	o := Oracle{Reference: t.reference(), Base: t.inputs("base_input"), Plus: t.inputs("plus_input")}
	switch {
	case len(o.Base) == 0 && len(o.Plus) > 0:
		t.fail(`the task has "plus_input" but no "base_input"; move some inputs there`)
	case len(o.Base) == 0:
		o.BaseScript, o.PlusScript = t.scripts()
	case o.Reference == "":
		t.fail(`the task has inputs but no "canonical_solution" to give their expected values; add it`)
	default:
		o.Atol, o.Match = t.atol(), t.match()
	}
	return o, t.err
}

func (t *taskRecord) reference() string {
	solution, prompt := t.text("canonical_solution"), t.text("prompt")
	if t.Has("test_list") && (solution == "" || len(defined(prompt)) == 0) {
		return cmp.Or(solution, t.text("code")) // the original MBPP's prompt is prose
	}
	if strings.TrimSpace(solution) == "" {
		return ""
	}
	// A prompt that was typed without its last line end cannot run on.
	if end := strings.TrimRight(prompt, " \t"); strings.HasSuffix(end, `"""`) || strings.HasSuffix(end, `'''`) {
		prompt += "\n"
	}
	return prompt + solution
}

func (t *taskRecord) atol() float64 {
	v := t.value("atol")
	if v.Kind == pyvalue.None || v.Kind == pyvalue.Str && strings.TrimSpace(v.Str) == "" {
		return 0
	}
	atol, err := strconv.ParseFloat(strings.Trim(pyvalue.Repr(v), "' "), 64)
	if err != nil || !(atol >= 0) || math.IsInf(atol, 0) {
		t.fail(`"atol" must be a number, 0 or more, not %.40s`, pyvalue.Repr(v))
	}
	return atol
}

func (t *taskRecord) match() string {
	match := strings.ToLower(strings.TrimSpace(t.text("match")))
	if match != "" && match != matchSet && match != matchNotNone {
		t.fail(`"match" must be %q or %q, not %.40q`, matchSet, matchNotNone, match)
	}
	return cmp.Or(match, specialMatch(t.id()))
}

// inputs returns a field's inputs as marshalled tuples.
func (t *taskRecord) inputs(name string) [][]byte {
	list := t.value(name)
	empty := list.Kind == pyvalue.None || list.Kind == pyvalue.Dict && len(list.Items) == 0 // as in Mbpp/793
	if list.Kind != pyvalue.List && !empty {
		t.fail("%q must be a list of inputs, not a %s", name, list.Kind)
		return nil
	}
	restore := lostTypes(t.id())
	var calls [][]byte
	for i, input := range list.Items {
		args, err := arguments(input, restore)
		if err != nil {
			t.fail(`input %d of %q: %w; an input is a list of arguments, such as [[1, 2], "a"], or a string that holds a tuple, such as "([1, 2], 'a')"`, i+1, name, err)
			return nil
		}
		calls = append(calls, pyvalue.Marshal(args))
	}
	return calls
}

func arguments(input pyvalue.Value, restore restorer) (args pyvalue.Value, err error) {
	switch input.Kind {
	case pyvalue.List:
		return restore(pyvalue.NewTuple(input.Items...)), nil
	case pyvalue.Str:
		if input, err = pyvalue.ParseLiteral(input.Str); err != nil || input.Kind == pyvalue.Tuple {
			return input, err
		}
	}
	return args, fmt.Errorf("%.40s is no tuple of arguments", pyvalue.Repr(input))
}
