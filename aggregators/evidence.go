package aggregators

// A Status says how a call ended.
type Status uint8

// The ways a call can end.
const (
	Returned Status = iota // with a value
	Raised                 // with an exception, at load time too
	TimedOut
	Crashed // the process died, or passed a limit on memory or output
)

func (s Status) String() string {
	return [...]string{"value", "exception", "timeout", "crash"}[s]
}

// An Outcome is what one candidate did on one input. Two outcomes are equal
// under == exactly when they count as the same behaviour.
type Outcome struct {
	Status Status
	Digest uint64 // of the value or the exception's type; it covers Status too
}

// A Candidate is one sample of a task, as a rule sees it.
type Candidate struct {
	Code    string
	Valid   bool   // it compiles; others take no part in any rule
	ASTHash string // equal for equal normalised syntax trees; empty unless Valid
}

// An Input is the arguments of one call.
type Input struct {
	Args   string // a tuple of Python literals
	Sketch string // its class of input, where the strategy has classes
}

// A Check is an assertion with every candidate's result on it.
type Check struct {
	Source   string
	Count    int       // how often it was written
	Passed   []bool    // by sample
	Outcomes []Outcome // by sample; nil unless it splits into a call and an expected value
}

// Evidence is all that a rule may know of one task. It has no place for hidden
// tests, reference solutions, verdicts or the task's id.
type Evidence struct {
	Candidates []Candidate // by sample
	Inputs     []Input
	Outcomes   [][]Outcome // by sample, then input; nil for a sample that is not Valid; rows may be shared
	Examples   []Check     // the prompt's examples
	Tests      []Check     // generated assertions
}
