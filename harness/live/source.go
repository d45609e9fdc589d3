package live

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"semvote/datasets"
	"semvote/harness"
	"semvote/internal/llm"
	"semvote/internal/usage"
	"semvote/results"
)

// linger is how long an interrupted run waits for replies that it has paid for.
const linger = 2 * time.Minute

// A Source is a harness.Source that carries out a Plan.
type Source struct {
	plan     Plan
	models   []*Model // the writer too
	voices   []voice  // those that write candidates
	tasks    []task
	recorded *harness.Recorded   // nil without pools
	tests    map[string][]string // from the plan's file

	configs []results.Config
	ledger  ledger
}

// New returns the source for a plan. It needs no key and sends nothing.
func New(plan Plan) *Source {
	s := &Source{plan: plan, models: slices.Clone(plan.Models), tasks: shuffledTasks(plan.Datasets)}
	if plan.Say == nil {
		s.plan.Say = func(string) {}
	}
	for _, m := range plan.Models {
		s.voices = append(s.voices, m.voices()...)
	}
	if plan.Writer != nil {
		s.models = append(s.models, plan.Writer)
	}
	if plan.Pools != nil {
		s.recorded = &harness.Recorded{Datasets: plan.Datasets, Pools: plan.Pools}
	}
	return s
}

func (s *Source) model(name string) *Model {
	if i := slices.IndexFunc(s.models, func(m *Model) bool { return m.Name == name }); i >= 0 {
		return s.models[i]
	}
	return nil
}

func configName(dataset string, v voice) string {
	return strings.TrimSuffix(dataset, "+") + "-" + v.name()
}

// Check refuses a plan that cannot be carried out as it stands.
func (s *Source) Check() (harness.Outline, error) {
	outline := harness.Outline{Jobs: len(s.tasks) * len(s.voices), Votes: true}
	for _, m := range s.models {
		if err := s.plan.check(m); err != nil {
			return outline, err
		}
	}
	if s.plan.TestsFile != "" {
		file, err := datasets.ReadTests(s.plan.TestsFile, s.plan.Datasets)
		if err != nil {
			return outline, err
		}
		s.tests = file.ByTask
	}
	if s.recorded != nil {
		return s.checkPools()
	}
	s.configs = nil
	for _, d := range s.plan.Datasets {
		for _, v := range s.voices {
			name := configName(d.Name, v)
			if slices.ContainsFunc(s.configs, func(c results.Config) bool { return c.Name == name }) {
				return outline, usage.Errorf("two configurations would both be %q: give each model its own name, and each level once", name)
			}
			s.configs = append(s.configs, results.Config{Name: name, Dataset: d.Name, Model: v.Name, Thinking: v.level})
		}
	}
	return outline, nil
}

func (p *Plan) check(m *Model) error {
	capped := p.MaxCost != nil
	switch {
	case p.Batch && m.Endpoint.Provider != llm.Gemini:
		return usage.Errorf("--batch needs the Gemini API, and %s is served by %s: leave out the flag or the model", m.Name, m.Endpoint.Provider)
	case capped && m.Price == nil:
		return usage.Errorf("--max-cost needs a price for %s: add price = {input = 0, output = 0} to it, in dollars for a million tokens", m.Name)
	case capped && m.Price.Output > 0 && m.MaxTokens == 0:
		return usage.Errorf("--max-cost needs to know the longest reply of %s: add max_tokens to the study", m.Name)
	}
	return nil
}

// checkPools also drops the tasks that no pool has, which need no inputs.
func (s *Source) checkPools() (harness.Outline, error) {
	outline, err := s.recorded.Check()
	if err != nil {
		return outline, err
	}
	outline.Votes, s.configs = true, s.recorded.Configs()
	covered := map[string]bool{}
	err = s.recorded.Jobs(context.Background(), "", func(job harness.Job) error {
		covered[job.Problem.ID] = true
		return nil
	})
	s.tasks = slices.DeleteFunc(s.tasks, func(t task) bool { return !covered[t.ID] })
	return outline, err
}

// Configs gives each configuration the tokens and cost of the replies behind
// its jobs, with an even share of the writer's.
func (s *Source) Configs() []results.Config {
	configs := slices.Clone(s.configs)
	for i, c := range configs {
		b := s.ledger.bills[c.Name]
		configs[i].InputTokens, configs[i].OutputTokens, configs[i].Cost = b.inputTokens, b.outputTokens, b.cost.dollars()
	}
	return configs
}

// Jobs buys the replies that dir lacks, and emits each job that has all of its own.
func (s *Source) Jobs(ctx context.Context, dir string, emit func(harness.Job) error) error {
	st, err := openStore(dir)
	if err != nil {
		return err
	}
	b, err := s.newBuyer(ctx, st)
	if err != nil {
		return err
	}
	s.ledger = ledger{store: st, bills: map[string]bill{}, versions: map[string][]string{}}

	buying, stop := context.WithCancel(ctx)
	defer stop()
	bought := make(chan error)
	go func() { bought <- b.buy(buying) }()
	for t := range b.ready {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = s.emitSampled(st, t, emit)
		}
		if err != nil {
			stop()
		}
	}
	if err == nil && s.recorded != nil {
		err = s.recorded.Jobs(ctx, dir, func(job harness.Job) error { return s.emitRecorded(st, job, emit) })
	}
	return cmp.Or(err, <-bought)
}

// newBuyer opens a client for each model that there is business with, so a
// finished run needs no key.
func (s *Source) newBuyer(ctx context.Context, st *store) (*buyer, error) {
	b := &buyer{
		Source: s, store: st, budget: newBudget(s.plan.MaxCost, st), clients: map[*Model]*llm.Client{},
		ready: make(chan task, len(s.tasks)), announced: map[string]bool{},
		quotas: map[*Model]error{}, failed: map[line][]string{},
	}
	est, err := s.estimate(st)
	if err != nil {
		return nil, err
	}
	if b.tickets, err = st.tickets(); err != nil {
		return nil, err
	}
	for _, m := range s.models {
		if !est.wanted[m] && !slices.ContainsFunc(b.tickets, func(t *ticket) bool { return t.Model == m.Name }) {
			continue
		}
		endpoint := m.Endpoint
		endpoint.Linger = linger
		if b.clients[m], err = llm.Open(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	if est.Total.ToBuy > 0 {
		for _, line := range est.Notes() {
			s.plan.Say(line)
		}
	}
	return b, nil
}
