package pyvalue

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"semvote/internal/testenv"
)

var literals = []string{
	`1, 2`, `1,`, `(1)`, `(1,)`, `()`, `set()`, `set ( )`, `{}`, `...`, `[1, ...]`, `-(1)`, `--1`, `-True`, `+1.5`,
	`1+2j`, `-1.5-0j`, `(1)+(2j)`, `1+-2j`, `1+2`, `2j+1`, `1+2j+3j`, `-2j`, `-(1+2j)`, `0x_fF`, `0o17`, `0B101`, `1_000`, `1__0`,
	`007`, `000`, `007.5`, `09j`, `1.`, `.5`, `1e3`, `1E-3`, `1e999`, `1_0.0_1e1_0`, `-9223372036854775808`, `123456789012345678901234567890`,
	`'a' "b"`, `b'a' 'b'`, `rb'\'\n'`, `R"\\"`, `u'é'`, `b'é'`, `f'a'`, `'''a'b
c'''`, "'a\\\nb'", `'\x41\101\u00e9\U0001F600\ud800\q\8'`, `b'\x41\777\u00e9'`, `'\x4'`, `'\U00110000'`,
	"[1, # one\n 2,\n]", "('a'\n'b')", `{1: 'a', 1.0: 'b', True: 'c'}`, `{1, 1.0, (2, 3)}`, `{[1]: 2}`, `{(1, {2})}`, `{1: 2, 3}`, `{1, 2: 3}`,
	`[,]`, `[1 2]`, `None`, `none`, `float('inf')`, `frozenset()`, ``,
}

var documents = []string{
	`[1, 1.0, -0, -0.0, 1e2, 1E+2, 1e999, 123456789012345678901234567890]`, `[NaN, Infinity, -Infinity, true, false, null]`,
	`{"b": 1, "a": {"c": []}, "b": 2}`, `"é\u00e9\ud83d\ude00\ud800\u0041\udc00\/\b\f\\"`, `["\\\\", "\"]"]`, `[1,]`, `{"a":1,}`, `01`, ` {} `, ``,
}

type reading struct {
	Text  string
	Value []byte // nil where CPython refuses the text
}

func TestAgainstCPython(t *testing.T) {
	given, _ := json.Marshal(map[string][]string{"Literals": literals, "JSON": documents})
	cmd := exec.Command(testenv.Python(t), "testdata/cases.py")
	cmd.Stdin, cmd.Stderr, cmd.Env = bytes.NewReader(given), os.Stderr, append(os.Environ(), "PYTHONHASHSEED=0")
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var cases struct {
		Pairs []struct {
			A, B              []byte
			Repr              string
			Equal, SameDigest bool
		}
		Literals, JSON []reading
	}
	if err := json.Unmarshal(out, &cases); err != nil {
		t.Fatal(err)
	}

	t.Run("values", func(t *testing.T) {
		outcomes := map[[2]bool]int{}
		for _, c := range cases.Pairs {
			outcomes[[2]bool{c.Equal, c.SameDigest}]++
			a, b := Preview(c.A, 1<<20), Preview(c.B, 1<<20)
			if v, err := Unmarshal(c.A); err != nil || !bytes.Equal(Marshal(v), c.A) {
				t.Errorf("%s does not round-trip: %v", a, err)
			}
			if c.Repr != "" && a != c.Repr {
				t.Errorf("Preview = %s, want %s", a, c.Repr)
			}
			if Equal(c.A, c.B) != c.Equal || Equal(c.B, c.A) != c.Equal {
				t.Errorf("Equal(%s, %s) is not %v", a, b, c.Equal)
			}
			if (digest(t, c.A) == digest(t, c.B)) != c.SameDigest {
				t.Errorf("%s and %s: same digest is not %v", a, b, c.SameDigest)
			}
		}
		if len(outcomes) != 3 {
			t.Errorf("the pairs should be equal, unequal, and equal once rounded: %v", outcomes)
		}
	})
	t.Run("literals", func(t *testing.T) { checkReadings(t, cases.Literals, ParseLiteral) })
	t.Run("JSON", func(t *testing.T) { checkReadings(t, cases.JSON, ParseJSON) })
}

func checkReadings(t *testing.T, readings []reading, parse func(string) (Value, error)) {
	accepted := 0
	for _, want := range readings {
		v, err := parse(want.Text)
		if (err == nil) != (want.Value != nil) {
			t.Errorf("%q: got %s, %v; CPython accepts it: %v", want.Text, Repr(v), err, want.Value != nil)
		} else if err == nil {
			accepted++
			// CPython writes a set's elements in an order of its own.
			got := Marshal(v)
			if !bytes.Equal(got, want.Value) && !(holdsSet(v) && len(got) == len(want.Value) && digest(t, got) == digest(t, want.Value)) {
				t.Errorf("%q: got %s, want %s", want.Text, Repr(v), Preview(want.Value, 999))
			}
		}
	}
	t.Logf("%d texts, %d of them valid", len(readings), accepted)
	if accepted == 0 || accepted == len(readings) {
		t.Error("the texts should be both valid and invalid")
	}
}

func holdsSet(v Value) bool {
	for _, item := range v.Items {
		if holdsSet(item) {
			return true
		}
	}
	return v.Kind == Set
}
