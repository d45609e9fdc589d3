// Package harness runs a study: it takes each task of each configuration
// through extraction, grading and fingerprinting, and writes the run folder.
//
// [Run] is the entry point. A [Source] gives it jobs, an [Executor] turns each
// job into a [results.Unit], and package results turns the units into tables.
// Repeating a run resumes it.
package harness

// Version is this release of semvote.
const Version = "0.1.0"

// revision is part of the key of everything stored. Raise it with any change
// that could alter a verdict or an outcome, in Go or in the Python worker.
const revision = Version + "/1"
