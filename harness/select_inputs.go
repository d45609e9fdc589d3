package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/harness/prompts"
	"semvote/inputgen"
	"semvote/internal/llm"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
)

// What Select asks of a model: as many classes, and inputs of each, as the study has.
const selectSketches, selectInstances = 10, 5

// checkInputs checks where q's inputs are to come from, and fills in the default.
func (q *Query) checkInputs() error {
	for i, args := range q.Inputs {
		if v, err := pyvalue.ParseLiteral(args); err != nil || v.Kind != pyvalue.Tuple {
			return usage.Errorf(`input %d, %.60q, is no tuple of Python literals: write it as "([1, 2], 'a')" or "(7,)"`, i+1, args)
		}
	}
	if len(q.Strategies) == 0 && q.Model != "" {
		q.Strategies = []string{inputgen.Sketch}
	} else if len(q.Strategies)+len(q.Inputs) == 0 {
		q.Strategies = []string{inputgen.Fuzz}
	}
	asks := false
	for _, name := range q.Strategies {
		switch name {
		case inputgen.Fuzz, inputgen.FromPrompts:
		case inputgen.Sketch, inputgen.Direct:
			if asks = true; q.Model == "" {
				return usage.Errorf("%s inputs are written by a model: name one with --model, or use fuzz", name)
			}
		default:
			return usage.Errorf("unknown input strategy %q: give fuzz, examples, sketch or direct", name)
		}
	}
	if !asks && q.Model+q.BaseURL != "" {
		return usage.Errorf("no model would be asked: give --model, and --inputs sketch or direct or none at all")
	}
	return nil
}

// trials returns what the programs are checked against, and what they are compared on.
func (q *Query) trials(ctx context.Context, sources []string) ([]claim, []aggregators.Input, error) {
	if q.Prompt != "" {
		sources = []string{q.Prompt}
	}
	tests := testClaims(q.Tests, q.Entry)
	claims, args := sharedExamples(sources, q.Entry)
	claims, args = append(claims, tests...), slices.Concat(q.Inputs, args)
	for _, c := range tests {
		args = append(args, c.Args)
	}
	for _, name := range q.Strategies {
		var set inputgen.Set
		var err error
		switch name {
		case inputgen.Fuzz:
			set, err = q.fuzz(sources)
		case inputgen.Sketch, inputgen.Direct:
			set, err = q.ask(ctx, prompts.Kind(name), sources[0])
		}
		if err != nil {
			return nil, nil, err
		}
		for _, in := range set.Inputs {
			args = append(args, in.Args)
		}
	}

	var inputs []aggregators.Input
	seen := map[string]bool{"": true}
	for _, a := range args {
		if !seen[a] {
			seen[a], inputs = true, append(inputs, aggregators.Input{Args: a})
		}
	}
	return claims, inputs, nil
}

// sharedExamples returns the arguments of all examples, and the claims that come
// from the task. A program's own claim would only vouch for its own mistakes, so
// a claim needs a second program, and most of those that claim anything.
func sharedExamples(sources []string, entry string) (claims []claim, args []string) {
	backers, claimants := map[claim]int{}, 0
	for _, source := range sources {
		examples := inputgen.Examples(datasets.Problem{Prompt: source, Entry: entry})
		for _, e := range examples {
			args = append(args, e.Args)
		}
		own := exampleClaims(examples, entry)
		claimants += min(len(own), 1)
		for _, c := range own {
			if backers[c]++; backers[c] == 1 {
				claims = append(claims, c)
			}
		}
	}
	return slices.DeleteFunc(claims, func(c claim) bool {
		return backers[c] < min(2, len(sources)) || 2*backers[c] <= claimants
	}), args
}

// fuzz returns the random inputs that most sources' hints and examples lead to,
// so that one odd signature cannot decide what all are called with.
func (q *Query) fuzz(sources []string) (best inputgen.Set, err error) {
	strategy, err := inputgen.Open(inputgen.Fuzz, q.Seed)
	if err != nil {
		return best, err
	}
	// Assertions show types as well as a docstring's examples do.
	shown := "\n" + strings.Join(q.Tests, "\n")
	votes, most := map[string]int{}, 0
	for _, source := range sources {
		set, err := strategy.Inputs(datasets.Problem{Prompt: source + shown, Entry: q.Entry})
		if err != nil {
			return best, err
		}
		key := fmt.Sprint(set.Inputs)
		if votes[key]++; len(set.Inputs) > 0 && votes[key] > most {
			best, most = set, votes[key]
		}
	}
	return best, nil
}

// ask has the model write inputs for the function in source.
func (q *Query) ask(ctx context.Context, kind prompts.Kind, source string) (set inputgen.Set, err error) {
	model, err := llm.Open(ctx, llm.FromFlags(q.Model, q.BaseURL))
	if err != nil {
		return set, err
	}
	wording, problem := prompts.New(selectSketches, selectInstances), datasets.Problem{Prompt: source, Entry: q.Entry}
	req, err := wording.Request(kind, problem)
	if err != nil {
		return set, err
	}
	reply, err := model.Generate(ctx, req)
	if err != nil {
		return set, err
	}
	if set, err = wording.Inputs(kind, problem, reply.Text); err != nil || len(set.Inputs) == 0 {
		return set, fmt.Errorf("%s wrote no usable input (its reply: %.80q): try again, or use --inputs fuzz", q.Model, reply.Refusal+reply.Text)
	}
	return set, nil
}
