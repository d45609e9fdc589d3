package report

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"semvote/results"
	"semvote/results/report/explain"
	"semvote/results/report/page"
)

// pageData packs every configuration's tasks for the page, each into an equal
// part of room bytes. It also returns how many tasks it had to leave out.
func (s *study) pageData(r *results.Run, room int) ([]page.Config, int, error) {
	packed, left := make([]page.Config, len(s.configs)), make([]int, len(s.configs))
	named := map[string]*config{}
	for _, c := range s.configs {
		named[c.name] = c
	}
	// Each worker reads the units of its own configurations, one after another.
	workers := min(runtime.GOMAXPROCS(0), len(s.configs), 8)
	var g errgroup.Group
	for w := range workers {
		g.Go(func() error {
			var tasks []*explain.Task
			for u, err := range r.Units(func(config, _ string) bool { return named[config].position%workers == w }) {
				if err != nil {
					return err
				}
				c := named[u.Config]
				if tasks = append(tasks, explain.New(u, c.picksOn(u.TaskID), explain.Options{})); len(tasks) < len(c.tasks) {
					continue
				}
				if packed[c.position], left[c.position], err = c.pack(tasks, room/len(s.configs)); err != nil {
					return err
				}
				tasks = nil
			}
			return nil
		})
	}
	err := g.Wait()
	var total int
	for _, n := range left {
		total += n
	}
	return packed, total, err
}

// picksOn rebuilds as much of a task's picks as an explanation shows.
func (c *config) picksOn(id string) []results.Pick {
	fate := func(l byte) results.Fate {
		if i := slices.IndexFunc(failures, func(f results.Fate) bool { return letter(f) == l }); i >= 0 {
			return failures[i]
		}
		return results.Solved
	}
	picks := make([]results.Pick, 0, len(c.order))
	for _, key := range c.order {
		if m, ok := c.mark(key, c.index[id]); ok {
			picks = append(picks, results.Pick{
				Strategy: key.strategy, Aggregator: key.rule, Sample: results.SampleIndex(m.sample),
				Confidence: float64(max(0, m.confidence)) / 100, BaseFate: fate(m.base), PlusFate: fate(m.plus),
			})
		}
	}
	return picks
}

// pack keeps first the tasks where picking matters, and last those whose samples are all right.
func (c *config) pack(tasks []*explain.Task, room int) (packed page.Config, left int, err error) {
	dullness := func(t *explain.Task) float64 { return one(t.PlusPasses == 0) + 2*one(t.PlusPasses == t.Samples) }
	slices.SortStableFunc(tasks, func(a, b *explain.Task) int { return cmp.Compare(dullness(a), dullness(b)) })
	packed.Name = c.name
	if packed.Index, _, err = page.Pack([]page.Index{c.pageIndex()}, math.MaxInt); err != nil {
		return packed, 0, err
	}
	var taken int
	packed.Details, taken, err = page.Pack(tasks, room-len(packed.Index))
	return packed, len(tasks) - taken, err
}

func (c *config) pageIndex() page.Index {
	index := page.Index{Clusters: map[string][]int{}, Series: map[string]map[string]page.Series{}}
	for _, t := range c.tasks {
		index.Tasks, index.Samples = append(index.Tasks, t.TaskID), append(index.Samples, t.Samples)
		index.Base, index.Plus = append(index.Base, t.BasePasses), append(index.Plus, t.PlusPasses)
	}
	for strategy, probes := range c.probes {
		index.Series[strategy] = map[string]page.Series{}
		for _, p := range probes {
			index.Clusters[strategy] = append(index.Clusters[strategy], p.clusters)
		}
	}
	for key, marks := range c.marks {
		base, plus, confidence := make([]byte, len(marks)), make([]byte, len(marks)), make([]int8, len(marks))
		for i, m := range marks {
			base[i], plus[i], confidence[i] = m.base, m.plus, m.confidence
		}
		if c.accuracy[key] == nil { // a point of a sweep
			confidence = nil
		}
		index.Series[key.strategy][key.rule] = page.Series{Base: string(base), Plus: string(plus), Confidence: confidence}
	}
	return index
}
