package inputgen

import (
	"strings"
	"testing"

	"semvote/datasets"
)

func problem(params, doc string) datasets.Problem {
	return datasets.Problem{ID: "own/1", Entry: "f", Prompt: "def f(" + params + "):\n    \"\"\"Doc.\n    " + strings.ReplaceAll(doc, "\n", "\n    ") + "\n    \"\"\"\n"}
}

func TestExamples(t *testing.T) {
	for _, c := range []struct{ params, doc, want string }{
		{"x", ">>> f([1,\n  2])\n['a',\n 'b']", "assert f([1, 2]) == ['a', 'b']"},
		{"x", ">>> f(0)\n\n>>> f(1)\n2", "assert f(0) == None | assert f(1) == 2"},
		{"x", ">>> f(1) == 2\n>>> f(3) == 4\nFalse", "assert f(1) == 2 | assert (f(3) == 4) == False"},
		{"x", ">>> round(f(1), 2) # near\n0.5", "assert (round(f(1), 2)) == 0.5"},
		{"x", ">>> f(1) + 1\n3", "assert (f(1) + 1) == 3"},
		{"x", ">>> f(1)\nTraceback (most recent call last):", "(1,)"},
		{"x", ">>> print(f(1))\n1", "(1,)"},
		{"x", "f(1) => true\nf(2) ==>-1\n* f(3) -> 'a'\nf(4) ➞ None\nf(5) = 6", "assert f(1) == True | assert f(2) == -1 | assert f(3) == 'a' | assert f(4) == None | assert f(5) == 6"},
		{"x", "f(1) # returns 2\nf(2) # => 3 (as it is odd)\nf(3) should\nreturn 4.", "assert f(1) == 2 | assert f(2) == 3 | assert f(3) == 4"},
		{"x", "So `f(1)` returns `2`, and f(2) is 3.", "assert f(1) == 2 | assert f(2) == 3"},
		{"x", "f(1) -> 9 - 5 - 1 = 3", "assert f(1) == 3"},
		{"x", "f(1) == 0.333333", "import math; assert math.isclose(f(1), 0.333333, rel_tol=1e-6, abs_tol=1e-6)"},
		{"x", "f(1) == 2 * f(0)", "(1,) | (0,)"},
		{"x", "f(1) returns 2 items\nf(2) + 1 == 3\n2 * f(3) == 4\nf(f(4)) == 5\nf(5) != 6", "(1,) | (2,) | (3,) | (4,) | (5,)"},
		{"s", "f(abc) => False\nf(s) => True", "assert f('abc') == False"},
		{"n", "f(1) = 3\nf(n) = f(n - 1) + 1\nExamples:\nf(2) = [3, 4]", "(1,) | assert f(2) == [3, 4]"},
		{"a, b=2, c=3", "f(1, c=4) == 5\nf() == 0\nf(1, d=2) == 0", "assert f(1, 2, 4) == 5"},
		{"xs, k", "Input: k = 3, xs = [1]\nOutput: 2 # why\nInput:\n  list : [2]\n  size : 4\nOutput: 5", "assert f([1], 3) == 2 | assert f([2], 4) == 5"},
		{"x", "Input: 3\nOutput: (1, 2)\nInput: a number\nOutput: 7", "assert f(3) == (1, 2)"},
		{"s, c", `For s = "ab", c = "a", the result should be ('b',True)`, "assert f('ab', 'a') == ('b', True)"},
		{"xs", "xs = [2, 1]\n-> sort\nreturn = [1]", "assert f([2, 1]) == [1]"},
		{"x", "old_name([1]) ==> 2", "assert f([1]) == 2"},
		{"x", "f(1) == 2\nf(1) == 2\nSee f(1). Also g.f(3) == 1 and xf(4) == 1.", "assert f(1) == 2"},
		{"x", "assert set(f(1)) == set([2])\nassert not f(2)\nassert math.isclose(f(3), 1.5, rel_tol=0.1)\nassert (f(4)) == 5",
			"assert set(f(1)) == set([2]) | assert not f(2) | import math; assert math.isclose(f(3), 1.5, rel_tol=0.1) | assert (f(4)) == 5"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			p := problem(c.params, c.doc)
			p.Prompt = strings.ReplaceAll(p.Prompt, "\n", newline)
			var got []string
			for _, e := range Examples(p) {
				if e.Assertion == "" {
					e.Assertion = e.Args
				}
				got = append(got, e.Assertion)
			}
			if got := strings.Join(got, " | "); got != c.want {
				t.Errorf("%q:\n got %s\nwant %s", c.doc, got, c.want)
			}
		}
	}
}

func TestCodeClaimsNothing(t *testing.T) {
	source := "def f(n=3):\n    n = 0\n    if f(0) == 1:\n        return 1\n    same = f(2) == 5\n    return f(1) == 2\n"
	for _, e := range Examples(datasets.Problem{Prompt: source, Entry: "f"}) {
		if e.Assertion != "" {
			t.Errorf("the function's own code was read as the claim %q", e.Assertion)
		}
	}
}

func TestSplitAssertion(t *testing.T) {
	for src, want := range map[string]string{
		`assert f(1, "a") == [2]`:           "(1, 'a') [2]",
		`assert f (1) == 2, "message"`:      "(1,) 2",
		`assert {1: 2} == f() # note`:       "() {1: 2}",
		`assert f([]) is None`:              "([],) None",
		`assert(f(1) == 2)`:                 "(1,) 2",
		`assert (f(1)) == 2`:                "(1,) 2",
		`assert f(1) == 2 + 3`:              "",
		`assert f(1) == 2 and f(2) == 3`:    "",
		`assert f(1) is not None`:           "",
		`assert not f(1) == 2`:              "",
		`assert f(x) == 2`:                  "",
		`assert f(1)`:                       "",
		`assert ff(1) == 2`:                 "",
		`assert (f(1) == 2, "always true")`: "",
		`assert (`:                          "",
		`f(1) == 2`:                         "",
	} {
		got := ""
		if e, ok := SplitAssertion(src, "f"); ok {
			got = e.Args + " " + e.Want
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", src, got, want)
		}
	}
}

func FuzzPrompts(f *testing.F) {
	f.Add(problem("a: dict[str, int] | None, *b", ">>> f({1: [2]}, 'x')\n3\nInput: a = 1\nOutput: 2").Prompt)
	f.Add("def f(a: tuple[Literal[1], set[int]], b=(1, 2)):\nassert f(1j, b'a') == 1")
	f.Fuzz(func(t *testing.T, prompt string) {
		for _, in := range fuzzInputs(datasets.Problem{Prompt: prompt, Entry: "f"}, 1) {
			arguments(t, in.Args)
		}
	})
}
