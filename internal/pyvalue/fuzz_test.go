package pyvalue

import (
	"bytes"
	"runtime"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// checkMemory fails if use allocates more than a multiple of its input's size.
func checkMemory(t *testing.T, size int, use func()) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	use()
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; took > uint64(1000*size+1<<20) {
		t.Errorf("%d bytes of input took %d of memory", size, took)
	}
}

func FuzzMarshalled(f *testing.F) {
	for _, src := range literals {
		if v, err := ParseLiteral(src); err == nil {
			f.Add(Marshal(v), Marshal(NewList(v)))
		}
	}
	for _, forged := range []string{
		"", "[\xff\xff\xff\x7f", "u\xff\xff\xff\xff", "l\x00\x00\x00\x80", "l\x01\x00\x00\x00\xff\xff", "l\x01\x00\x00\x00\x00\x00",
		"{N0", "{NN", "NN", "r\x00\x00\x00\x00", "u\x01\x00\x00\x00\xff", "(\x03\x00\x00\x00.u",
		strings.Repeat("[\x00\x10\x00\x00", 2000), strings.Repeat("{", 3000),
	} {
		f.Add([]byte(forged), []byte(forged))
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		checkMemory(t, len(a)+len(b), func() {
			if s := Preview(a, 40); len(s) > 40 || !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsControl) {
				t.Errorf("Preview = %q", s)
			}
			v, err := Unmarshal(a)
			sum, digestErr := Digest(a)
			set, iterable := ToSet(a)
			_, isReal := Real(a)
			equal, near := Equal(a, b), Close(a, b, 1)
			IsFloats(a)
			if first := First(a); first != nil && Check(first) != nil {
				t.Error("First returned malformed bytes")
			}
			switch {
			case (err == nil) != (digestErr == nil):
				t.Errorf("Unmarshal: %v, but Digest: %v", err, digestErr)
			case err != nil && (equal || near || iterable || isReal):
				t.Error("malformed bytes were taken for a value")
			case equal != Equal(b, a) || equal && sum != digest(t, b):
				t.Error("Equal is not symmetric, or disagrees with Digest")
			case err == nil && sum != digest(t, Marshal(v)):
				t.Error("the round trip changed the value")
			case iterable && Check(set) != nil:
				t.Error("ToSet wrote malformed bytes")
			}
		})
	})
}

func FuzzLiteral(f *testing.F) {
	for _, src := range literals {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		if _, rest, _ := ParseLiteralPrefix(src); !strings.HasSuffix(src, rest) {
			t.Errorf("the rest is %q", rest)
		}
		v, err := ParseLiteral(src)
		if err != nil || strings.Count(src, "(")+strings.Count(src, "[")+strings.Count(src, "{") >= MaxNesting-1 {
			return
		}
		if again, err := ParseLiteral(Repr(v)); err != nil || digest(t, Marshal(again)) != digest(t, Marshal(v)) {
			t.Errorf("%s does not read back: %v", Repr(v), err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	for _, src := range documents {
		f.Add(src)
		f.Add(`{"k": ` + src + `}`)
	}
	f.Fuzz(func(t *testing.T, src string) {
		byFields := Value{Kind: Dict}
		fieldsErr := JSONFields(src, func(key, text string) {
			v, _ := ParseJSON(text)
			byFields.Items = append(byFields.Items, NewStr(key), v)
		})
		if v, err := ParseJSON(src); err == nil && v.Kind == Dict {
			if fieldsErr != nil || !bytes.Equal(Marshal(byFields.Distinct()), Marshal(v)) {
				t.Errorf("JSONFields gives %s, %v; ParseJSON gives %s", Repr(byFields), fieldsErr, Repr(v))
			}
		}
	})
}
