package pyvalue

import (
	"bytes"
	"math"
	"math/big"
	"strings"
	"testing"
)

func wire(t testing.TB, src string) []byte {
	t.Helper()
	v, err := ParseLiteral(src)
	if err != nil {
		t.Fatalf("%s: %v", src, err)
	}
	return Marshal(v)
}

func digest(t testing.TB, b []byte) uint64 {
	t.Helper()
	d, err := Digest(b)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Run folders store digests, so they must never change.
func TestDigestIsStable(t *testing.T) {
	// printf 'N' | sha256sum
	if got := digest(t, wire(t, "None")); got != 0x8ce86a6ae65d3692 {
		t.Errorf("None: %#x", got)
	}
	if got := digest(t, wire(t, `[-1, 2.5, 1e30, 1j, "a", b"b", (), {1: {2, 3}}, {"`+strings.Repeat("x", 70)+`"}]`)); got != 0xb4cda0a09988f900 {
		t.Errorf("one of each: %#x", got)
	}
}

func TestNaNAndObjectsEqualNothingButShareDigests(t *testing.T) {
	nan, otherNaN := Marshal(NewList(NewFloat(math.NaN()))), Marshal(NewList(NewFloat(math.Float64frombits(0xfff8<<48))))
	node := wire(t, `[(..., "Node", {"a": 1, "b": 2})]`)
	if Equal(nan, nan) || Equal(node, node) || Close(nan, nan, 1) {
		t.Error("NaN or an object equals itself")
	}
	if digest(t, nan) != digest(t, otherNaN) || digest(t, node) != digest(t, wire(t, `[(..., "Node", {"b": 2.0, "a": 1})]`)) {
		t.Error("digests differ")
	}
	for _, other := range []string{`[(..., "Tree", {"a": 1, "b": 2})]`, `[(..., "Node", {"a": 2, "b": 1})]`, `[(..., "Node", None)]`} {
		if digest(t, node) == digest(t, wire(t, other)) {
			t.Errorf("%s has the digest of another object", other)
		}
	}
}

func TestClose(t *testing.T) {
	for _, c := range []struct {
		got, want string
		close     bool
	}{
		{"1.00009", "1.0", true}, {"1.00011", "1.0", false}, {"1", "1.0", false},
		{"1000000099.0", "1e9", true}, {"1000000101.0", "1e9", false}, {"1000000099", "1000000000", true},
		{"1e999", "1e999", true}, {"1e308", "1e999", false}, {"-1e999", "1e999", false}, {"1e999", "1e308", false},
		{"[1, True]", "[1.00001, 1.0]", true}, {"(1.0,)", "[1.0]", false}, {"[1.0]", "[1.0, 1.0]", false},
		{"[(1.0, 2.0)]", "[[1.0, 2.00001]]", true}, {"[[1.0]]", "[1.0]", false}, {"[]", "[]", true},
		{"['a', 1.0]", "['a', 1.00001]", false}, {"{1: 1.0}", "{1: 1.00001}", false}, {"None", "None", false},
		{"1+1.00001j", "1+1j", true}, {"[100000000000000000000]", "[1e20]", true},
	} {
		if Close(wire(t, c.got), wire(t, c.want), 1e-4) != c.close {
			t.Errorf("Close(%s, %s) is not %v", c.got, c.want, c.close)
		}
	}
}

func TestToSet(t *testing.T) {
	for src, want := range map[string]string{
		"[2, 1, 2.0]": "{1, 2}", "()": "set()", "{1: [2], 3: 4}": "{1, 3}", `"é\ud800é"`: `{"é", "\ud800"}`, `b"ab"`: "{97, 98}",
	} {
		if got, ok := ToSet(wire(t, src)); !ok || !Equal(got, wire(t, want)) {
			t.Errorf("ToSet(%s) = %s", src, Preview(got, 99))
		}
	}
	if _, ok := ToSet(wire(t, "3")); ok {
		t.Error("an int is iterable")
	}
}

func TestPreview(t *testing.T) {
	huge := new(big.Int).Exp(big.NewInt(-7), big.NewInt(1_000_001), nil)
	for _, c := range []struct {
		b    []byte
		want string
	}{
		{wire(t, `[(..., "Match", None), (..., "N\x1b", {"a": 1})]`), `[<Match>, <N\x1b {'a': 1}>]`},
		{wire(t, `({1}, set(), -1e999)`), `({1}, set(), -inf)`},
		{Marshal(NewStr(strings.Repeat("é", 999))), "'" + strings.Repeat("é", 13) + "..."},
		{Marshal(NewList(make([]Value, 999)...)), "[None, None, None, None, Non..."},
		{Marshal(NewBig(huge)), "<int near -7.67560e+845098>"},
		{[]byte("[\x01\x00\x00\x00?"), "<malformed>"},
	} {
		if got := Preview(c.b, 31); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestParseLiteralPrefix(t *testing.T) {
	for src, want := range map[string][2]string{
		" [1, 2] == x": {"[1, 2]", " == x"}, "1, 2": {"1", ", 2"}, "'a' # b": {"'a'", " # b"},
		"3 - the sum": {"3", " - the sum"}, "1e999\n'b'": {"1e999", "\n'b'"},
	} {
		if v, rest, err := ParseLiteralPrefix(src); err != nil || Repr(v) != want[0] || rest != want[1] {
			t.Errorf("%q: got %s, %q, %v", src, Repr(v), rest, err)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) []byte { return append(bytes.Repeat([]byte("[\x01\x00\x00\x00"), depth), 'N') }
	if err := Check(nested(MaxDepth)); err != nil {
		t.Error(err)
	}
	if _, err := Digest(nested(1_000_000)); err != errTooDeep {
		t.Errorf("a million deep: %v", err)
	}
	for text, want := range map[string]string{
		strings.Repeat("[", 1_000_000):   "nested more than 200 deep",
		strings.Repeat("9", MaxDigits+1): "more than 100000 digits",
	} {
		for _, parse := range []func(string) (Value, error){ParseLiteral, ParseJSON} {
			if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func BenchmarkMillionInts(b *testing.B) {
	list := NewList(make([]Value, 1_000_000)...)
	for i := range list.Items {
		list.Items[i] = NewInt(int64(i))
	}
	data := Marshal(list)
	b.Run("Equal", func(b *testing.B) {
		for b.Loop() {
			Equal(data, data)
		}
	})
	b.Run("Digest", func(b *testing.B) {
		for b.Loop() {
			Digest(data)
		}
	})
}
