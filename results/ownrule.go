package results

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// A PickFile holds the picks of a user's own rule: JSONL of config, task_id,
// strategy and sample, which is null to abstain.
type PickFile struct{ Name, Path string }

// ParsePickFile reads NAME=FILE, or FILE alone, which is named after the file.
func ParsePickFile(arg string) (PickFile, error) {
	name, path, named := strings.Cut(arg, "=")
	if _, err := os.Stat(arg); !named || err == nil { // a path may have an equals sign of its own
		name, path = datasets.Stem(arg), arg
	}
	if name = strings.TrimSpace(name); name == "" || path == "" {
		return PickFile{}, usage.Errorf("--picks %q: write NAME=FILE", arg)
	}
	return PickFile{name, path}, nil
}

// An ownRule is a PickFile, checked against a run.
type ownRule struct {
	name    string
	choices map[ownSeries]map[string]aggregators.Choice // then by task
	notes   []string
}

type ownSeries struct{ config, strategy string }

func (r *Run) readPicks(file PickFile, configs []string) (*ownRule, error) {
	samples := map[string]map[string]int{} // by configuration, then task
	var ids []string
	for t, err := range Tasks.Rows(r) {
		if err != nil {
			return nil, err
		}
		if samples[t.Config] == nil {
			samples[t.Config] = map[string]int{}
		}
		samples[t.Config][t.TaskID], ids = t.Samples, append(ids, t.TaskID)
	}
	index := datasets.NewIndex(ids)

	rule := &ownRule{name: file.Name, choices: map[ownSeries]map[string]aggregators.Choice{}}
	for record, err := range textfile.Records(file.Path) {
		if err != nil {
			return nil, err
		}
		f, err := record.Fields()
		if err != nil {
			return nil, err
		}
		var key ownSeries
		if key.config, err = nameField(f, "config", configs); err != nil {
			return nil, err
		}
		if key.strategy, err = nameField(f, "strategy", r.Manifest.Strategies); err != nil {
			return nil, err
		}
		task, err := f.TaskID()
		if err != nil {
			return nil, err
		}
		if task, err = index.Find(task); err != nil {
			return nil, f.Errorf("%v", err)
		}
		n, ok := samples[key.config][task]
		if !ok {
			return nil, f.Errorf("%s has no task %q: check the config of this line", key.config, task)
		}
		if _, twice := rule.choices[key][task]; twice {
			return nil, f.Errorf("a second pick for %s: give one line for each configuration, task and strategy", task)
		}
		if rule.choices[key] == nil {
			rule.choices[key] = map[string]aggregators.Choice{}
		}
		if rule.choices[key][task], err = choiceField(f, n); err != nil {
			return nil, err
		}
	}
	if len(rule.choices) == 0 {
		return nil, usage.Errorf("%s has no picks: write a line of config, task_id, strategy and sample for each task", textfile.Name(file.Path))
	}

	missing := 0
	for key, choices := range rule.choices {
		missing += len(samples[key.config]) - len(choices)
	}
	if missing > 0 {
		rule.notes = append(rule.notes, fmt.Sprintf("Tasks that %s has no line for count as abstentions: %d.", rule.name, missing))
	}
	return rule, nil
}

// nameField returns a field that holds one of the known names. It may be left
// out where there is no choice.
func nameField(f textfile.Fields, field string, known []string) (string, error) {
	name, err := f.String(field)
	switch {
	case err != nil:
		return "", err
	case name == "" && len(known) <= 1:
		return strings.Join(known, ""), nil
	case name == "":
		return "", f.Errorf("no %s: add it, as this run has %s", field, list(known))
	}
	chosen, err := choose(field, []string{name}, known)
	if err != nil {
		return "", f.Errorf("%v", err)
	}
	return chosen[0], nil
}

func choiceField(f textfile.Fields, samples int) (aggregators.Choice, error) {
	c := aggregators.Choice{Pick: int(Abstained)}
	if !f.Has("sample") {
		return c, f.Errorf("no sample among the fields %s: give its number, or null to abstain", f.List())
	}
	text, err := f.Raw("sample")
	if err != nil || text == "null" || text == "NaN" {
		return c, err
	}
	// Once a column has a null, pandas turns it into NaN, and 3 into 3.0.
	n, err := strconv.ParseFloat(strings.Trim(text, `"`), 64)
	if err != nil || n != float64(int(n)) || n < 0 || int(n) >= samples {
		return c, f.Errorf("sample is %.40s: give a number from 0 to %d, or null to abstain", text, samples-1)
	}
	return aggregators.Choice{Pick: int(n), Tied: []int{int(n)}}, nil
}

func (o *ownRule) covers(config, strategy string) bool {
	return o.choices[ownSeries{config, strategy}] != nil
}

// grade returns the rule's picks for u, under those of the strategies that it covers.
func (o *ownRule) grade(u *Unit, strategies []string) []Pick {
	var picks []Pick
	for _, p := range u.probesOrNone() {
		if !o.covers(u.Config, p.Strategy) || !slices.Contains(strategies, p.Strategy) {
			continue
		}
		c, ok := o.choices[ownSeries{u.Config, p.Strategy}][u.TaskID]
		if !ok {
			c.Pick = int(Abstained)
		}
		picks = append(picks, u.grade(u.Evidence(&p), p.Strategy, o.name, c))
	}
	return picks
}

// probesOrNone gives a unit that was only graded one probe with no name and no
// inputs, since a user's rule may go by the code alone.
func (u *Unit) probesOrNone() []Probe {
	if len(u.Probes) == 0 {
		return []Probe{{}}
	}
	return u.Probes
}
