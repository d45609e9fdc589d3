package live

import (
	"fmt"
	"slices"

	"semvote/datasets"
	"semvote/harness"
	"semvote/harness/prompts"
)

// A ledger adds up the replies behind the jobs that were emitted.
type ledger struct {
	store    *store
	bills    map[string]bill     // by configuration
	versions map[string][]string // of the models that wrote a configuration's candidates
	unusable int                 // replies that held no inputs or no assertions
}

type bill struct {
	inputTokens, outputTokens int64
	cost                      money
}

// charge bills a configuration for its share of replies that so many use.
func (l *ledger) charge(config string, replies answers, users int64) {
	var sum bill
	for _, records := range replies {
		for _, r := range records {
			sum = bill{sum.inputTokens + r.InputTokens, sum.outputTokens + r.OutputTokens, sum.cost + r.Cost}
		}
	}
	b := l.bills[config]
	l.bills[config] = bill{b.inputTokens + sum.inputTokens/users, b.outputTokens + sum.outputTokens/users, b.cost + sum.cost/money(users)}
	for _, r := range replies[prompts.Candidate] {
		if r.ModelVersion != "" && !slices.Contains(l.versions[config], r.ModelVersion) {
			l.versions[config] = append(l.versions[config], r.ModelVersion)
		}
	}
}

// answers are the replies to one voice's questions, by kind and sample.
type answers map[prompts.Kind][]record

// answers returns the replies to questions of one voice about one task, or
// nil if any is missing.
func (st *store) answers(questions []*question) (answers, error) {
	found := answers{}
	if len(questions) == 0 {
		return found, nil
	}
	for _, q := range questions {
		for sample := range q.samples {
			if !st.has(order{q, sample}.label()) {
				return nil, nil
			}
		}
	}
	path := st.path(questions[0].voice.name(), questions[0].task)
	records, err := readRecords(path)
	if err != nil {
		return nil, err
	}
	latest := map[slot]record{}
	for _, r := range records {
		latest[r.slot()] = r
	}
	for _, q := range questions {
		for sample := range q.samples {
			r, ok := latest[slot{q.hash, sample}]
			if !ok {
				return nil, fmt.Errorf("%s changed during the run: repeat the command", path)
			}
			found[q.kind] = append(found[q.kind], r)
		}
	}
	return found, nil
}

// emitSampled emits t's job for each voice that has all its replies.
func (s *Source) emitSampled(st *store, t task, emit func(harness.Job) error) error {
	sh, err := s.sheet(t)
	if err != nil || len(sh.own) == 0 {
		return err
	}
	shared, err := st.answers(sh.shared)
	if shared == nil {
		return err
	}
	for i, v := range s.voices {
		own, err := st.answers(sh.own[i])
		if err != nil {
			return err
		} else if own == nil {
			continue
		}
		job := harness.Job{Config: configName(t.dataset, v), Problem: t.Problem}
		for _, r := range own[prompts.Candidate] {
			job.Samples = append(job.Samples, datasets.Sample{Text: r.Text, Refusal: r.Refusal})
		}
		evidence := own
		if s.plan.Writer != nil {
			evidence = shared
		}
		if err := s.furnish(&job, evidence); err != nil {
			return err
		}
		s.ledger.charge(job.Config, own, 1)
		s.ledger.charge(job.Config, shared, int64(len(s.voices)))
		if err := emit(job); err != nil {
			return err
		}
	}
	return nil
}

// emitRecorded emits a pool's job, if the writer has answered about its task.
// The cost of its samples is not known, so it is given none.
func (s *Source) emitRecorded(st *store, job harness.Job, emit func(harness.Job) error) error {
	sh, err := s.sheet(task{Problem: job.Problem})
	if err != nil {
		return err
	}
	evidence, err := st.answers(sh.shared)
	if evidence == nil {
		return err
	}
	if err := s.furnish(&job, evidence); err != nil {
		return err
	}
	return emit(job)
}

// furnish gives a job its inputs and assertions.
func (s *Source) furnish(job *harness.Job, evidence answers) error {
	for _, strategy := range s.plan.Strategies {
		if strategy.Ask == "" {
			set, err := strategy.Offline.Inputs(job.Problem)
			if err != nil {
				return err
			}
			job.Inputs = append(job.Inputs, set)
			continue
		}
		set, err := s.plan.Prompts.Inputs(strategy.Ask, job.Problem, evidence[strategy.Ask][0].Text)
		if err != nil {
			s.ledger.unusable++
		}
		job.Inputs = append(job.Inputs, set)
	}
	job.Tests = slices.Clone(s.tests[job.Problem.ID])
	for _, r := range evidence[prompts.Tests] {
		tests := prompts.Assertions(job.Problem, r.Text)
		if len(tests) == 0 {
			s.ledger.unusable++
		}
		job.Tests = append(job.Tests, tests...)
	}
	return nil
}
