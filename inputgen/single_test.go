package inputgen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"semvote/internal/usage"
)

func TestReadSingle(t *testing.T) {
	assertions := func(path string) ([]string, error) { return ReadAssertions(path, "f") }
	for _, test := range []struct {
		read    func(string) ([]string, error)
		text    string
		want    []string
		message string
	}{
		{read: ReadInputs, text: "\ufeff# two\r\n([1], 'a')\r\n\r\n7,\r\n", want: []string{"([1], 'a')", "7,"}},
		{read: ReadInputs, text: `{"task_id": "x", "inputs": [{"args": "(1,)"}]}` + "\n" + `{"inputs": [[2, "a"]]}`, want: []string{"(1,)", "(2, 'a')"}},
		{read: ReadInputs, text: "(1,)\n[1, 2]\n", message: ":2: "},
		{read: ReadInputs, text: `{"task_id": "x", "inputs": []}` + "\n" + `{"task_id": "y", "inputs": []}`, message: "one task"},
		{read: ReadInputs, text: "\n", message: "no inputs"},
		{read: assertions, text: "import math\n\n# (\nassert f(1) == [\n2,\n]\nassert math.isnan(f(0))  # it's odd\n",
			want: []string{"assert f(1) == [\n2,\n]", "import math\nassert math.isnan(f(0))  # it's odd"}},
		{read: assertions, text: "from fractions import Fraction\nassert f(Fraction(1))", want: []string{"from fractions import Fraction\nassert f(Fraction(1))"}},
		{read: assertions, text: `{"tests": ["assert f(1)", "assert f(2)"]}`, want: []string{"assert f(1)", "assert f(2)"}},
		{read: assertions, text: "assert f(1)\ndef test():\n    assert f(2)\n", message: ":2: "},
		{read: assertions, text: "from solution import f\nassert f(1)\n", message: ":1: "},
		{read: assertions, text: "assert f(1)\nassert f(2\nassert f(3)\n", message: ":2: the brackets"},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(test.text), 0o644); err != nil {
			t.Fatal(err)
		}
		got, err := test.read(path)
		if !slices.Equal(got, test.want) || (test.message != "") != usage.Is(err) || err != nil && !strings.Contains(err.Error(), test.message) {
			t.Errorf("%q: got %q, %v; want %q, %q", test.text, got, err, test.want, test.message)
		}
	}
}
