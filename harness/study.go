package harness

import (
	"context"
	"errors"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/results"
)

// A Study says what to run. All of it bears on the tables.
type Study struct {
	Datasets []*datasets.Dataset
	Source   Source
	Settings
	K     []int              // for pass@k; nil for the usual values
	Rules []aggregators.Rule // nil for the built-in ones
	Seed  uint64             // of the bootstrap
}

// A Source gives a study's jobs: from recorded samples, or from a model.
type Source interface {
	// Key is a cheap hash of all that the jobs depend on, by which a finished
	// run is seen to be current. It is empty if only the jobs themselves can tell.
	Key() (string, error)

	// Check reads all that the jobs need, so that bad input is refused before
	// any long work. It comes before the methods below.
	Check() (Outline, error)

	// Configs returns the configurations in the order of the tables. It is
	// asked again after Jobs, for tokens and cost.
	Configs() []results.Config

	// Jobs passes every job to emit, in any order, whether or not an earlier run
	// did it. emit blocks while the workers are busy, and may be called
	// concurrently. dir is the run folder, which is locked.
	Jobs(ctx context.Context, dir string, emit func(Job) error) error

	// Describe adds the source's settings, notes and warnings, after Jobs.
	Describe(*results.Manifest)
}

// An Outline is what a Source knows of its jobs in advance.
type Outline struct {
	Jobs  int
	Votes bool // the jobs have inputs; otherwise the run only grades
}

// ErrPaused is wrapped by a Source's error when a quota or a spending cap has
// stopped it. Run then writes partial tables, and returns them with that error.
var ErrPaused = errors.New("paused")

// ErrIncomplete is like ErrPaused, for a Source that a fault kept from some of its jobs.
var ErrIncomplete = errors.New("incomplete")

// Options say where and how to run. They do not bear on the tables.
type Options struct {
	Dir       string // the run folder
	Jobs      int    // workers; 0 for one per core
	NoSandbox bool
	Cache     string // an existing folder for results shared between runs; empty for the user's

	Fleet *Fleet // nil to run on this machine alone, with no connection

	// Progress, if set, is called as jobs finish, one call at a time.
	Progress func(done, total int)
}
