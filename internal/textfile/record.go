package textfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"semvote/internal/pyvalue"
	"semvote/internal/usage"
)

// A Record is one JSON object of a file, not yet parsed.
type Record struct {
	File string
	Line int // where it starts, from 1
	Text string
}

// Errorf returns a usage error that starts with the record's file and line.
func (r Record) Errorf(format string, args ...any) error {
	return usage.Errorf("%s:%d: %w", r.File, r.Line, fmt.Errorf(format, args...))
}

// Decode fills v as encoding/json does, passing over unknown fields.
func (r Record) Decode(v any) error {
	err := json.Unmarshal([]byte(r.Text), v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return r.Errorf("the field %q cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if err != nil {
		return r.Errorf("unreadable JSON: %w; mend or remove the line", err)
	}
	return nil
}

// maxFields bounds the memory that one record's fields can take.
const maxFields = 10_000

// Fields are the fields of a record in Python's JSON, each parsed only when it
// is asked for. Names match in any letter case, with or without spaces around.
type Fields struct {
	Record
	Names  []string // as the file spells them
	values []string
}

// Fields splits the record into its fields.
func (r Record) Fields() (Fields, error) {
	f := Fields{Record: r}
	err := pyvalue.JSONFields(r.Text, func(name, value string) {
		if len(f.Names) <= maxFields {
			f.Names, f.values = append(f.Names, strings.TrimSpace(name)), append(f.values, value)
		}
	})
	if err != nil {
		return f, r.Errorf("unreadable JSON: %w of the record; mend or remove the line", err)
	}
	if len(f.Names) > maxFields {
		return f, r.Errorf("the record has more than %d fields, which is the limit", maxFields)
	}
	return f, nil
}

// Has reports whether the field is there, even as null.
func (f Fields) Has(name string) bool {
	return slices.ContainsFunc(f.Names, func(n string) bool { return strings.EqualFold(n, name) })
}

// Raw returns a field's JSON text, which is "null" if the field is absent.
func (f Fields) Raw(name string) (string, error) {
	raw := "null"
	for i, n := range f.Names {
		if !strings.EqualFold(n, name) || f.values[i] == "null" {
			continue
		}
		if raw != "null" && raw != f.values[i] {
			return "", f.Errorf("the field %q is given twice, with different values; keep one", name)
		}
		raw = f.values[i]
	}
	return raw, nil
}

// Value returns a field's value, which is None if the field is absent.
func (f Fields) Value(name string) (pyvalue.Value, error) {
	raw, err := f.Raw(name)
	if err != nil {
		return pyvalue.Value{}, err
	}
	v, err := pyvalue.ParseJSON(raw)
	if err != nil {
		return v, f.Errorf("unreadable JSON: %w of the field %q; mend or remove the line", err, name)
	}
	return v, nil
}

// String returns a field that holds text, or "" if it is absent or null.
func (f Fields) String(name string) (string, error) {
	v, err := f.Value(name)
	if err != nil {
		return "", err
	}
	return f.text(name, v, "a string")
}

// Strings returns a field that holds a list of texts, or a single one. A null
// in the list is ""; a field that is absent or null has none.
func (f Fields) Strings(name string) ([]string, error) {
	v, err := f.Value(name)
	if err != nil || v.Kind == pyvalue.None {
		return nil, err
	}
	if v.Kind != pyvalue.List {
		v = pyvalue.NewList(v)
	}
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		if texts[i], err = f.text(name, item, "a string or a list of strings"); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func (f Fields) text(name string, v pyvalue.Value, want string) (string, error) {
	if v.Kind != pyvalue.Str && v.Kind != pyvalue.None {
		return "", f.Errorf("the field %q must be %s, but holds %s", name, want, pyvalue.Preview(pyvalue.Marshal(v), 40))
	}
	return wellFormed(v.Str), nil
}

// wellFormed replaces the lone surrogates that JSON can spell and UTF-8 cannot.
func wellFormed(s string) string {
	if utf8.ValidString(s) { // far quicker than what follows
		return s
	}
	return strings.ToValidUTF8(s, "\ufffd")
}

// TaskID returns the field task_id, a string or a whole number, as text.
func (f Fields) TaskID() (string, error) {
	v, err := f.Value("task_id")
	switch id := strings.TrimSpace(v.Str); {
	case err != nil:
		return "", err
	case id != "":
		return wellFormed(id), nil
	case v.Kind == pyvalue.Int:
		return pyvalue.Repr(v), nil
	case v.Kind == pyvalue.Float && v.Float == float64(int32(v.Float)): // as pandas writes a column with gaps
		return fmt.Sprint(int32(v.Float)), nil
	case !f.Has("task_id"):
		return "", f.Errorf(`the record has no "task_id", only the fields %s; add it, or rename the field that names the task`, f.List())
	}
	return "", f.Errorf(`"task_id" must name a task, as in "HumanEval/17" or 17, but holds %s`, pyvalue.Preview(pyvalue.Marshal(v), 40))
}

// List returns the fields' names for a message.
func (f Fields) List() string {
	return fmt.Sprintf("%.40q", f.Names[:min(len(f.Names), 20)])
}
