// Package label names the four results of grading against visible and hidden
// tests. C++ patches and Python candidates share them.
package label

// A Label says which of the two test suites a program passed.
type Label string

// The labels.
const (
	Pass        Label = "PASS"         // fit for a person's review
	Overfit     Label = "OVERFIT"      // fits what it could see, and no more
	FailBoth    Label = "FAIL_BOTH"    // also: does not apply or compile
	FailVisible Label = "FAIL_VISIBLE" // the hidden tests are weaker than the visible ones
)

// Of labels a program by the suites that it passed.
func Of(visible, hidden bool) Label {
	switch {
	case visible && hidden:
		return Pass
	case visible:
		return Overfit
	case hidden:
		return FailVisible
	}
	return FailBoth
}
