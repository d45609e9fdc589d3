package datasets

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"semvote/internal/usage"
)

// loose splits an id into a name and a final number, either of which may be
// empty, so that HumanEval/7, humaneval_007 and HumanEval+ 7 come out alike.
func loose(id string) (name, number string) {
	id = strings.TrimSpace(strings.ToLower(norm.NFC.String(id)))
	name = strings.TrimRight(id, "0123456789")
	if number = id[len(name):]; number != "" {
		last := len(number) - 1
		number = strings.TrimLeft(number[:last], "0") + number[last:]
	}
	if b := benchmarkNamed(strings.TrimRightFunc(name, isSeparator)); b != nil {
		return strings.TrimSuffix(b.name, "+"), number
	}
	return strings.Join(strings.FieldsFunc(name, isSeparator), "/"), number
}

func isSeparator(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`/\_-`, c) }

func spelling(name, number string) string { return name + "\x00" + number }

func (d *Dataset) learnSpellings(id string, mbppForm bool) {
	learn := func(name, number string) {
		d.spellings[spelling(name, number)] = append(d.spellings[spelling(name, number)], id)
	}
	name, number := loose(id)
	learn(name, number)
	if name != "" && number != "" {
		learn("", number)
	} else if name == "" && mbppForm {
		learn("mbpp", number) // the original MBPP only numbers its tasks
	}
}

// Resolve returns the task that id names in any spelling, and its dataset,
// which is nil if there is no such task. An id that could name several is an error.
func Resolve(sets []*Dataset, id string) (*Dataset, string, error) {
	for _, d := range sets {
		if _, ok := d.records[id]; ok {
			return d, id, nil
		}
	}
	name, number := loose(id)
	if name == "" && number != "" {
		if err := checkBareNumber(sets, number); err != nil {
			return nil, "", err
		}
	}
	var found *Dataset
	var ids []string
	for _, d := range sets {
		if matches := d.spellings[spelling(name, number)]; len(matches) > 0 {
			found, ids = d, append(ids, matches[:min(len(matches), 2)]...)
		}
	}
	switch len(ids) {
	case 0:
		return nil, "", nil
	case 1:
		return found, ids[0], nil
	}
	return nil, "", usage.Errorf("the task id %.60q could be %q or %q; write it in full", id, ids[0], ids[1])
}

// checkBareNumber keeps one benchmark's numbers from passing for another's.
func checkBareNumber(sets []*Dataset, number string) error {
	if len(sets) > 1 {
		return usage.Errorf("the task id %.60s does not say whether it is of %s or %s; write it in full, or give one dataset", number, sets[0].Name, sets[1].Name)
	}
	for _, d := range sets {
		n, err := strconv.Atoi(number)
		if b := d.benchmark; b != nil && (err != nil || n < b.first || n > b.last) {
			return usage.Errorf("the task id %.60s is not of %s, whose numbers run from %d to %d; check the dataset", number, b.name, b.first, b.last)
		}
	}
	return nil
}

// Select returns sets with only the tasks that ids name, in any spelling, and
// without the datasets that this leaves empty. No ids select every task.
func Select(sets []*Dataset, ids []string) ([]*Dataset, error) {
	chosen := map[string]bool{}
	for _, id := range ids {
		if id = strings.TrimSpace(id); id == "" {
			continue
		}
		d, full, err := Resolve(sets, id)
		if err != nil {
			return nil, err
		}
		if d == nil {
			return nil, usage.Errorf("no task %.60q in %s", id, describe(sets))
		}
		chosen[full] = true
	}
	if len(chosen) == 0 {
		return sets, nil
	}
	var narrowed []*Dataset
	for _, d := range sets {
		part := *d
		part.Problems, part.places = nil, map[string]int{}
		for _, p := range d.Problems {
			if chosen[p.ID] {
				part.list(p)
			}
		}
		if len(part.Problems) > 0 {
			narrowed = append(narrowed, &part)
		}
	}
	return narrowed, nil
}

// describe names sets, with an example of their ids, for a message.
func describe(sets []*Dataset) string {
	var parts []string
	for _, d := range sets {
		parts = append(parts, fmt.Sprintf("%s (with ids such as %q)", d.Name, d.Problems[0].ID))
	}
	return strings.Join(parts, " or ")
}
