// Package inputgen gives the inputs on which a task's candidates are compared.
// It sees only a task's public part. docs/inputs.md describes the strategies.
package inputgen

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// The names of the built-in strategies.
const (
	Sketch      = "sketch"
	Direct      = "direct"
	Fuzz        = "fuzz"
	FromPrompts = "examples"
)

// promptVersion counts the changes to what fuzz and examples make of a prompt.
const promptVersion = 1

// A Strategy gives inputs without a model. It is safe for concurrent use.
type Strategy struct {
	Name string // a built-in name, or a file's stem
	Hash string // differs whenever the inputs of the same problem may

	inputs func(datasets.Problem) ([]aggregators.Input, error)
}

// Inputs returns the inputs for p: none, if a pack or file does not cover it.
func (s Strategy) Inputs(p datasets.Problem) (Set, error) {
	inputs, err := s.inputs(p)
	return Set{Strategy: s.Name, Inputs: inputs}, err
}

// Open returns the strategy with a built-in name, or else reads the file of that
// name. Only fuzz uses the seed. Given the datasets of the run, a file may spell
// their task ids loosely, and is refused if it fits none of them.
func Open(name string, seed uint64, sets ...*datasets.Dataset) (Strategy, error) {
	switch known := strings.ToLower(strings.TrimSpace(name)); known {
	case Sketch, Direct:
		return openPack(known)
	case Fuzz:
		return Strategy{Fuzz, fmt.Sprintf("v%d-%d", promptVersion, seed), func(p datasets.Problem) ([]aggregators.Input, error) {
			return fuzzInputs(p, seed), nil
		}}, nil
	case FromPrompts:
		return Strategy{FromPrompts, fmt.Sprintf("v%d", promptVersion), exampleInputs}, nil
	}
	if _, err := os.Stat(name); err != nil && name != textfile.Stdin && filepath.Ext(name) == "" {
		return Strategy{}, usage.Errorf("unknown input strategy %q: give sketch, direct, fuzz, examples, or the path of a JSONL file of inputs", name)
	}
	return openFile(name, sets)
}
