package results

import (
	"cmp"
	"slices"
	"strings"

	"semvote/internal/usage"
)

// A Query narrows a question about a run. Its zero value asks about everything.
type Query struct {
	Configs     []string
	Strategies  []string
	Aggregators []string
	Picks       []PickFile // the user's own rules
	D, N        []int      // sizes at which to pick again: each D with each N
	Tier        Tier       // the one that tables show; Plus if empty

	// MinConfidence makes every rule abstain where it is less sure than this.
	MinConfidence float64

	// Complete asks for every comparison, and not just those in the default tables.
	Complete bool
}

// A selection is a Query checked against a run, with its defaults filled in.
type selection struct {
	Query
	named  Query    // the lists as they were given
	stored []string // the run's configurations, by batch
	own    []*ownRule
}

func (r *Run) selection(q Query) (*selection, error) {
	configs, err := Configs.Read(r)
	if err != nil {
		return nil, err
	}
	accuracy, err := Accuracies.Read(r)
	if err != nil {
		return nil, err
	}
	s := &selection{Query: q, named: q}
	for _, c := range configs {
		s.stored = append(s.stored, c.Config)
	}
	var rules []string
	for _, a := range accuracy {
		rules = appendNew(rules, a.Aggregator)
	}
	rules = appendNew(appendNew(rules, Random), Oracle)
	for _, file := range q.Picks {
		if slices.Contains(rules, file.Name) {
			return nil, usage.Errorf("--picks: the name %q is taken: give another, as in --picks mine=%s", file.Name, file.Path)
		}
		rules = append(rules, file.Name)
	}

	var errs [3]error
	s.Configs, errs[0] = choose("configuration", q.Configs, s.stored)
	s.Strategies, errs[1] = choose("input strategy", q.Strategies, r.Manifest.Strategies)
	s.Aggregators, errs[2] = choose("aggregator", q.Aggregators, rules)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	s.named.Aggregators = s.Aggregators[:min(len(q.Aggregators), len(s.Aggregators))]
	s.Aggregators = slices.Clone(s.Aggregators)
	if len(s.Strategies) == 0 {
		s.Strategies = []string{""} // the run only grades
	}
	if s.Tier = Tier(strings.ToLower(string(cmp.Or(q.Tier, Plus)))); s.Tier != Base && s.Tier != Plus {
		return nil, usage.Errorf("unknown tier %q: use base or plus", q.Tier)
	}
	switch {
	case slices.ContainsFunc(slices.Concat(q.D, q.N), func(size int) bool { return size < 1 }):
		return nil, usage.Errorf("--d and --n take numbers from 1 up")
	case !(0 <= q.MinConfidence && q.MinConfidence <= 1):
		return nil, usage.Errorf("--min-confidence is %v: give a number from 0 to 1", q.MinConfidence)
	case q.MinConfidence > 0 && len(q.Picks) > 0:
		return nil, usage.Errorf("--picks holds no confidences, so --min-confidence cannot apply: leave one out")
	case len(q.D) > 0 && s.gradeOnly():
		return nil, usage.Errorf("--d needs inputs, and %s was only graded: make it with semvote run", r.Dir)
	case len(q.D)+len(q.N) > 0 && len(q.Picks) > 0:
		return nil, usage.Errorf("--picks holds finished picks, so they cannot be made again for --d or --n: leave one out")
	}

	for _, file := range q.Picks {
		rule, err := r.readPicks(file, s.stored)
		if err != nil {
			return nil, err
		}
		covered := slices.IndexFunc(s.Strategies, func(strategy string) bool {
			return slices.ContainsFunc(s.Configs, func(config string) bool { return rule.covers(config, strategy) })
		})
		if covered < 0 {
			return nil, usage.Errorf("%s has no picks for the configurations and inputs that are named: name others, or none", file.Path)
		}
		if len(s.own)+len(q.Strategies) == 0 { // tables are about the first strategy
			s.Strategies = slices.Concat(s.Strategies[covered:], s.Strategies[:covered])
		}
		s.own, s.Aggregators = append(s.own, rule), appendNew(s.Aggregators, file.Name)
	}
	return s, nil
}

// choose returns the known names that are asked for, or all if none is.
func choose(kind string, asked, known []string) ([]string, error) {
	if len(asked) == 0 {
		return known, nil
	}
	var chosen []string
	for _, name := range asked {
		name = strings.TrimSpace(name)
		i := slices.Index(known, name)
		if i < 0 {
			i = slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		}
		if i < 0 {
			return nil, usage.Errorf("this run has no %s %q; it has %s", kind, name, list(known))
		}
		chosen = appendNew(chosen, known[i])
	}
	return chosen, nil
}

// list prints names for a message.
func list(names []string) string {
	const most = 24
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (s *selection) gradeOnly() bool { return s.Strategies[0] == "" }

// has reports whether a rule is selected. The reference rows always are.
func (s *selection) has(strategy, aggregator string) bool {
	return slices.Contains(s.Strategies, strategy) && (isReference(aggregator) || slices.Contains(s.Aggregators, aggregator))
}

// A size is a number of inputs and of samples. Zero means all.
type size struct{ d, n int }

func (s *selection) sizes() []size {
	orAll := func(sizes []int) []int {
		if len(sizes) == 0 {
			return []int{0}
		}
		return slices.Compact(slices.Sorted(slices.Values(sizes)))
	}
	var sizes []size
	for _, d := range orAll(s.D) {
		for _, n := range orAll(s.N) {
			sizes = append(sizes, size{d, n})
		}
	}
	return sizes
}
