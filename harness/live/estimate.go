package live

import (
	"fmt"
	"slices"
	"strconv"

	"semvote/harness"
	"semvote/harness/prompts"
	"semvote/internal/table"
)

// An Estimate says what a plan asks for, and what the rest of it may cost.
type Estimate struct {
	Configs []Share `json:"configs"`
	Writer  *Share  `json:"writer,omitempty"`
	Total   Share   `json:"total"`

	Unused   int      `json:"unused_replies"` // stored, but answers to other questions
	Spent    float64  `json:"spent"`
	Unpriced []string `json:"unpriced,omitempty"` // models whose cost is left out

	wanted map[*Model]bool // those with requests to buy
}

// A Share is the part of an Estimate that falls to one configuration.
type Share struct {
	Config     string  `json:"config"`
	Tasks      int     `json:"tasks"`
	Candidates int     `json:"candidate_requests"`
	Others     int     `json:"other_requests"` // for inputs and assertions
	ToBuy      int     `json:"to_buy"`
	Low        float64 `json:"cost_low"` // US dollars, for ToBuy
	High       float64 `json:"cost_high"`
}

// A token of code or English takes about this many bytes.
const denseBytes, sparseBytes = 3, 4

// guessTokens returns a low and a high guess at a reply's tokens, thinking included.
func (s *Source) guessTokens(q *question) (low, high int64) {
	switch q.voice.level {
	case "none", "minimal":
		low, high = 150, 600
	case "low":
		low, high = 200, 1200
	case "medium":
		low, high = 400, 2500
	case "": // the server's default may be any level
		low, high = 150, 6000
	default:
		low, high = 800, 6000
	}
	if q.kind == prompts.Sketch || q.kind == prompts.Direct {
		k, m := s.plan.Prompts.Shape()
		low, high = low+10*int64(k*m), high+40*int64(k*m)
	}
	if limit := int64(q.request.MaxTokens); limit > 0 {
		return min(low, limit), min(high, limit)
	}
	return low, high
}

// DryRun checks a study's source, of any kind, and sizes it up against the
// replies in the run folder dir, which may be "". It needs no key and writes nothing.
func DryRun(source harness.Source, dir string) (*Estimate, error) {
	if _, err := source.Check(); err != nil {
		return nil, err
	}
	s, ok := source.(*Source)
	if !ok {
		s = &Source{configs: source.Configs()}
	}
	st, err := openStore(dir)
	if err != nil {
		return nil, err
	}
	return s.estimate(st)
}

func (s *Source) estimate(st *store) (*Estimate, error) {
	stored, spent := st.totals()
	e := &Estimate{Total: Share{Config: "total"}, Unused: stored, Spent: spent.dollars(), wanted: map[*Model]bool{}}
	shares := map[string]*Share{}
	e.Configs = make([]Share, len(s.configs))
	for i, c := range s.configs {
		e.Configs[i].Config, shares[c.Name] = c.Name, &e.Configs[i]
	}
	if s.plan.Writer != nil {
		e.Writer = &Share{Config: s.plan.Writer.Name}
	}
	add := func(share *Share, questions []*question) {
		share.Tasks++
		for _, q := range questions {
			part := s.sizeUp(st, q)
			share.add(part)
			e.Total.add(part)
			e.Unused -= q.samples - part.ToBuy
			e.wanted[q.voice.Model] = e.wanted[q.voice.Model] || part.ToBuy > 0
		}
	}
	for _, t := range s.tasks {
		sh, err := s.sheet(t)
		if err != nil {
			return nil, err
		}
		for i, v := range s.voices {
			add(shares[configName(t.dataset, v)], sh.own[i])
		}
		if e.Writer != nil {
			add(e.Writer, sh.shared)
		}
	}
	e.Total.Tasks = len(s.tasks)
	for _, m := range s.models {
		if m.Price == nil {
			e.Unpriced = append(e.Unpriced, m.Name)
		}
	}
	return e, nil
}

func (s *Source) sizeUp(st *store, q *question) Share {
	part := Share{Others: q.samples}
	if q.kind == prompts.Candidate {
		part = Share{Candidates: q.samples}
	}
	for sample := range q.samples {
		if !st.has(order{q, sample}.label()) {
			part.ToBuy++
		}
	}
	price, bytes := s.plan.price(q.voice.Model), int64(len(q.request.Prompt))
	low, high := s.guessTokens(q)
	part.Low = float64(part.ToBuy) * price.of(bytes/sparseBytes, low).dollars()
	part.High = float64(part.ToBuy) * price.of(bytes/denseBytes, high).dollars()
	return part
}

func (s *Share) add(part Share) {
	s.Candidates += part.Candidates
	s.Others += part.Others
	s.ToBuy += part.ToBuy
	s.Low += part.Low
	s.High += part.High
}

func (s Share) cost() string {
	if s.High == 0 {
		return "-"
	}
	return fmt.Sprintf("$%.2f to $%.2f", s.Low, s.High)
}

// Notes sums e up in a few sentences.
func (e *Estimate) Notes() []string {
	t := e.Total
	text := fmt.Sprintf("%d configurations need %d replies, of which %d are still to buy", len(e.Configs), t.Candidates+t.Others, t.ToBuy)
	if t.High > 0 {
		text += fmt.Sprintf(", for %s by a guess at their length", t.cost())
	}
	notes := []string{text + "."}
	if e.Spent > 0 {
		notes = append(notes, fmt.Sprintf("Spent in this run folder so far: %v.", money(e.Spent*1e9)))
	}
	if e.Unused > 0 {
		notes = append(notes, fmt.Sprintf("%d stored replies are for other tasks, models, prompts or settings; they are kept, and not used.", e.Unused))
	}
	for _, name := range e.Unpriced {
		notes = append(notes, fmt.Sprintf("%s has no price, so its cost is not counted.", name))
	}
	return notes
}

// Table shows e with a row for each configuration.
func (e *Estimate) Table() *table.Table {
	t := table.New("Requests and cost", "config").Figures("tasks", "candidates", "inputs and tests", "to buy", "cost")
	rows := slices.Clone(e.Configs)
	if e.Writer != nil {
		rows = append(rows, *e.Writer)
	}
	for _, s := range append(rows, e.Total) {
		tasks := "-" // a pool's are its own
		if s.Tasks > 0 {
			tasks = strconv.Itoa(s.Tasks)
		}
		t.Add(s.Config, tasks, strconv.Itoa(s.Candidates), strconv.Itoa(s.Others), strconv.Itoa(s.ToBuy), s.cost())
	}
	t.Notes = e.Notes()
	return t
}
