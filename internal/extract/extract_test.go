package extract

import (
	"strings"
	"testing"
)

const (
	stub   = "from typing import List\n\ndef half(x):\n    return x / 2\n\ndef f(xs: List[int]):\n    \"\"\"Doc.\"\"\"\n"
	header = "from typing import List\n\ndef f(xs: List[int]):\n    \"\"\"Doc.\"\"\"\n"
	good   = "def f(x):\n    return x\n"
	draft  = "def f(x):\n    y = 0\n    return y\n"
)

func fenced(code string) string { return "```python\n" + code + "```\n" }

func dense(code string) string {
	var b strings.Builder
	for l := range strings.Lines(code) {
		if strings.TrimSpace(l) != "" {
			b.WriteString(l)
		}
	}
	return b.String()
}

func TestFirstReading(t *testing.T) {
	same := "="
	for _, c := range []struct{ name, reply, want string }{
		{"thinking", "<think>\n" + fenced(draft) + "</think>\n" + fenced(good), good},
		{"thinking opened by the template", fenced("import nothing\n"+draft) + "No.</think>" + fenced(good), good},
		{"thinking after the answer", fenced(good) + "<thinking>\n" + fenced(draft) + "</thinking>", good},
		{"thinking that never ends", "<think>\n" + fenced(draft), ""},
		{"channels", "<|channel|>analysis<|message|>\n" + draft + "<|end|><|start|>assistant<|channel|>final<|message|>" + good + "<|return|>", good},
		{"tags and tokens in strings", "def f(x):\n    return x.split('</think>')[0] + '</s>' + \"```\"\n", same},
		{"fence in a docstring", "def f(x):\n    '''Use:\n```\nf(1)\n```\n    '''\n    return x\n", same},
		{"correction", fenced(draft) + "That's wrong (see:\n" + fenced(good), good},
		{"corrected helper", fenced("def g(x):\n    return 0\ndef f(x):\n    return g(x)\n") + "Oops:\n" + fenced("def g(x):\n    return 1\n"),
			"def g(x):\n    return 1\ndef f(x):\n    return g(x)\n"},
		{"quoted signature", fenced(draft) + "1. The header:\n" + fenced("def f(x):\n"), draft},
		{"quoted opening", fenced(draft) + "It starts so:\n" + fenced("def f(x):\n    y = 0\n"), draft},
		{"usage block", fenced(good) + fenced("from solution import f\nx = input()\nprint(f(x))\n"), good},
		{"needs from other blocks", fenced("import re\nimport pytest\nT = {}\nT[1] = 2\n") + fenced("def f(x):\n    return f'{g(T)}'\n") + fenced("def g(t):\n    return re\n"),
			"import re\nT = {}\nT[1] = 2\ndef g(t):\n    return re\ndef f(x):\n    return f'{g(T)}'\n"},
		{"a local is not a need", fenced(draft) + fenced("y = missing\nx = missing\n"), draft},
		{"needs from the prompt", fenced("from __future__ import annotations\ndef f(x: List):\n    return half(x)\n"),
			"from __future__ import annotations\nfrom typing import List\ndef half(x):\n    return x / 2\ndef f(x: List):\n    return half(x)\n"},
		{"set-up stays", "import sys\nT = []\ndef fill():\n    T.append(1)\ndef f(x):\n    return T[x]\nsys.setrecursionlimit(9999)\nfill()\nfor i in range(3):\n    T.append(i)\n", same},
		{"guarded import", "try:\n    from math import lcm\nexcept ImportError:\n    lcm = None\ndef f(x):\n    return lcm(x)\n", same},
		{"wrapped", "from functools import cache\n" + good + "f = cache(f)\nf.memo = {}\n", same},
		{"decorated", "import functools\n@functools.cache\n" + good, same},
		{"mutual recursion", "def g(x):\n    return f(x - 1)\ndef f(x):\n    return x and g(x)\n", same},
		{"lambda", fenced(draft) + fenced("f = lambda x: x\n"), "f = lambda x: x\n"},
		{"demos", "import unittest\n" + good + "r = f(1)\ns = r + 1\nassert s\ndef main():\n    f(2)\nmain()\ncheck(f)\nf = f(3)\nif __name__ == '__main__':\n    unittest.main()\n", good},
		{"only a closer", good + "```\nIt's done.", good},
		{"only an opener", "Here's one: ```py\n" + good, good},
		{"tag on its own line", "```\npython\n" + good + "```", good},
		{"glued fences", "```python def f(x):\n    return x```", good},
		{"other fences", "[PYTHON]\n" + good + "[/PYTHON]\n~~~\n1\n~~~", good},
		{"indented in a list", "1. Code:\n   ```python\n   def f(x):\n       return x\n   ```\n", good},
		{"no fence", "Sure, here is one.\n" + good + "This is linear.\nTime = O(n)\n", good},
		{"Windows", "\ufeff" + strings.ReplaceAll(fenced(good), "\n", "\r\n"), good},
		{"end token", "def f(x):\n    return x<|im_end|>\n" + draft, good},
		{"margin inside a function", "def f(x):\n    y = [\n1]\n# note\n    z = '''\nSome words here\n'''\n    return y\n", same},
		{"body", "     y = 1\n     return y\n\nprint(f([]))\n", header + "    y = 1\n    return y\n"},
		{"body with a helper below", "    return g(xs)\ndef g(x):\n    return x\n", header + "    return g(xs)\ndef g(x):\n    return x\n"},
		{"a local with the function's name", "    f = 1\n    return f<|endoftext|>", header + "    f = 1\n    return f\n"},
		{"an inner function with its name", "    def f(n):\n        return n\n    return f(xs)\n", header + "    def f(n):\n        return n\n    return f(xs)\n"},
		{"an alias", fenced("def g(x):\n    return x\nf = g\n"), "def g(x):\n    return x\nf = g\n"},
		{"body at the margin", "Use this:\n" + fenced("if xs:\n    return 1\nreturn 2\n"), header + "    if xs:\n        return 1\n    return 2\n"},
		{"corrected body", fenced("    return 1\n") + "No:\n" + fenced("    return 2\n"), header + "    return 2\n"},
		{"another name", fenced("def g(x):\n    return x\n"), ""},
		{"refusal", "I cannot help with that.", ""},
		{"empty", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.want == same {
				c.want = c.reply
			}
			got := append(Readings(c.reply, stub, "f"), "")[0]
			if dense(got) != dense(c.want) {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestLaterReadings(t *testing.T) {
	for reply, want := range map[string]string{
		"y = 1\n    return y":                header + "    y = 1\n    return y\n",
		"def f(x):\n    return x\nfor f2 in": good,
		"import os\n" + good + "os.getcwd(":  good,
	} {
		got := Readings(reply, stub, "f")
		if len(got) == 0 || dense(got[len(got)-1]) != dense(want) {
			t.Errorf("Readings(%q) = %q, want the last to be %q", reply, got, want)
		}
	}
}

func TestBrokenAnswersStayBroken(t *testing.T) {
	for _, c := range []struct{ reply, flaw string }{
		{fenced(draft) + "Better:\n```python\ndef f(x):\n    z = 1\n    return (z +", "return (z +"},
		{fenced(draft) + "Better:\n```python\ndef f(x):\n", "def f(x):"},
		{"def f(x):\n    z = 1\nreturn z\n", "\nreturn z"},
		{"def f(x):\n    z = 1\nw = 2\n    z += w\n", "z += w"},
		{"def f(x):\n    z = 1\n    now add them up\n    return z\n", "now add them up"},
		{"    z = 1\n    now add them up\n    return z\n", "now add them up"},
	} {
		readings := Readings(c.reply, stub, "f")
		if len(readings) == 0 {
			t.Errorf("no reading of %q", c.reply)
		}
		for _, r := range readings {
			if !strings.Contains(r, c.flaw) || strings.Contains(r, "y = 0") {
				t.Errorf("%q was mended to %q", c.reply, r)
			}
		}
	}
}

func FuzzReadings(f *testing.F) {
	f.Add("<think>a</think>\n" + fenced("@a\n"+good+"f = g(f)\n") + fenced("def g(x):\n    pass\n"))
	f.Add("    return '''\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		if got := Readings(reply, stub, "f"); len(got) > 4 {
			t.Errorf("%d readings", len(got))
		}
	})
}
