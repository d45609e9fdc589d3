package patch

import (
	"fmt"
	"strings"

	"semvote/internal/label"
)

// A Reason says why a test program did not pass.
type Reason string

// The reasons.
const (
	Refused     Reason = "refused" // the patch tampers with the grading
	NotApplied  Reason = "did not apply"
	NotCompiled Reason = "did not compile"
	Assertion   Reason = "assertion"
	Sanitizer   Reason = "sanitizer"
	Timeout     Reason = "timeout"
	MemoryLimit Reason = "memory limit"
	OutputLimit Reason = "output limit"
	Crash       Reason = "crash"       // killed by a signal
	ExitStatus  Reason = "exit status" // ended with a status other than 0
	EarlyExit   Reason = "early exit"  // ended with status 0 before the tests did
)

// An Outcome is what became of one test program.
type Outcome struct {
	Passed bool   `json:"passed"`
	Reason Reason `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"` // the line that says most
	Output string `json:"output,omitempty"` // of the step that failed
}

// A Result is the grade of one diff. Hidden may quote the oracle: it is for
// people, and must never reach a model.
type Result struct {
	Patch   string      `json:"patch"`
	Label   label.Label `json:"label"`
	Visible Outcome     `json:"visible"`
	Hidden  Outcome     `json:"hidden"`
	Seconds float64     `json:"seconds"`

	change change
}

// Why explains the label in a line. It is empty for a pass.
func (r Result) Why() string {
	suite, o := "visible: ", r.Visible
	switch {
	case r.Label == label.Pass:
		return ""
	case r.Label == label.Overfit:
		suite, o = "hidden: ", r.Hidden
	case r.Visible == r.Hidden:
		suite = ""
	}
	return fmt.Sprintf("%s%s: %s", suite, o.Reason, o.Detail)
}

// A failure is the patch's doing, where an error is the grader's or the task's.
type failure struct {
	reason         Reason
	detail, output string
}

func fail(reason Reason, format string, args ...any) *failure {
	return &failure{reason: reason, detail: fmt.Sprintf(format, args...)}
}

// outcome is a pass for a nil failure.
func (f *failure) outcome() Outcome {
	if f == nil {
		return Outcome{Passed: true}
	}
	return Outcome{Reason: f.reason, Detail: excerpt(f.detail, 300), Output: excerpt(f.output, 8000)}
}

// excerpt returns valid UTF-8 of about limit bytes at most, from both ends of s.
func excerpt(s string, limit int) string {
	if len(s) > limit {
		s = s[:limit/2] + " [...] " + s[len(s)-limit/2:]
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
