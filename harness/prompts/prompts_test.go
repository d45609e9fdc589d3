package prompts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"semvote/datasets"
	"semvote/internal/usage"
)

var problem = datasets.Problem{ID: "t", Entry: "f", Prompt: "def f(xs, s):\n    '''{{.K}} <b>\n    >>> f([2], 'a')\n    3\n    '''\n"}

func TestRequestsShowTheTaskAsItIs(t *testing.T) {
	for _, kind := range Kinds() {
		req, err := New(3, 2).Request(kind, problem)
		if err != nil || !strings.Contains(req.Prompt, problem.Prompt) || json.Valid(req.Schema) != (kind != Candidate) {
			t.Errorf("%s: got %+v, %v", kind, req, err)
		}
	}
}

func TestCopyingATemplatesFormGivesAnInputThatFits(t *testing.T) {
	s := New(3, 2)
	lastLine := func(kind Kind) string {
		req, _ := s.Request(kind, problem)
		return req.Prompt[strings.LastIndex(req.Prompt, "\n"):]
	}
	for _, kind := range []Kind{Sketch, Direct} {
		if set, err := s.Inputs(kind, problem, lastLine(kind)); err != nil || len(set.Inputs) != 1 || set.Inputs[0].Args != "([2], 'a')" || set.Strategy != string(kind) {
			t.Errorf("%s: got %+v, %v", kind, set, err)
		}
	}
}

func TestAssertions(t *testing.T) {
	one := []string{"assert f(1) == 2"}
	for reply, want := range map[string][]string{
		"```json\n{\"tests\": [\" assert f(1) == 2\", \"print(f(1))\", \"assert True\", 7]}\n```": one,
		`<think>{"tests": ["assert f(0)"]}</think>{"tests": ["assert f(1) == 2", "assert f(`:      one,
		`{"tests": [` + strings.Repeat(`"assert f(1) == 2",`, 7) + `""]}`:                         slices.Repeat(one, 5),
		"I cannot.": nil,
	} {
		if got := Assertions(problem, reply); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", reply, got, want)
		}
	}
}

func TestReplace(t *testing.T) {
	replace := func(kind Kind, text string) (*Set, error) {
		path := filepath.Join(t.TempDir(), "mine.txt")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		s := New(3, 2)
		return s, s.Replace(kind, path)
	}
	s, err := replace(Direct, "\ufeff{{.D}} for {{.Entry}}:\r\n{{.Prompt}}\r\n")
	if req, _ := s.Request(Direct, problem); err != nil || req.Prompt != "6 for f:\n"+strings.TrimSpace(problem.Prompt) {
		t.Errorf("got %q, %v", req.Prompt, err)
	}
	for text, want := range map[string]string{
		"Solve {prompt}":              "never shows the task",
		"{{.Prompt}}\n{{.Reference}}": "mine.txt:2",
		"{{.Prompt":                   "mine.txt:1",
	} {
		if _, err := replace(Candidate, text); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := replace("poem", "{{.Prompt}}"); !usage.Is(err) {
		t.Errorf("an unknown kind: got %v", err)
	}
}
