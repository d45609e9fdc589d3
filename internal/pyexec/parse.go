package pyexec

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"semvote/internal/pyvalue"
)

// parseLimit is far more than any real source needs.
const parseLimit = 20 * time.Second

// A Program is a source text, compiled.
type Program struct {
	Valid bool
	Error string // why it is not Valid

	// Key is equal only for programs that provably behave alike: they differ at
	// most in comments, layout, docstrings, local names and a main guard, and
	// have no way to look at those.
	Key [sha256.Size]byte

	// ASTHash is equal for equal syntax trees, once docstrings and annotations
	// are gone and local names are numbered by first use.
	ASTHash string

	// Stateless means that each call's result provably depends on its arguments
	// alone, so calls may be made in any order, or not repeated.
	Stateless bool

	Imports []string
	Missing []string // imported modules that the interpreter lacks
	Defines []string // names bound at the top level

	code []byte // the marshalled code object
}

// Parse compiles texts in one child. A text that does not compile, or that
// crashes the compiler, gives a Program that is not Valid.
func (p *Pool) Parse(ctx context.Context, texts []string) ([]*Program, error) {
	programs := make([]*Program, len(texts))
	var fault error
	err := p.run(ctx, &batch{
		size:      len(texts),
		trusted:   true,
		loadLimit: parseLimit,
		limit:     func(int) time.Duration { return parseLimit },
		request: func(first int) pyvalue.Value {
			var items []pyvalue.Value
			for _, text := range texts[first:] {
				items = append(items, pyvalue.Value{Kind: pyvalue.Bytes, Str: text})
			}
			return pyvalue.NewTuple(pyvalue.NewStr("parse"), pyvalue.NewTuple(pyvalue.NewList(items...)))
		},
		each: func(i int, r Result) bool {
			if r.Status == Returned {
				programs[i], fault = readProgram(r.Value)
			} else {
				programs[i] = &Program{Error: r.String()}
			}
			return fault == nil
		},
	})
	if err != nil {
		return nil, err
	}
	return programs, fault
}

func readProgram(data []byte) (*Program, error) {
	v, err := pyvalue.Unmarshal(data)
	if err != nil || len(v.Items) != 7 {
		return nil, fmt.Errorf("the Python worker described a program in %d bytes that make no sense", len(data))
	}
	shape := sha256.Sum256([]byte(v.Items[2].Str))
	return &Program{
		Valid:     true,
		code:      []byte(v.Items[0].Str),
		Key:       sha256.Sum256([]byte(v.Items[1].Str)),
		ASTHash:   fmt.Sprintf("%x", shape[:8]),
		Stateless: v.Items[3].Int != 0,
		Imports:   goStrings(v.Items[4]),
		Missing:   goStrings(v.Items[5]),
		Defines:   goStrings(v.Items[6]),
	}, nil
}

func goStrings(list pyvalue.Value) []string {
	var out []string
	for _, item := range list.Items {
		out = append(out, item.Str)
	}
	return out
}

func pyStrings(items []string) pyvalue.Value {
	list := pyvalue.NewList()
	for _, s := range items {
		list.Items = append(list.Items, pyvalue.NewStr(s))
	}
	return list
}

func pyBytes(b []byte) pyvalue.Value {
	return pyvalue.Value{Kind: pyvalue.Bytes, Str: string(b)}
}
