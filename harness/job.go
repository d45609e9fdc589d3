package harness

import (
	"semvote/datasets"
	"semvote/inputgen"
)

// A Job is one task of one configuration: the unit of execution, of resuming
// and of distribution. It is plain data; the task's oracle travels beside it.
type Job struct {
	Config  string
	Problem datasets.Problem
	Samples []datasets.Sample
	Inputs  []inputgen.Set // none in a run that only grades
	Tests   []string       // generated assertions, repeats included
}
