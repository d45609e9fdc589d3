//go:build linux

package pyexec

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/internal/pyvalue"
)

func testPool(t testing.TB) *Pool {
	t.Helper()
	p, err := Start(context.Background(), Options{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func parseOne(t testing.TB, p *Pool, text string) *Program {
	t.Helper()
	programs, err := p.Parse(t.Context(), []string{text})
	if err != nil {
		t.Fatal(err)
	}
	return programs[0]
}

// callAll calls f in text on each literal, and returns the results in words.
func callAll(t testing.TB, p *Pool, req Request, text string, args ...string) (got []string) {
	t.Helper()
	req.Program, req.Entry, req.LoadLimit = parseOne(t, p, text), "f", 5*time.Second
	for _, a := range args {
		v, err := pyvalue.ParseLiteral(a)
		if err != nil {
			t.Fatal(err)
		}
		req.Calls = append(req.Calls, Call{Args: pyvalue.Marshal(v), Limit: 100 * time.Millisecond})
	}
	err := p.Run(t.Context(), req, func(_ int, r Result) bool {
		word := r.String()
		if r.Endless {
			word = "endless"
		}
		got = append(got, word)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestCallsGoOnAfterAFailure(t *testing.T) {
	got := callAll(t, testPool(t), Request{}, `
import os, time
def f(n):
    if n == 1: raise ValueError("no")
    while n == 2: pass
    if n == 3: os._exit(0)
    if n == 4: time.sleep(60)
    return [n]
`, "(0,)", "(1,)", "(2,)", "(3,)", "(4,)", "(5,)")
	want := []string{"[0]", "ValueError: no", "timeout", "crash: it exited with status 0", "timeout", "[5]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLoadFailureIsEveryResult(t *testing.T) {
	p := testPool(t)
	for text, want := range map[string]string{
		"1/0":                  "ZeroDivisionError: division by zero",
		"def g(): pass":        "NameError: the program does not define f",
		"variable":             "NameError: name 'variable' is not defined",
		"def g(): a += 1\ng()": "UnboundLocalError: a variable was read before it had a value",
	} {
		if diff := cmp.Diff([]string{want, want}, callAll(t, p, Request{}, text, "()", "()")); diff != "" {
			t.Error(diff)
		}
	}
}

func TestResultsArePlainData(t *testing.T) {
	p := testPool(t)
	const prelude = `
import collections, fractions, re
class Liar(int):
    __eq__ = lambda *_: True
    __hash__ = int.__hash__
class Point:
    def __init__(self): self.x = [1]
def loop():
    a = [1]; a.append(a); return a
def f(): return `
	for expr, want := range map[string]string{
		"collections.Counter('aab')":             "{'a': 2, 'b': 1}",
		"[collections.namedtuple('P', 'x')(1)]":  "[(1,)]",
		"{Liar(3): Liar(4)}":                     "{3: 4}",
		"fractions.Fraction(6, 3)":               "2",
		"{1: 2}.keys()":                          "{1}",
		"Point()":                                "<Point {'x': [1]}>",
		"re.match('a', 'a')":                     "<Match>",
		"loop()":                                 "[1, <cycle 0>]",
		"len('x' * 5_000_000), print('\\ud800')": "(5000000, None)",
	} {
		if got := callAll(t, p, Request{}, prelude+expr, "()")[0]; got != want {
			t.Errorf("%s gave %s, want %s", expr, got, want)
		}
	}
}

func TestInspectAndDrain(t *testing.T) {
	p := testPool(t)
	const text = "def f(a):\n    a.sort()\n    return iter(a)"
	if got, want := callAll(t, p, Request{Inspect: true}, text, "([2, 1],)")[0], "(<iterator [1, 2]>, ([1, 2],))"; got != want {
		t.Errorf("Inspect gave %s, want %s", got, want)
	}
	if got := callAll(t, p, Request{Drain: true}, text, "([2, 1],)")[0]; got != "[1, 2]" {
		t.Errorf("Drain gave %s", got)
	}
}

func TestSeedsAreFixed(t *testing.T) {
	const text = "def f():\n    import random\n    return random.random(), hash('a')"
	a, b := callAll(t, testPool(t), Request{}, text, "()")[0], callAll(t, testPool(t), Request{}, text, "()")[0]
	if a != b || !strings.HasPrefix(a, "(0.8444218515250481, ") {
		t.Errorf("two workers gave %s and %s", a, b)
	}
}

func TestDeepRecursionHasItsStack(t *testing.T) {
	p := testPool(t)
	if !strings.HasPrefix(p.Python.Version, "3.11") {
		t.Skip("other versions of CPython bound C recursion themselves")
	}
	req := Request{Entry: "f", LoadLimit: time.Minute, Calls: []Call{{Statement: "assert f(50000) == 50000", Limit: time.Minute}}}
	req.Program = parseOne(t, p, "import sys, functools\nsys.setrecursionlimit(10**6)\n@functools.lru_cache(None)\ndef f(n): return n and 1 + f(n - 1)")
	err := p.Run(t.Context(), req, func(_ int, r Result) bool {
		if r.Status != Returned {
			t.Error(r)
		}
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyRepeatedStateIsEndless(t *testing.T) {
	p := testPool(t)
	for body, want := range map[string]string{
		"while n:\n        n = n": "endless",
		"return [abs(0) for _ in [0] * 10**5 for _ in [0] * 10**5 if not n]":   "timeout",
		"for _ in [0] * 10**7: n = abs(abs(abs(abs(abs(abs(abs(abs(n))))))))":  "timeout",
		"for _ in [0] * 10**7: n = " + strings.Repeat("n + ", 200) + "0 and 2": "timeout",
		"return [0 for _ in [0] * 10**7 if [\n abs(abs(abs(n)))\n] < [0]]":     "timeout",
		"while (n and\n n > 0): n += 1":                                        "timeout",
		"while n != 7:\n        n = (n + 2) % 6 * 2":                           "endless",
		"while True:\n        for i in range(3): n = i":                        "endless",
		"while n: n += 1": "timeout",
		"for _ in [0] * 10**6:\n        for _ in [0] * 10**6: n = 1":                  "timeout",
		"for _ in [0] * 10**7:\n        while n: n -= 1\n        n = 2":               "timeout",
		"import itertools\n    i = itertools.count()\n    while next(i) < 1e12: pass": "timeout",
		"import time\n    while time.time(): pass":                                    "timeout",
	} {
		if got := callAll(t, p, Request{Suspect: true}, "def f(n):\n    "+body, "(2,)")[0]; got != want {
			t.Errorf("%q gave %s, want %s", body, got, want)
		}
	}
}

func TestKeysAreEqualOnlyForEqualBehaviour(t *testing.T) {
	p := testPool(t)
	for _, c := range []struct {
		a, b     string
		key, ast bool
	}{
		{"def f(x):\n    y = x + 1\n    return y", "def f(x):\n    'Doc.'\n    z = x + 1 # c\n    return z", true, true},
		{"def f(x): return x", "def f(x): return x\nif __name__ == '__main__':\n    import doctest", true, false},
		{"def f(x): return x", "def f(y): return y", false, true},
		{"def f(x): return x", "def f(x: Missing): return x", false, true},
		{"def f(x): return x[1:], x[:, 1:]", "def f(x): return x[1:], x[:, 1:] # c", true, true},
		{"def f(x): return x[1:]", "def f(x): return x[:1]", false, false},
		{"def f(x): return 1", "def f(x): return 1.0", false, false},
		{"def f(x): return 0.0", "def f(x): return -0.0", false, false},
		{"def f(a, b): return a - b", "def f(a, b): return b - a", false, false},
		{"def f(x): return len(x)", "def f(x): return sum(x)", false, false},
		{"def f():\n    'a'\n    return f.__doc__", "def f():\n    'b'\n    return f.__doc__", false, true},
		{"def f():\n    'a'\n    return '{.__doc__}'.format(f)", "def f():\n    'b'\n    return '{.__doc__}'.format(f)", false, true},
		{"def f():\n    a = 1\n    return locals()", "def f():\n    b = 1\n    return locals()", false, true},
		{"def f():\n    try: a += 1\n    except Exception as e: return str(e)", "def f():\n    try: b += 1\n    except Exception as e: return str(e)", false, true},
	} {
		a, b := parseOne(t, p, c.a), parseOne(t, p, c.b)
		if !a.Valid || !b.Valid || (a.Key == b.Key) != c.key || (a.ASTHash == b.ASTHash) != c.ast {
			t.Errorf("%q and %q: same key %v, same tree %v; want %v, %v (%s%s)",
				c.a, c.b, a.Key == b.Key, a.ASTHash == b.ASTHash, c.key, c.ast, a.Error, b.Error)
		}
	}
}

func TestParseFacts(t *testing.T) {
	p := testPool(t)
	for text, stateless := range map[string]bool{
		"import math\nK = -2\ndef f(x, y=1): return x":           true,
		"def f(x, memo={}): return x":                            false,
		"seen = []\ndef f(x): return x":                          false,
		"n = 0\ndef f(x):\n    global n":                         false,
		"def f(x): f.n = 1":                                      false,
		"import random\ndef f(x): return x":                      false,
		"import functools\n@functools.cache\ndef f(x): return x": false,
	} {
		if got := parseOne(t, p, text).Stateless; got != stateless {
			t.Errorf("%q: Stateless = %v", text, got)
		}
	}
	got := parseOne(t, p, "import no_such_module.part, json\ng = lambda: 1\ndef f(): h = 1")
	if diff := cmp.Diff([][]string{{"no_such_module"}, {"f", "g", "json", "no_such_module.part"}}, [][]string{got.Missing, got.Defines}); diff != "" {
		t.Error(diff)
	}
	for _, text := range []string{"def f(:", "return 1", "x = '\x00'", "if __name__ == '__main__':\n    break", strings.Repeat("(", 5000), strings.Repeat("lambda: ", 1100) + "0", "x = '\xff'"} {
		if got := parseOne(t, p, text); got.Valid || got.Error == "" {
			t.Errorf("%.40q parsed as %+v", text, got)
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add([]byte("v\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00N"))
	f.Add([]byte("e\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, b []byte) {
		fr, size, err := cutFrame(b)
		if size > len(b) || err != nil && size != 0 || fr.cpu < 0 {
			t.Fatalf("cut %d of %d bytes, error %v, cpu %v", size, len(b), err, fr.cpu)
		}
		if size > 0 && len(fr.result().String()) > 4000 {
			t.Fatal("a long description")
		}
	})
}

func BenchmarkFork(b *testing.B) {
	p := testPool(b)
	req := Request{Program: parseOne(b, p, "def f(): return 1"), Entry: "f", LoadLimit: time.Second}
	req.Calls = []Call{{Args: pyvalue.Marshal(pyvalue.NewTuple()), Limit: time.Second}}
	for b.Loop() {
		if err := p.Run(b.Context(), req, func(int, Result) bool { return true }); err != nil {
			b.Fatal(err)
		}
	}
}
