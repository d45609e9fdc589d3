package patch

import (
	"reflect"
	"strings"
	"testing"

	"semvote/internal/usage"
)

const cleanManifest = `{"sources": ["src/twice.cpp"], "include": ["include"],
"visible": "tests/visible.cpp",
"hidden": "oracles/hidden.cpp",
"controls": [{"patch": "prompt.md", "expect": "FAIL_BOTH"}]}`

func TestManifests(t *testing.T) {
	dir := writeTask(t, tiny(nil))
	load := func(pairs ...string) (*Task, error) {
		if err := (files{"task.json": strings.NewReplacer(pairs...).Replace(cleanManifest)}).write(dir); err != nil {
			t.Fatal(err)
		}
		return Load(dir)
	}
	clean, err := load()
	if err != nil {
		t.Fatal(err)
	}
	for _, same := range [][]string{
		{`{"sources`, byteOrderMark + `{"sources`, "\n", "\r\n"},
		{"hidden\":", "Hidden\":", "FAIL_BOTH", " fail-both"},
		{"src/", `.\\src\\`, `["include"]`, `[" include/ ", ""]`},
		{`"src/twice.cpp"`, `"src/twice.cpp", "./src/twice.cpp"`},
		{`"include":`, `"cxxflags": null, "hints": [""], "prompt": "", "include":`},
	} {
		if got, err := load(same...); err != nil || !reflect.DeepEqual(got, clean) {
			t.Errorf("%q: got %+v, %v", same, got, err)
		}
	}
	for _, c := range [][3]string{
		{`"hidden": "oracles/hidden.cpp",`, "", "without an oracle"},
		{"oracles/hidden.cpp", "oracles/gone.cpp", `hidden "oracles/gone.cpp" does not exist`},
		{"oracles/hidden.cpp", "tests/visible.cpp", "is the hidden test"},
		{"src/twice.cpp", "oracles/hidden.cpp", "is the hidden test"},
		{"src/twice.cpp", "tests/visible.cpp", "is the visible test"},
		{"src/twice.cpp", "../twice.cpp", "outside the manifest's folder"},
		{"src/twice.cpp", "src", "must be a file"},
		{`"hidden"`, `"hiden"`, `unknown field "hiden"`},
		{`["include"]`, `"include"`, `line 1: found string where the manifest field "include" needs a list`},
		{"}]}", "}],}", "line 4: "},
		{"}]}", "}]} {}", "one JSON object"},
		{"FAIL_BOTH", "FAIL", "must be PASS, OVERFIT"},
		{`"include":`, `"timeout_seconds": 0, "include":`, "from 1 to"},
	} {
		if _, err := load(c[0], c[1]); !usage.Is(err) || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), "task.json") {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}
