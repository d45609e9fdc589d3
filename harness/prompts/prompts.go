// Package prompts words what is asked of a model about a problem, and reads
// the answers that are not programs. The wording is in the .txt files here.
package prompts

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"text/template"

	"semvote/datasets"
	"semvote/inputgen"
	"semvote/internal/llm"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// A Kind is one thing to ask for. Sketch and Direct are also the names of
// their input strategies.
type Kind string

// The kinds.
const (
	Candidate Kind = "candidate"
	Sketch    Kind = "sketch"
	Direct    Kind = "direct"
	Tests     Kind = "tests"
)

// Kinds returns all kinds.
func Kinds() []Kind { return []Kind{Candidate, Sketch, Direct, Tests} }

//go:embed *.txt
var builtin embed.FS

// A Set is a template for each kind, and how many inputs they ask for.
type Set struct {
	k, m      int
	texts     map[Kind]string
	templates map[Kind]*template.Template
}

// New returns the built-in templates, asking for k classes of m inputs.
func New(k, m int) *Set {
	s := &Set{k, m, map[Kind]string{}, map[Kind]*template.Template{}}
	for _, kind := range Kinds() {
		text, _ := builtin.ReadFile(string(kind) + ".txt")
		s.texts[kind] = string(text)
		s.templates[kind] = template.Must(template.New(string(kind)).Parse(string(text)))
	}
	return s
}

// Shape returns the k and m that s was made with.
func (s *Set) Shape() (k, m int) { return s.k, s.m }

// Text returns a template as it was written.
func (s *Set) Text(kind Kind) string { return s.texts[kind] }

// Replace takes one template from a file.
func (s *Set) Replace(kind Kind, path string) error {
	const mend = "a template may use {{.Prompt}}, {{.Entry}}, {{.Example}}, {{.K}}, {{.M}} and {{.D}}"
	if s.texts[kind] == "" {
		return usage.Errorf("there is no prompt %q: use one of %q", kind, Kinds())
	}
	data, err := textfile.Read(path)
	if err != nil {
		return err
	}
	// Line ends are no reason to buy every reply again.
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	t, err := template.New(path).Parse(text)
	if err != nil {
		return usage.Errorf("%w; %s", err, mend)
	}
	s.texts[kind], s.templates[kind] = text, t
	const marker = "\x00the task\x00"
	req, err := s.Request(kind, datasets.Problem{Prompt: marker, Entry: "f"})
	if err != nil {
		return usage.Errorf("%w; %s", err, mend)
	}
	if !strings.Contains(req.Prompt, marker) {
		return usage.Errorf("%s never shows the task: add {{.Prompt}}", path)
	}
	return nil
}

// fields is all that a template can see.
type fields struct {
	Prompt, Entry string
	K, M, D       int
}

// Example is the first input that the prompt shows, as a JSON string. Small
// models copy what a template shows them, so it had better fit the task.
func (f fields) Example() (string, error) {
	args := "(...)"
	if examples := inputgen.Examples(datasets.Problem{Prompt: f.Prompt, Entry: f.Entry}); len(examples) > 0 {
		args = examples[0].Args
	}
	text, err := json.Marshal(args)
	return string(text), err
}

// Request returns the prompt and the reply's schema for one problem.
func (s *Set) Request(kind Kind, p datasets.Problem) (llm.Request, error) {
	var text strings.Builder
	if err := s.templates[kind].Execute(&text, fields{strings.Trim(p.Prompt, "\r\n"), p.Entry, s.k, s.m, s.k * s.m}); err != nil {
		return llm.Request{}, err
	}
	req := llm.Request{Prompt: strings.TrimSpace(text.String())}
	var err error
	switch kind {
	case Sketch:
		req.Schema, err = json.Marshal(inputgen.SketchSchema(s.k, s.m))
	case Direct:
		req.Schema, err = json.Marshal(inputgen.DirectSchema(s.k * s.m))
	case Tests:
		req.Schema = json.RawMessage(testsSchema)
	}
	return req, err
}

// Inputs reads the reply to a Sketch or Direct request. With an error, the
// reply held no inputs, and the set is empty but usable.
func (s *Set) Inputs(kind Kind, p datasets.Problem, reply string) (inputgen.Set, error) {
	switch kind {
	case Sketch:
		return inputgen.ParseSketch(reply, p, s.k, s.m)
	case Direct:
		return inputgen.ParseDirect(reply, p, s.k*s.m)
	}
	return inputgen.Set{}, fmt.Errorf("a %s prompt gives no inputs", kind)
}
