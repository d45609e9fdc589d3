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
	id, err := resolve(r, typed)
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
	if len(tasks) == 0 {
		return nil, usage.Errorf("%s is in none of the configurations named: leave out --configs to see those that have it", id)
	}
	for _, s := range opt.Samples {
		if s < 0 || s >= most {
			return nil, usage.Errorf("%s has no sample %d: it has %d, counted from 0", id, s, most)
		}
	}
	return tasks, nil
}

func resolve(r *results.Run, typed string) (string, error) {
	var ids []string
	for t, err := range results.Tasks.Rows(r) {
		if err != nil {
			return "", err
		}
		ids = append(ids, t.TaskID)
	}
	return datasets.NewIndex(ids).Find(typed)
}
