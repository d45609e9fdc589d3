package patch

import (
	"strings"
	"testing"
)

func TestExamplesAreSound(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"bounded-queue":  "FAIL_BOTH assertion, PASS , OVERFIT assertion, OVERFIT assertion, FAIL_BOTH did not compile, FAIL_VISIBLE ",
		"percent-decode": "FAIL_BOTH sanitizer, PASS , OVERFIT sanitizer",
	} {
		c, err := grader(t, example(t, name)).Check(t.Context())
		var got []string
		for _, f := range c.Findings {
			got = append(got, string(f.Label)+" "+string(f.Hidden.Reason))
		}
		if err != nil || !c.Sound || len(c.Warnings) > 0 || strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, sound %v, warnings %q, %v", name, got, c.Sound, c.Warnings, err)
		}
	}
}

func TestCheckFindsBadTasks(t *testing.T) {
	t.Parallel()
	c, err := grader(t, writeTask(t, tiny(files{
		"task.json": strings.Replace(tiny(nil)["task.json"], `"hints"`,
			`"controls": [{"patch": "square.diff", "expect": "OVERFIT"}, {"patch": "square.diff", "expect": "FAIL_BOTH"}], "hints"`, 1),
		"square.diff":        body("", "return n * n;"),
		"prompt.md":          "We want\n    return twice(0)  !=  0 * 12345;\n",
		"tests/visible.cpp":  "int main() {}\n",
		"oracles/hidden.cpp": "#include \"twice.h\"\nint main() {\n  return twice(0) != 0 * 12345;\n}\n",
	}))).Check(t.Context())
	if err != nil || c.Sound {
		t.Fatalf("sound %v, %v", c.Sound, err)
	}
	got := []string{c.Findings[0].Problem, c.Findings[1].Problem, c.Findings[2].Problem, strings.Join(c.Warnings, "\n"), strings.Join(c.Warnings, "\n")}
	for i, want := range []string{
		"the unpatched code passes", "the oracle is too weak", "should be FAIL_BOTH, and is PASS",
		"the prompt contains hidden text, from oracles/hidden.cpp:3", "no control expects PASS",
	} {
		if !strings.Contains(got[i], want) {
			t.Errorf("got %q, want %q", got[i], want)
		}
	}
}
