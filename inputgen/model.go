package inputgen

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/pyvalue"
)

// SketchSchema returns the JSON schema of a reply that names k classes of input
// and gives m inputs for each.
func SketchSchema(k, m int) map[string]any {
	return object(map[string]any{"sketches": array(k, object(map[string]any{
		"description": map[string]any{"type": "string", "description": "The class of input, in a few words."},
		"inputs":      inputsSchema(m),
	}, "description", "inputs"))}, "sketches")
}

// DirectSchema returns the JSON schema of a reply that gives d inputs.
func DirectSchema(d int) map[string]any {
	return object(map[string]any{"inputs": inputsSchema(d)}, "inputs")
}

func inputsSchema(n int) map[string]any {
	return array(n, map[string]any{
		"type":        "string",
		"description": "The arguments of one call, as a tuple of Python literals, such as ([3, 1], 'a') or (7,).",
	})
}

func array(n int, items map[string]any) map[string]any {
	return map[string]any{"type": "array", "items": items, "minItems": n, "maxItems": n}
}

func object(properties map[string]any, required ...string) map[string]any {
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// ParseSketch reads a reply to SketchSchema(k, m), keeping at most m inputs of
// each of k classes. See ParseDirect for what it forgives.
func ParseSketch(reply string, p datasets.Problem, k, m int) (Set, error) {
	return parseReply(Sketch, reply, p, k, m)
}

// ParseDirect reads a reply to DirectSchema(d), keeping at most d inputs. One that
// is not made of literals is dropped and counted. Text around the JSON is ignored,
// and a reply that was cut off gives the inputs before the cut. With an error, which
// says that the reply holds no list of inputs, the Set is empty and still usable.
func ParseDirect(reply string, p datasets.Problem, d int) (Set, error) {
	return parseReply(Direct, reply, p, 1, d)
}

func parseReply(strategy, reply string, p datasets.Problem, k, m int) (Set, error) {
	set := Set{Strategy: strategy}
	if _, answer, thought := strings.Cut(reply, "</think>"); thought && !json.Valid([]byte(reply)) {
		reply = answer
	}
	classes := readClasses(reply[max(0, strings.IndexByte(reply, '{')):])
	if len(classes) == 0 {
		return set, errors.New(`the reply has no JSON list named "inputs"`)
	}
	arity := arityOf(p)
	for _, c := range classes[:min(k, len(classes))] {
		for _, raw := range c.inputs[:min(m, len(c.inputs))] {
			if args, ok := modelArguments(raw, p.Entry, arity); ok {
				set.Inputs = append(set.Inputs, aggregators.Input{Args: args, Sketch: c.description})
			} else {
				set.Dropped++
			}
		}
	}
	return set, nil
}

type class struct {
	description string
	inputs      []json.RawMessage
}

// readClasses collects each object's "inputs" and "description" token by token,
// so that what precedes a flaw in the JSON survives it.
func readClasses(src string) (classes []*class) {
	d := json.NewDecoder(strings.NewReader(src))
	var current *class
	for {
		token, err := d.Token()
		switch {
		case err != nil:
			return classes
		case token == json.Delim('{'):
			current = &class{}
		case token == "description" && current != nil:
			token, _ = d.Token()
			current.description, _ = token.(string)
		case token == "inputs" && current != nil:
			if token, _ = d.Token(); token != json.Delim('[') {
				continue
			}
			classes = append(classes, current)
			for d.More() {
				var raw json.RawMessage
				if d.Decode(&raw) != nil {
					return classes
				}
				current.inputs = append(current.inputs, raw)
			}
		}
	}
}

// arityOf returns how many arguments the function takes, or -1 if that is unknown or varies.
func arityOf(p datasets.Problem) int {
	sig := parseSignature(p.Prompt, p.Entry)
	if n := len(sig.params); sig.known && !sig.variadic && (n == 0 || !sig.takes(n-1)) {
		return n
	}
	if examples := Examples(p); !sig.known && len(examples) > 0 {
		args, _ := pyvalue.ParseLiteral(examples[0].Args)
		return len(args.Items)
	}
	return -1
}

// modelArguments reads one input. Models often write a whole call, forget the
// comma of a one-item tuple, or, where no schema binds them, write a JSON array.
func modelArguments(raw json.RawMessage, entry string, arity int) (string, bool) {
	v, err := pyvalue.ParseJSON(string(raw))
	if err == nil && v.Kind == pyvalue.Str {
		text := strings.TrimSpace(v.Str)
		if call, ok := strings.CutPrefix(text, entry+"("); ok {
			args, rest, ok := parseArguments(call, signature{})
			return tuple(args), ok && rest == ""
		}
		v, err = pyvalue.ParseLiteral(text)
	} else if v.Kind == pyvalue.List {
		v.Kind = pyvalue.Tuple
		if arity == 1 && len(v.Items) != 1 {
			v.Kind = pyvalue.List
		}
	}
	if err != nil || hasEllipsis(v) {
		return "", false
	}
	if v.Kind != pyvalue.Tuple || arity == 1 && len(v.Items) != 1 {
		v = pyvalue.NewTuple(v)
	}
	return pyvalue.Repr(v), true
}

// hasEllipsis finds abbreviations such as [1, 2, ..., 99], which Python would read as data.
func hasEllipsis(v pyvalue.Value) bool {
	return v.Kind == pyvalue.Ellipsis || slices.ContainsFunc(v.Items, hasEllipsis)
}
