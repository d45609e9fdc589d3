package aggregators

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// outcome reads one letter: E and F are exceptions, T a timeout, and any other a value.
func outcome(letter rune) Outcome {
	status := map[rune]Status{'E': Raised, 'F': Raised, 'T': TimedOut}[letter]
	return Outcome{Status: status, Digest: uint64(letter)}
}

// evidence makes a candidate of each row, with a letter for each input. The
// row "!" does not compile. Text after a space is the program; otherwise all
// programs differ and are equally long.
func evidence(rows ...string) *Evidence {
	e := &Evidence{Candidates: make([]Candidate, len(rows)), Outcomes: make([][]Outcome, len(rows))}
	for s, row := range rows {
		if row == "!" {
			continue
		}
		letters, code, ok := strings.Cut(row, " ")
		if !ok {
			code = fmt.Sprintf("p%03d", s)
		}
		e.Candidates[s] = Candidate{Code: code, Valid: true, ASTHash: strings.ToLower(code)}
		e.Inputs = make([]Input, len(letters))
		for _, letter := range letters {
			e.Outcomes[s] = append(e.Outcomes[s], outcome(letter))
		}
	}
	return e
}

// check is an assertion that expects want, with a letter for each sample.
func check(want rune, count int, letters string) Check {
	c := Check{Count: count}
	for _, letter := range letters {
		c.Passed = append(c.Passed, letter == want)
		c.Outcomes = append(c.Outcomes, outcome(letter))
	}
	return c
}

func (e *Evidence) withTests(tests ...Check) *Evidence {
	e.Tests = tests
	return e
}

func (e *Evidence) withExamples(examples ...Check) *Evidence {
	e.Examples = examples
	return e
}

// randomEvidence draws from few behaviours, so that clusters and ties are common.
func randomEvidence(r *rand.Rand, samples, inputs, tests int) *Evidence {
	const examples = 2
	kinds := make([]string, 1+r.IntN(1+samples/2))
	for k := range kinds {
		for range inputs + tests + examples {
			kinds[k] += string("aaaabbcEFT"[r.IntN(10)])
		}
	}
	rows, columns := make([]string, samples), make([]string, tests+examples)
	for s := range rows {
		k := r.IntN(len(kinds))
		kind := kinds[k]
		rows[s] = fmt.Sprintf("%s %d%s", kind[:inputs], k, strings.Repeat("x", r.IntN(3)))
		if r.IntN(10) == 0 {
			rows[s], kind = "!", strings.Repeat("E", len(kind))
		}
		for i := range columns {
			columns[i] += string(kind[inputs+i])
		}
	}
	e := evidence(rows...)
	for i, column := range columns {
		if i < examples {
			e.Examples = append(e.Examples, check('a', 1, column))
		} else {
			e.Tests = append(e.Tests, check('a', 1+r.IntN(3), column))
		}
	}
	return e
}
