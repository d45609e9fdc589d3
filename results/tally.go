package results

import "semvote/results/stats"

// A score is a sum over picks.
type score struct {
	picks, abstained           int
	base, plus                 float64
	expectedBase, expectedPlus float64
}

func (s *score) add(o score) {
	s.picks += o.picks
	s.abstained += o.abstained
	s.base += o.base
	s.plus += o.plus
	s.expectedBase += o.expectedBase
	s.expectedPlus += o.expectedPlus
}

func (s *score) share(sum float64) float64 { return sum / float64(max(1, s.picks)) }

func (p *Pick) score() score {
	return score{
		picks: 1, abstained: int(one(p.Sample == Abstained)),
		base: one(p.Base), plus: one(p.Plus), expectedBase: p.ExpectedBase, expectedPlus: p.ExpectedPlus,
	}
}

// A Tally holds one rule's scores by task. Given picks from several
// configurations it pools them: every pick counts once, and a task's picks are
// resampled together. The zero value is empty.
type Tally struct {
	config, strategy, aggregator string

	index map[string]int // into tasks
	tasks []score
	total score
}

// Add counts a pick.
func (t *Tally) Add(p *Pick) { t.add(p.Config, p.Strategy, p.Aggregator, p.TaskID, p.score()) }

// AddReference counts a task's score in the reference row Random or Oracle.
func (t *Tally) AddReference(task *TaskRow, strategy, reference string) {
	base, plus := one(task.BasePasses > 0), one(task.PlusPasses > 0)
	if n := float64(max(1, task.Samples)); reference == Random {
		base, plus = float64(task.BasePasses)/n, float64(task.PlusPasses)/n
	}
	t.add(task.Config, strategy, reference, task.TaskID, score{picks: 1, base: base, plus: plus, expectedBase: base, expectedPlus: plus})
}

func (t *Tally) add(config, strategy, aggregator, task string, s score) {
	if t.index == nil {
		t.config, t.strategy, t.aggregator, t.index = config, strategy, aggregator, map[string]int{}
	} else if config != t.config {
		t.config = Pooled
	}
	i, ok := t.index[task]
	if !ok {
		i = len(t.tasks)
		t.index[task], t.tasks = i, append(t.tasks, score{})
	}
	t.tasks[i].add(s)
	t.total.add(s)
}

// Accuracy returns the mean scores and their intervals.
func (t *Tally) Accuracy(b *stats.Bootstrap) Accuracy {
	mean := func(tier Tier) stats.Estimate {
		scores := make([]stats.Score, len(t.tasks))
		for i, s := range t.tasks {
			scores[i] = stats.Score{Sum: of(tier, s.base, s.plus), Count: float64(s.picks)}
		}
		return b.Mean(scores)
	}
	base, plus := mean(Base), mean(Plus)
	return Accuracy{
		Config: t.config, Strategy: t.strategy, Aggregator: t.aggregator, Tasks: t.total.picks,
		Base: base.Mean, BaseLow: base.Low, BaseHigh: base.High,
		Plus: plus.Mean, PlusLow: plus.Low, PlusHigh: plus.High,
		ExpectedBase: t.total.share(t.total.expectedBase), ExpectedPlus: t.total.share(t.total.expectedPlus),
		Abstained: t.total.abstained,
	}
}

// Versus compares t with other on the tasks that both have. Its PHolm is that
// of a family of one, until Correct has seen it.
func (t *Tally) Versus(other *Tally, tier Tier, b *stats.Bootstrap) Significance {
	diffs := make([]stats.Score, 0, len(t.tasks))
	for task, i := range t.index {
		if j, ok := other.index[task]; ok {
			x, y := &t.tasks[i], &other.tasks[j]
			n := float64(min(x.picks, y.picks))
			diff := of(tier, x.base, x.plus)*(n/float64(x.picks)) - of(tier, y.base, y.plus)*(n/float64(y.picks))
			diffs = append(diffs, stats.Score{Sum: diff, Count: n})
		}
	}
	c := b.Compare(diffs)
	s := Significance{
		Config: t.config, Strategy: t.strategy, Tier: tier, A: t.aggregator, B: other.aggregator,
		Tasks: len(diffs), Dropped: len(t.tasks) + len(other.tasks) - 2*len(diffs),
		Diff: c.Mean, Low: c.Low, High: c.High, P: c.P, PTest: c.Test, PHolm: c.Test, Wins: c.Wins, Losses: c.Losses,
	}
	if c.Exact && t.aggregator != Random && other.aggregator != Random {
		s.PExact = &c.Test
	}
	if other.config != t.config {
		s.ConfigB = other.config
	}
	if other.strategy != t.strategy {
		s.StrategyB = other.strategy
	}
	return s
}

// Correct sets PHolm within each family of rows. On each tier, a family is the
// pairs of rules under one configuration and strategy; or the pairs of strategies
// in one configuration; or the pairs of configurations under one strategy.
func Correct(rows []Significance) {
	type family struct {
		config, strategy string
		tier             Tier
		strategies       bool
	}
	members := map[family][]int{}
	for i, s := range rows {
		f := family{s.Config, s.Strategy, s.Tier, s.StrategyB != ""}
		if s.ConfigB != "" {
			f.config = ""
		}
		if f.strategies {
			f.strategy = ""
		}
		members[f] = append(members[f], i)
	}
	for _, indexes := range members {
		ps := make([]float64, len(indexes))
		for j, i := range indexes {
			ps[j] = rows[i].PTest
		}
		for j, p := range stats.Holm(ps) {
			rows[indexes[j]].PHolm = p
		}
	}
}
