package live

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"iter"
	"slices"

	"semvote/datasets"
	"semvote/harness/prompts"
	"semvote/internal/llm"
)

// A task is a problem, and the dataset that it is from.
type task struct {
	datasets.Problem
	dataset string
}

// shuffledTasks returns all tasks in an order that depends on their ids
// alone. A run that stops early has then seen a fair sample of each dataset.
func shuffledTasks(sets []*datasets.Dataset) []task {
	var tasks []task
	rank := map[string][]byte{}
	for _, d := range sets {
		for _, p := range d.Problems {
			tasks = append(tasks, task{p, d.Name})
			sum := sha256.Sum256([]byte(p.ID))
			rank[p.ID] = sum[:]
		}
	}
	slices.SortFunc(tasks, func(a, b task) int { return bytes.Compare(rank[a.ID], rank[b.ID]) })
	return tasks
}

// A question is one prompt about one task, put to one voice some number of times.
type question struct {
	voice   voice
	task    string
	kind    prompts.Kind
	samples int
	request llm.Request // with the first sample's seed
	hash    string
}

// ask words a question. Its hash covers all that decides what the model
// writes. It leaves out the server's address, which may move, and the token
// limit, which matters only to a reply that ran into it.
func (p *Plan) ask(v voice, t task, kind prompts.Kind, samples int) (*question, error) {
	req, err := p.Prompts.Request(kind, t.Problem)
	if err != nil {
		return nil, err
	}
	req.Thinking, req.Temperature, req.MaxTokens, req.Seed = v.level, v.Temperature, v.MaxTokens, p.FirstSeed
	text, err := json.Marshal([]any{v.name(), t.ID, kind, v.Endpoint.Model, req.Prompt, req.Schema, req.Thinking, req.Temperature, req.Seed})
	sum := sha256.Sum256(text)
	return &question{v, t.ID, kind, samples, req, hex.EncodeToString(sum[:8])}, err
}

// evidence returns the questions that give a task its inputs and tests.
func (p *Plan) evidence(v voice, t task) ([]*question, error) {
	var questions []*question
	for _, s := range append(slices.Clone(p.Strategies), Strategy{Ask: prompts.Tests}) {
		samples := 1
		if s.Ask == prompts.Tests {
			samples = p.Tests
		}
		if s.Ask == "" || samples == 0 {
			continue
		}
		q, err := p.ask(v, t, s.Ask, samples)
		if err != nil {
			return nil, err
		}
		questions = append(questions, q)
	}
	return questions, nil
}

// A sheet is all questions about one task.
type sheet struct {
	task
	shared []*question   // to the plan's writer
	own    [][]*question // by voice: its candidates first
}

func (s *Source) sheet(t task) (*sheet, error) {
	sh := &sheet{task: t}
	for _, v := range s.voices {
		q, err := s.plan.ask(v, t, prompts.Candidate, s.plan.N)
		if err != nil {
			return nil, err
		}
		var evidence []*question
		if s.plan.Writer == nil {
			if evidence, err = s.plan.evidence(v, t); err != nil {
				return nil, err
			}
		}
		sh.own = append(sh.own, append([]*question{q}, evidence...))
	}
	var err error
	if s.plan.Writer != nil {
		sh.shared, err = s.plan.evidence(s.plan.Writer.voices()[0], t)
	}
	return sh, err
}

// An order is one request: a sample of a question.
type order struct {
	*question
	sample int
}

// missing yields the orders of sh that st cannot fill. It takes a sample from
// each question in turn, so that all models are kept busy.
func (sh *sheet) missing(st *store) iter.Seq[order] {
	return func(yield func(order) bool) {
		questions := append(slices.Concat(sh.own...), sh.shared...)
		for sample := 0; len(questions) > 0; sample++ {
			for _, q := range questions {
				if o := (order{q, sample}); !st.has(o.label()) && !yield(o) {
					return
				}
			}
			questions = slices.DeleteFunc(questions, func(q *question) bool { return q.samples == sample+1 })
		}
	}
}

func (o order) seeded() llm.Request {
	req := o.request
	req.Seed += o.sample
	return req
}

func (o order) label() label {
	return label{o.voice.name(), o.task, o.kind, o.sample, o.hash, o.request.MaxTokens}
}

// worst is the most that o can cost: no token is shorter than a byte.
func (o order) worst(price Price) money {
	const framing = 100 // tokens that a server puts around a prompt
	return price.of(int64(len(o.request.Prompt)+len(o.request.Schema)+framing), int64(o.request.MaxTokens))
}
