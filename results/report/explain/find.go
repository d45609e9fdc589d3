package explain

import (
	"slices"

	"semvote/datasets"
	"semvote/internal/usage"
	"semvote/results"
)

// Find explains a task, in any spelling of its id, in each of the named
// configurations that has it. No names mean all.
func Find(r *results.Run, typed string, configs []string, opt Options) ([]*Task, error) {
	configs, strategies, err := r.Names(configs, opt.Strategies)
	if err != nil {
		return nil, err
	}
	opt.Strategies = strategies
	id, err := resolve(r, typed, configs)
	if err != nil {
		return nil, err
	}
	wanted := func(config, task string) bool { return task == id && slices.Contains(configs, config) }
	picks := map[string][]results.Pick{}
	for p, err := range results.Picks.Rows(r) {
		if err != nil {
			return nil, err
		}
		if wanted(p.Config, p.TaskID) {
			picks[p.Config] = append(picks[p.Config], *p)
		}
	}
	var tasks []*Task
	var most int
	for u, err := range r.Units(wanted) {
		if err != nil {
			return nil, err
		}
		tasks, most = append(tasks, New(u, picks[u.Config], opt)), max(most, len(u.Candidates))
	}
	for _, s := range opt.Samples {
		if s < 0 || s >= most {
			return nil, usage.Errorf("%s has no sample %d: it has %d, counted from 0", id, s, most)
		}
	}
	return tasks, nil
}

func resolve(r *results.Run, typed string, configs []string) (string, error) {
	var matches []string
	var example string
	for t, err := range results.Tasks.Rows(r) {
		switch {
		case err != nil:
			return "", err
		case !slices.Contains(configs, t.Config):
		case t.TaskID == typed:
			return typed, nil
		case !datasets.Spells(typed, t.TaskID):
			example = t.TaskID
		case !slices.Contains(matches, t.TaskID):
			matches = append(matches, t.TaskID)
		}
	}
	switch len(matches) {
	case 0:
		return "", usage.Errorf("there is no task %q in %s, or none in the configurations named; a task's id looks like %q", typed, r.Dir, example)
	case 1:
		return matches[0], nil
	}
	return "", usage.Errorf("the task %q could be %q or %q; write its id in full", typed, matches[0], matches[1])
}
