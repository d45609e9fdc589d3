package harness

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"semvote/internal/extract"
	"semvote/internal/memo"
	"semvote/internal/pyexec"
	"semvote/internal/usage"
	"semvote/results"
)

// An Extraction says when code is extracted from a sample's text.
type Extraction string

// The extractions. The zero value means ExtractAuto.
const (
	ExtractAuto   Extraction = "auto" // unless it is valid Python that defines the function
	ExtractNever  Extraction = "never"
	ExtractAlways Extraction = "always"
)

// Check returns an error unless e is one of the extractions.
func (e Extraction) Check() error {
	if slices.Contains([]Extraction{"", ExtractAuto, ExtractNever, ExtractAlways}, e) {
		return nil
	}
	return usage.Errorf("unknown extraction %q: use auto, never or always", string(e))
}

// parseBatch is enough texts to make a fork cheap, and few enough to share a large task among cores.
const parseBatch = 100

// prepare finds each sample's program. It fills in u's candidates, and the
// verdicts of those that cannot run.
func (x *execution) prepare(ctx context.Context, u *results.Unit) error {
	given := make([]string, len(x.Samples))
	var answers []string // all but the refusals
	for i, s := range x.Samples {
		if given[i] = s.Text; s.Completion && s.Refusal == "" {
			given[i] = x.Problem.Prompt + s.Text
		}
		if s.Refusal == "" {
			answers = append(answers, given[i])
		}
	}
	parsed := map[string]*pyexec.Program{}
	if err := x.parse(ctx, parsed, answers); err != nil {
		return err
	}
	usable := func(text string) bool { return slices.Contains(parsed[text].Defines, x.Problem.Entry) }

	readings := make([][]string, len(x.Samples))
	for i, s := range x.Samples {
		if s.Refusal == "" && x.Extract != ExtractNever && (x.Extract == ExtractAlways || !usable(given[i])) {
			readings[i] = extract.Readings(s.Text, x.Problem.Prompt, x.Problem.Entry)
		}
	}
	if err := x.parse(ctx, parsed, slices.Concat(readings...)); err != nil {
		return err
	}

	u.Candidates = make([]results.Candidate, len(x.Samples))
	u.Verdicts = make([]results.Verdict, len(x.Samples))
	x.of = make([]int, len(x.Samples))
	places := map[memo.Key]int{}
	for i, s := range x.Samples {
		c := &u.Candidates[i]
		c.Code, c.Refusal = given[i], s.Refusal
		if at := slices.IndexFunc(readings[i], usable); at >= 0 && readings[i][at] != c.Code {
			c.Code, c.Raw = readings[i][at], s.Text
		}
		p := parsed[c.Code]
		switch x.of[i] = -1; {
		case s.Refusal != "":
			u.Verdicts[i].Kind = s.Refusal
		case !p.Valid:
			u.Verdicts[i] = results.Verdict{Kind: "syntax", Got: p.Error}
		default:
			c.Valid, c.ASTHash, c.Missing = true, p.ASTHash, p.Missing
			if _, ok := places[p.Key]; !ok {
				places[p.Key] = len(x.programs)
				x.programs = append(x.programs, p)
			}
			x.of[i] = places[p.Key]
		}
	}
	return nil
}

// parse adds to parsed those texts that it lacks.
func (e *Executor) parse(ctx context.Context, parsed map[string]*pyexec.Program, texts []string) error {
	var fresh []string
	for _, text := range texts {
		if parsed[text] == nil {
			parsed[text] = new(pyexec.Program)
			fresh = append(fresh, text)
		}
	}
	g, ctx := errgroup.WithContext(ctx)
	for batch := range slices.Chunk(fresh, parseBatch) {
		g.Go(func() error {
			programs, err := e.pool.Parse(ctx, batch)
			if err != nil {
				return err
			}
			for i, p := range programs {
				*parsed[batch[i]] = *p
			}
			return nil
		})
	}
	return g.Wait()
}
