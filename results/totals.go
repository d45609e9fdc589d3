package results

import "semvote/internal/label"

// The rows of the tables that total a configuration's tasks. Scores are shares from 0 to 1.

// A PassAtK is pass@k over the tasks that have at least k samples.
type PassAtK struct {
	Config string  `json:"config"`
	K      int     `json:"k"`
	Tasks  int     `json:"tasks"`
	Base   float64 `json:"base"`
	Plus   float64 `json:"plus"`
}

// A LabelCount counts the samples with one label and one kind of failure.
type LabelCount struct {
	Config  string      `json:"config"`
	Label   label.Label `json:"label"`
	Kind    string      `json:"kind,omitempty"`
	Samples int         `json:"samples"`
}

// An Accuracy is one rule's score, with 95% intervals. Where configurations are
// pooled, a task counts once for each that has it.
type Accuracy struct {
	Config       string  `json:"config"`
	Strategy     string  `json:"strategy"`
	Aggregator   string  `json:"aggregator"`
	Tasks        int     `json:"tasks"`
	Base         float64 `json:"base"`
	Plus         float64 `json:"plus"`
	ExpectedBase float64 `json:"expected_base"` // averaged over tied picks
	ExpectedPlus float64 `json:"expected_plus"`
	BaseLow      float64 `json:"base_ci_low"`
	BaseHigh     float64 `json:"base_ci_high"`
	PlusLow      float64 `json:"plus_ci_low"`
	PlusHigh     float64 `json:"plus_ci_high"`
	Abstained    int     `json:"abstained"`
}

// On returns the score on one tier, and its interval.
func (a *Accuracy) On(t Tier) (score, low, high float64) {
	return of(t, a.Base, a.Plus), of(t, a.BaseLow, a.PlusLow), of(t, a.BaseHigh, a.PlusHigh)
}

// A Significance is a paired comparison: A's score less B's, on their shared tasks.
type Significance struct {
	Config    string   `json:"config"`
	Strategy  string   `json:"strategy"`
	Tier      Tier     `json:"tier"`
	A         string   `json:"a"`
	B         string   `json:"b"`
	ConfigB   string   `json:"config_b,omitempty"`   // where it is not Config
	StrategyB string   `json:"strategy_b,omitempty"` // where it is not Strategy
	Tasks     int      `json:"tasks"`
	Dropped   int      `json:"dropped"` // tasks that only one side has
	Diff      float64  `json:"diff"`
	Low       float64  `json:"ci_low"`
	High      float64  `json:"ci_high"`
	P         float64  `json:"p"`       // from the bootstrap
	PExact    *float64 `json:"p_exact"` // McNemar's; nil unless every score is right or wrong
	PTest     float64  `json:"p_test"`  // what PHolm corrects: see stats.Comparison
	PHolm     float64  `json:"p_holm"`
	Wins      int      `json:"wins"`
	Losses    int      `json:"losses"`
}

// Alpha is the level at which a difference is marked significant.
const Alpha = 0.05

// Significant reports whether the difference survives Holm's correction.
func (s *Significance) Significant() bool { return s.PHolm < Alpha }

// Reversed returns the comparison of B with A.
func (s Significance) Reversed() Significance {
	s.A, s.B = s.B, s.A
	if s.ConfigB != "" {
		s.Config, s.ConfigB = s.ConfigB, s.Config
	}
	if s.StrategyB != "" {
		s.Strategy, s.StrategyB = s.StrategyB, s.Strategy
	}
	s.Diff, s.Low, s.High = 0-s.Diff, 0-s.High, 0-s.Low // 0-x, as -x would make a negative zero
	s.Wins, s.Losses = s.Losses, s.Wins
	return s
}

// An OracleGap counts tasks by their Fate.
type OracleGap struct {
	Config             string `json:"config"`
	Strategy           string `json:"strategy"`
	Aggregator         string `json:"aggregator"`
	Tier               Tier   `json:"tier"`
	Tasks              int    `json:"tasks"`
	Solved             int    `json:"solved"`
	GenerationFailures int    `json:"generation_failures"`
	SelectionFailures  int    `json:"selection_failures"` // the sum of the next three
	Abstained          int    `json:"abstained"`
	Blind              int    `json:"blind"`
	Outvoted           int    `json:"outvoted"`
}

// The axes of a sweep.
const (
	AxisD = "d" // inputs
	AxisN = "n" // samples
)

// A Sweep is a rule's score had each task had at most Size inputs, or samples.
type Sweep struct {
	Config       string  `json:"config"`
	Strategy     string  `json:"strategy"`
	Aggregator   string  `json:"aggregator"`
	Axis         string  `json:"axis"`
	Size         int     `json:"size"`
	Tasks        int     `json:"tasks"`
	Base         float64 `json:"base"`
	Plus         float64 `json:"plus"`
	ExpectedBase float64 `json:"expected_base"`
	ExpectedPlus float64 `json:"expected_plus"`
	Abstained    int     `json:"abstained"`

	// The tasks whose pick was wrong; empty where pooled.
	BaseFailed []string `json:"base_failed"`
	PlusFailed []string `json:"plus_failed"`
}
