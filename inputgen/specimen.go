package inputgen

import (
	"regexp"
	"strings"

	"semvote/datasets"
	"semvote/internal/pyvalue"
)

// specimens returns argument tuples that show the fuzzer what a function takes:
// the prompt's examples (shown is true), or else values made up from its signature.
func specimens(p datasets.Problem) (calls []pyvalue.Value, shown bool) {
	for _, e := range Examples(p) {
		if args, err := pyvalue.ParseLiteral(e.Args); err == nil {
			calls = append(calls, args)
		}
	}
	sig := parseSignature(p.Prompt, p.Entry)
	if !sig.known {
		return calls, true
	}
	// Examples made only of empty values show less than a hint does.
	for _, call := range calls {
		for _, arg := range call.Items {
			shown = shown || arg.Kind < pyvalue.Str || arg.Str != "" || len(arg.Items) > 0
		}
	}
	if shown {
		return calls, true
	}
	calls = make([]pyvalue.Value, 4)
	for i := range calls {
		calls[i].Kind = pyvalue.Tuple
		for _, param := range sig.params {
			choices := param.specimens()
			calls[i].Items = append(calls[i].Items, choices[i%len(choices)])
		}
		if sig.variadic {
			calls[i].Items = append(calls[i].Items, ofHint("int")[:1]...)
		}
	}
	return calls, false
}

// guesses give the type of a parameter that has no hint and no default, by its name.
var guesses = []struct{ names, hint string }{
	{`matrix|grid|board|rows`, "list[list[int]]"},
	{`intervals|pairs|points|edges`, "list[tuple[int, int]]"},
	{`words|strings|strs|names|lines|tokens`, "list[str]"},
	{`s|t|.*(str|string|text|txt|word|sentence|name|line|path|pattern|message|prefix|suffix|char)`, "str"},
	{`d|.*(dict|map|mapping|counts)`, "dict[str, int]"},
	{`l|.*(list|lst|arr|array|seq|sequence|data|[^s]s)`, "list[int]"},
}

func (p param) specimens() []pyvalue.Value {
	if p.hint != "" {
		return ofHint(p.hint)
	}
	if v, _, ok := literal(p.fallback); ok && v.Kind != pyvalue.None {
		return []pyvalue.Value{v}
	}
	for _, g := range guesses {
		if regexp.MustCompile(`(?i)^(` + g.names + `)_?\d*$`).MatchString(p.name) {
			return ofHint(g.hint)
		}
	}
	return ofHint("int")
}

// maxHintBrackets bounds the specimens of a hint, which multiply with each level. Past it only the outermost type counts.
const maxHintBrackets = 6

// ofHint returns at least one value for a type hint, and one for each side of a union.
func ofHint(hint string) (values []pyvalue.Value) {
	if quoted, err := pyvalue.ParseLiteral(hint); err == nil && quoted.Kind == pyvalue.Str {
		hint = quoted.Str
	}
	if strings.Count(hint, "[") > maxHintBrackets {
		hint, _, _ = strings.Cut(hint, "[")
	}
	if sides := splitUnion(hint); len(sides) > 1 {
		return ofHints(sides)
	}
	name, inner, _ := strings.Cut(hint, "[")
	name = strings.ToLower(strings.TrimSpace(name[strings.LastIndexByte(name, '.')+1:]))
	inners, _ := splitBracketed(inner)
	if len(inners) == 0 {
		inners = []string{"int", "..."}
	}
	one := func(v pyvalue.Value) []pyvalue.Value { return []pyvalue.Value{v} }
	switch name {
	case "none":
		return one(pyvalue.Value{})
	case "bool":
		return one(pyvalue.NewBool(true))
	case "float":
		return one(pyvalue.NewFloat(2.5))
	case "complex":
		return one(pyvalue.Value{Kind: pyvalue.Complex})
	case "str":
		return one(pyvalue.NewStr("aab cA, b1"))
	case "bytes":
		return one(pyvalue.Value{Kind: pyvalue.Bytes, Str: "aab c"})
	case "any", "object":
		return ofHints([]string{"int", "str", "float"})
	case "optional":
		return ofHints([]string{inners[0], inners[0], inners[0], "None"})
	case "union":
		return ofHints(inners)
	case "annotated":
		return ofHint(inners[0])
	case "literal":
		for _, text := range inners {
			v, _, _ := literal(text)
			values = append(values, v)
		}
		return values
	case "dict", "mapping", "mutablemapping", "defaultdict", "counter":
		dict := pyvalue.Value{Kind: pyvalue.Dict}
		if key := ofHint(inners[0])[0]; key.Hashable() {
			dict.Items = []pyvalue.Value{key, ofHint(inners[len(inners)-1])[0]}
		}
		return one(dict)
	case "tuple":
		record := pyvalue.NewTuple()
		for _, field := range inners {
			if field == "..." {
				return one(pyvalue.NewTuple(repeated(inners[0])...))
			}
			record.Items = append(record.Items, ofHint(field)[0])
		}
		return one(record)
	case "set", "frozenset", "abstractset":
		if set := repeated(inners[0]); pyvalue.NewTuple(set...).Hashable() {
			return one(pyvalue.Value{Kind: pyvalue.Set, Items: set})
		}
		fallthrough
	case "list", "sequence", "mutablesequence", "iterable", "collection":
		return one(pyvalue.NewList(repeated(inners[0])...))
	}
	return one(pyvalue.NewInt(5))
}

// repeated returns elements for a container, too many for it to pass for a record.
func repeated(hint string) []pyvalue.Value {
	values := ofHint(hint)
	for len(values) < 4 {
		values = append(values, values[0])
	}
	return values
}

func ofHints(hints []string) (values []pyvalue.Value) {
	for _, hint := range hints {
		values = append(values, ofHint(hint)...)
	}
	return values
}

// splitUnion splits a hint at the bars that stand outside its brackets.
func splitUnion(hint string) (sides []string) {
	depth, start := 0, 0
	for i, c := range hint {
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == '|' && depth == 0:
			sides, start = append(sides, strings.TrimSpace(hint[start:i])), i+1
		}
	}
	return append(sides, strings.TrimSpace(hint[start:]))
}
