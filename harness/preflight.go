package harness

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"semvote/datasets"
)

// checkTasks tries the oracle of each of the user's own tasks, so that a
// mistake in one shows before any sample is run or paid for.
func (e *Executor) checkTasks(ctx context.Context, sets []*datasets.Dataset) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(jobsPerWorker * e.pool.Jobs())
	for _, d := range sets {
		if d.Published() {
			continue
		}
		for _, p := range d.Problems {
			g.Go(func() error {
				oracle, err := d.Oracle(p.ID)
				if err == nil {
					err = (&execution{Executor: e, Job: Job{Problem: p}}).checkOracle(ctx, oracle)
				}
				if err != nil {
					return fmt.Errorf("%s: task %s: %w", d.Place(p.ID), p.ID, err)
				}
				return nil
			})
		}
	}
	return g.Wait()
}

func (x *execution) checkOracle(ctx context.Context, oracle datasets.Oracle) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if oracle.BaseScript != "" {
		_, err := x.openScriptExams(ctx, oracle)
		return err
	}
	a, err := x.answers(ctx, oracle, x.verdictsKey(oracle))
	if err != nil {
		return err
	}
	return a.close()
}
