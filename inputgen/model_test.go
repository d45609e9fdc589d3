package inputgen

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestParseReplies(t *testing.T) {
	for _, c := range []struct{ strategy, params, reply, want string }{
		{Direct, "a, b", `{"inputs": ["(1, 'a')", "(range(3), 1)", "f(2, [])"]}`, "[{(1, 'a') } {(2, []) }] 1"},
		{Direct, "a, b", "Sure:\n```json\n" + `{"inputs": [[1, null], "1, 2", "([1, ..., 9], 0)"]}` + "\n```", "[{(1, None) } {(1, 2) }] 1"},
		{Direct, "a", `{"inputs": ["(5)", "([1, 2])", "((1, 2))", "(0,)"]}`, "[{(5,) } {([1, 2],) } {((1, 2),) }] 0"},
		{Direct, "a", `<think>{"inputs": ["(0,)"]}</think>{"inputs": ["(1,)", "(2`, "[{(1,) }] 0"},
		{Direct, "a", `{"inputs": ["__import__('os').getcwd()"]}`, "[] 1"},
		{Sketch, "a", `{"sketches": [{"description": "inputs", "inputs": ["(1,)", "(1,)", "(2,)"]}, {"inputs": ["(x,)", "(3,)"], "description": "b"}, {"inputs": ["(4,)"]}]}`,
			"[{(1,) inputs} {(1,) inputs} {(3,) b}] 1"},
	} {
		set, err := ParseDirect(c.reply, problem(c.params, ""), 3)
		if c.strategy == Sketch {
			set, err = ParseSketch(c.reply, problem(c.params, ""), 2, 2)
		}
		if got := fmt.Sprint(set.Inputs, set.Dropped); err != nil || got != c.want || set.Strategy != c.strategy {
			t.Errorf("%s:\n got %s, %v\nwant %s", c.reply, got, err, c.want)
		}
	}
	if set, err := ParseSketch("I cannot.", problem("a", ""), 2, 2); err == nil || set.Strategy != Sketch {
		t.Errorf("a reply without JSON gave %+v, %v", set, err)
	}
}

func TestSchemasStateTheCounts(t *testing.T) {
	text, err := json.Marshal([]any{SketchSchema(10, 5), DirectSchema(50)})
	for _, want := range []string{`"maxItems":10,"minItems":10`, `"maxItems":5,"minItems":5`, `"maxItems":50,"minItems":50`} {
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s (%v)", want, text, err)
		}
	}
}
