package results

import (
	"strconv"

	"semvote/internal/label"
)

// A row's JSON names are its table's columns. A field marked omitempty is
// stored as null where it is zero.

// A Tier is a set of hidden tests.
type Tier string

// The tiers.
const (
	Base Tier = "base" // the base tests
	Plus Tier = "plus" // the base and plus tests together
)

// Tiers lists both tiers.
var Tiers = [...]Tier{Base, Plus}

// of returns the one of two values that belongs to a tier.
func of[T any](t Tier, base, plus T) T {
	if t == Base {
		return base
	}
	return plus
}

// The reference rows of the accuracy tables. They need verdicts, so they are no rules.
const (
	Random = "random" // the expected score of a uniform draw from all samples: pass@1
	Oracle = "oracle" // whether any sample is right
)

// Pooled is the configuration's name in the pooled tables.
const Pooled = "all"

// A ConfigRow is a configuration and how much of it the run holds.
type ConfigRow struct {
	Config       string  `json:"config"`
	Dataset      string  `json:"dataset"`
	Model        string  `json:"model,omitempty"`
	Thinking     string  `json:"thinking,omitempty"`
	Tasks        int     `json:"tasks"`
	Samples      int     `json:"samples"`
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	Cost         float64 `json:"cost,omitempty"`
}

// A TaskRow is one task of one configuration.
type TaskRow struct {
	Config     string `json:"config"`
	TaskID     string `json:"task_id"`
	Prompt     string `json:"prompt"`
	Samples    int    `json:"samples"`
	Valid      int    `json:"valid"`
	BasePasses int    `json:"base_passes"`
	PlusPasses int    `json:"plus_passes"`
}

// A CandidateRow is one sample's program.
type CandidateRow struct {
	Config  string   `json:"config"`
	TaskID  string   `json:"task_id"`
	Sample  int      `json:"sample"`
	Code    string   `json:"code"`
	Valid   bool     `json:"valid"`
	ASTHash string   `json:"ast_hash,omitempty"`
	Raw     string   `json:"raw,omitempty"`
	Refusal string   `json:"refusal,omitempty"`
	Missing []string `json:"missing_modules"`
}

// A VerdictRow is one sample's result on the hidden tests.
type VerdictRow struct {
	Config   string      `json:"config"`
	TaskID   string      `json:"task_id"`
	Sample   int         `json:"sample"`
	Base     bool        `json:"base"`
	Plus     bool        `json:"plus"`
	Label    label.Label `json:"label"`
	Kind     string      `json:"kind,omitempty"`
	Input    string      `json:"input,omitempty"`
	Expected string      `json:"expected,omitempty"`
	Got      string      `json:"got,omitempty"`
}

// An InputRow is one generated input.
type InputRow struct {
	Config   string `json:"config"`
	TaskID   string `json:"task_id"`
	Strategy string `json:"strategy"`
	Index    int    `json:"index"`
	Sketch   string `json:"sketch,omitempty"`
	Args     string `json:"args"`
}

// A ProbeRow says how far one strategy's inputs tell a task's candidates apart.
type ProbeRow struct {
	Config   string `json:"config"`
	TaskID   string `json:"task_id"`
	Strategy string `json:"strategy"`
	Inputs   int    `json:"inputs"`
	Dropped  int    `json:"dropped"`
	Clusters int    `json:"clusters"`
	Largest  int    `json:"largest"` // samples in the largest cluster
}

// A ClusterRow is one fingerprint and the samples that have it: the outcomes
// table without its repeats.
type ClusterRow struct {
	Config   string   `json:"config"`
	TaskID   string   `json:"task_id"`
	Strategy string   `json:"strategy"`
	Samples  []int    `json:"samples"`
	Status   []string `json:"status"` // by input, as are the next two
	Digest   []uint64 `json:"digest"`
	Preview  []string `json:"preview"`
}

// A CheckRow is a prompt's example or a generated assertion, with every sample's result.
type CheckRow struct {
	Config string   `json:"config"`
	TaskID string   `json:"task_id"`
	Index  int      `json:"index"`
	Source string   `json:"source"`
	Count  int      `json:"count"`
	Passed []bool   `json:"passed"` // by sample
	Status []string `json:"status"` // by sample, as is Digest; empty unless the check splits into a call and a value
	Digest []uint64 `json:"digest"`
}

// A SampleIndex is a sample's number, or Abstained, which is stored as null.
type SampleIndex int

// Abstained is the pick of a rule that chose no sample.
const Abstained SampleIndex = -1

// Null returns the value that is stored as null.
func (SampleIndex) Null() int64 { return int64(Abstained) }

// MarshalJSON implements json.Marshaler.
func (s SampleIndex) MarshalJSON() ([]byte, error) {
	if s == Abstained {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(s), 10), nil
}

// A Fate is a task's place in the oracle gap.
type Fate string

// The fates. The last three are the causes of a selection failure.
const (
	Solved            Fate = "solved"
	GenerationFailure Fate = "generation" // no sample is right
	Abstention        Fate = "abstained"
	Blind             Fate = "blind" // a right sample has the picked one's fingerprint
	Outvoted          Fate = "outvoted"
)

// A Pick is one rule's choice on one task, graded.
type Pick struct {
	Config       string      `json:"config"`
	TaskID       string      `json:"task_id"`
	Strategy     string      `json:"strategy"`
	Aggregator   string      `json:"aggregator"`
	Sample       SampleIndex `json:"sample"`
	Base         bool        `json:"base"`
	Plus         bool        `json:"plus"`
	Tied         int         `json:"tied"` // samples that the rule found equally good
	ExpectedBase float64     `json:"expected_base"`
	ExpectedPlus float64     `json:"expected_plus"`
	Confidence   float64     `json:"confidence"`
	BaseFate     Fate        `json:"base_fate"`
	PlusFate     Fate        `json:"plus_fate"`
}

// Fate returns the pick's fate on one tier.
func (p *Pick) Fate(t Tier) Fate { return of(t, p.BaseFate, p.PlusFate) }
