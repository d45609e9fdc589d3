// Package live is the source of jobs for a study that samples models.
//
// Buying and executing meet only on disk. Each reply is appended to the run
// folder as it arrives; a task whose replies are all there is read back and
// becomes jobs. So a slow executor never holds up sampling, no reply waits in
// memory, and a restart is the same as a first start with fewer replies missing.
package live

import (
	"cmp"
	"fmt"
	"math"

	"semvote/datasets"
	"semvote/harness"
	"semvote/harness/prompts"
	"semvote/inputgen"
	"semvote/internal/llm"
)

// A Plan says what to ask of which models.
type Plan struct {
	Datasets []*datasets.Dataset
	Models   []*Model // each, at each of its levels, is a configuration on each dataset
	Writer   *Model   // writes all inputs and tests, at its first level; nil: each model its own
	Prompts  *prompts.Set

	// Pools, in place of Models, are recorded samples for which Writer writes.
	Pools []harness.Pool

	N          int    // candidates for a task
	Tests      int    // requests for assertions for a task
	TestsFile  string // of further assertions; may be empty
	Strategies []Strategy
	FirstSeed  int // of a question's first sample; the others count up

	Buying
}

// Buying says how replies are bought. It has no bearing on which.
type Buying struct {
	Batch   bool
	MaxCost *float64          // US dollars, over the run folder's life; nil for no cap
	Say     func(line string) // if set, tells the user how it goes; called concurrently
}

// A Strategy is one way to get inputs: by asking a model, or else offline.
type Strategy struct {
	Ask     prompts.Kind
	Offline inputgen.Strategy
}

// A Model is a model with its settings.
type Model struct {
	Name        string       // names its configurations
	Endpoint    llm.Endpoint // resolved
	Thinking    []string     // none: the server's default
	Temperature *float64
	MaxTokens   int
	Price       *Price // nil where not known
}

// A Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// money is in billionths of a dollar, so that sums do not depend on the order
// in which replies arrive.
type money int64

func (p Price) of(inputTokens, outputTokens int64) money {
	return money(math.Round(1000 * (p.Input*float64(inputTokens) + p.Output*float64(outputTokens))))
}

func (m money) dollars() float64 { return float64(m) / 1e9 }

func (m money) String() string {
	if m > 0 && m < 1e8 {
		return fmt.Sprintf("$%.4f", m.dollars())
	}
	return fmt.Sprintf("$%.2f", m.dollars())
}

// price is what the plan pays for m's tokens.
func (p *Plan) price(m *Model) Price {
	price := *cmp.Or(m.Price, &Price{})
	if p.Batch {
		price.Input *= llm.BatchDiscount
		price.Output *= llm.BatchDiscount
	}
	return price
}

// A voice is a model at one thinking level.
type voice struct {
	*Model
	level string
}

func (m *Model) voices() []voice {
	if len(m.Thinking) == 0 {
		return []voice{{m, ""}}
	}
	var voices []voice
	for _, level := range m.Thinking {
		voices = append(voices, voice{m, level})
	}
	return voices
}

func (v voice) name() string {
	if v.level == "" {
		return v.Name
	}
	return v.Name + "-" + v.level
}
