package memo

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Whichever byte is damaged, and wherever a write is cut short, no value is
// wrong and at most one is lost.
func TestDamageLosesOneRecordAtMost(t *testing.T) {
	dir, name := t.TempDir(), KeyOf("log")
	l, _ := Open(dir, name)
	for i := range 3 {
		if err := l.Put(KeyOf(i), fmt.Append(nil, "value", i)); err != nil {
			t.Fatal(err)
		}
	}
	l.Close()
	path := filepath.Join(dir, name.String())
	whole, _ := os.ReadFile(path)
	size := len(whole) / 3

	for at := range whole {
		flipped := []byte(string(whole))
		flipped[at] ^= 0x40
		cut := []byte(string(whole[:at]) + string(whole[(at/size+1)*size:]))
		for _, data := range [][]byte{flipped, cut} {
			os.WriteFile(path, data, 0o666)
			l, err := Open(dir, name)
			if err != nil {
				t.Fatal(err)
			}
			for i := range 3 {
				got, ok := l.Get(KeyOf(i))
				if ok == (i == at/size) || ok && string(got) != fmt.Sprint("value", i) {
					t.Fatalf("damage at byte %d: record %d reads as %q, %v", at, i, got, ok)
				}
			}
		}
	}
}

func TestRecordsBelongToTheirFile(t *testing.T) {
	dir, a, b := t.TempDir(), KeyOf("a"), KeyOf("b")
	l, _ := Open(dir, a)
	l.Put(b, []byte("a's"))
	l.Close()
	os.Rename(filepath.Join(dir, a.String()), filepath.Join(dir, b.String()))
	if value, ok, _ := Load(dir, b); ok {
		t.Errorf("read %q from another log's file", value)
	}
}
