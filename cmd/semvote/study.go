package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"semvote/harness"
	"semvote/internal/table"
	"semvote/results"
)

// runStudy runs a study with a progress display, and prints its summary.
func (a *app) runStudy(ctx context.Context, study harness.Study, f *studyFlags) error {
	shown := progress{w: a.stderr}
	run, err := harness.Run(ctx, study, harness.Options{
		Dir: f.out, Jobs: f.jobs, NoSandbox: f.noSandbox, Cache: f.cache,
		Progress: shown.update, Fleet: f.fleet.fleet(shown.showWorkers),
	})
	shown.clear()
	if run == nil {
		return err
	}
	defer run.Close()
	err = errors.Join(a.printSummary(run, f.json), err)

	m := run.Manifest
	for _, note := range m.Notes {
		fmt.Fprintln(a.stderr, table.Line(note))
	}
	for _, warning := range m.Warnings {
		fmt.Fprintln(a.stderr, "Warning:", table.Line(warning))
	}
	if m.CPUSeconds > 0 && len(m.Models) == 0 { // with models, the time is theirs
		fmt.Fprintf(a.stderr, "Ran in %s with %d jobs; the candidates' own CPU time was %s, and %.0f%% of the cores' time was not theirs.\n",
			seconds(m.WallSeconds), m.Jobs, seconds(m.CPUSeconds), 100*max(1-m.CPUSeconds/m.WallSeconds/float64(m.Jobs), 0))
	}
	if f.discarded {
		return err
	}
	return errors.Join(a.ensureReport(run), err)
}

func seconds(s float64) time.Duration {
	return time.Duration(s * float64(time.Second)).Round(10 * time.Millisecond)
}

func (a *app) printSummary(run *results.Run, asJSON bool) error {
	if !asJSON {
		tables, err := run.Summary()
		if err != nil {
			return err
		}
		return table.Print(a.stdout, tables...)
	}
	var summary any
	var err error
	if len(run.Manifest.Strategies) == 0 {
		summary, err = run.Grades()
	} else {
		summary, err = run.Compare(results.Query{Complete: true})
	}
	if err != nil {
		return err
	}
	return a.printJSON(summary)
}
