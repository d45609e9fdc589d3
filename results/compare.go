package results

import (
	"cmp"
	"slices"

	"semvote/internal/usage"
	"semvote/results/stats"
)

// A Standing is how the rules do with D inputs and N samples, where 0 means all.
type Standing struct {
	D                  int            `json:"d,omitempty"`
	N                  int            `json:"n,omitempty"`
	Accuracy           []Accuracy     `json:"accuracy"`
	Significance       []Significance `json:"significance"`
	PooledAccuracy     []Accuracy     `json:"pooled_accuracy,omitempty"`
	PooledSignificance []Significance `json:"pooled_significance,omitempty"`
}

// A Comparison answers a Query about accuracy.
type Comparison struct {
	Standing            // at full size
	Sizes    []Standing `json:"sizes,omitempty"`
	Notes    []string   `json:"notes,omitempty"`

	selection *selection
}

// Compare scores the selected rules and tests their differences. Holm's
// correction covers the selected comparisons alone. Configurations that the
// query names are also compared with each other.
func (r *Run) Compare(q Query) (*Comparison, error) {
	s, err := r.selection(q)
	if err != nil {
		return nil, err
	}
	c := &Comparison{selection: s}
	full := *s
	full.D, full.N = nil, nil
	if len(s.named.Configs)+len(s.own) == 0 && s.MinConfidence == 0 && !s.gradeOnly() && !slices.ContainsFunc(s.named.Aggregators, isReference) {
		c.Standing, err = r.storedStanding(s)
	} else {
		var standings []Standing
		if standings, err = r.standings(&full); err == nil {
			c.Standing = standings[0]
		}
	}
	if err == nil && len(s.D)+len(s.N) > 0 {
		shown := *s
		if !s.Complete && len(s.named.Strategies) == 0 {
			shown.Strategies = s.Strategies[:1]
		}
		c.Sizes, err = r.standings(&shown)
	}
	c.Notes = r.notes(s)
	return c, err
}

func (r *Run) notes(s *selection) []string {
	var notes []string
	if r.Manifest.Partial {
		notes = append(notes, "This run is partial: repeat its command to finish it.")
	}
	for _, rule := range s.own {
		notes = append(notes, rule.notes...)
	}
	return notes
}

// storedStanding narrows the stored tables, which is all that most queries need.
func (r *Run) storedStanding(s *selection) (Standing, error) {
	rule := func(a *Accuracy) bool { return s.has(a.Strategy, a.Aggregator) }
	pair := func(p *Significance) bool {
		return s.has(p.Strategy, p.A) && s.has(cmp.Or(p.StrategyB, p.Strategy), p.B)
	}
	st := Standing{Significance: []Significance{}}
	var errs [4]error
	st.Accuracy, errs[0] = Accuracies.where(r, rule)
	st.PooledAccuracy, errs[1] = PooledAccuracies.where(r, rule)
	st.PooledSignificance, errs[2] = PooledSignificances.where(r, pair)
	if s.Complete || len(s.Configs) == 1 {
		st.Significance, errs[3] = Significances.where(r, pair)
	}
	Correct(st.Significance)
	Correct(st.PooledSignificance)
	return st, cmp.Or(errs[:]...)
}

// standings computes a Standing for each of the selection's sizes.
func (r *Run) standings(s *selection) ([]Standing, error) {
	sizes := s.sizes()
	standings := make([]Standing, len(sizes))
	for i, size := range sizes {
		standings[i] = Standing{D: size.d, N: size.n, Accuracy: []Accuracy{}, Significance: []Significance{}}
	}
	pooled := make([]scoreboard, len(sizes))
	rivals := make([][]*scoreboard, len(sizes))
	b := stats.NewBootstrap(r.Manifest.Seed)
	test := func(board *scoreboard, keys []series) []Significance {
		matches := slices.DeleteFunc(board.matches(keys, s.named.Aggregators), func(m match) bool {
			return !s.Complete && (m.tier != s.Tier || m.a.strategy != s.Strategies[0] || m.b.strategy != s.Strategies[0])
		})
		return significance(matches, b)
	}

	err := r.replay(s, func(_ string, rounds []round) {
		for i, round := range rounds {
			st, board := &standings[i], new(scoreboard)
			board.add(round.picks, round.tasks, s.Strategies)
			pooled[i].add(round.picks, round.tasks, s.Strategies)
			st.Accuracy = append(st.Accuracy, board.accuracy(board.order, b)...)
			if s.Complete || len(s.Configs) == 1 {
				st.Significance = append(st.Significance, test(board, board.order)...)
			}
			if len(s.named.Configs) > 1 {
				rivals[i] = append(rivals[i], board)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range standings {
		st := &standings[i]
		if len(s.Configs) > 1 {
			keys := pooled[i].common(len(s.Configs))
			st.PooledAccuracy, st.PooledSignificance = pooled[i].accuracy(keys, b), test(&pooled[i], keys)
		}
		if len(rivals[i]) > 1 {
			between := significance(betweenConfigs(rivals[i], s), b)
			if len(between) == 0 {
				return nil, usage.Errorf("%s share no task, so they cannot be compared: name configurations of one dataset", list(s.Configs))
			}
			st.Significance = append(st.Significance, between...)
		}
	}
	return standings, nil
}

// betweenConfigs pairs the configurations: on pass@1, which no strategy bears
// on, and under each rule.
func betweenConfigs(boards []*scoreboard, s *selection) []match {
	var matches []match
	for _, tier := range Tiers {
		for i, a := range boards {
			for _, b := range boards[i+1:] {
				x, y := *a.tallies[series{s.Strategies[0], Random}], *b.tallies[series{s.Strategies[0], Random}]
				x.strategy, y.strategy = "", ""
				matches = append(matches, match{&x, &y, tier})
				for _, key := range a.order {
					if !isReference(key.aggregator) && b.tallies[key] != nil && (s.Complete || key.strategy == s.Strategies[0]) {
						matches = append(matches, match{a.tallies[key], b.tallies[key], tier})
					}
				}
			}
		}
	}
	return matches
}
