package inputgen

import "semvote/aggregators"

// A Set is the inputs that one strategy gave for one task.
type Set struct {
	Strategy string
	Inputs   []aggregators.Input // each parses as a tuple of Python literals
	Dropped  int                 // generated inputs that did not
}
