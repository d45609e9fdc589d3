package harness

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"semvote/datasets"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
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
	return errors.Join(newExam(x, oracle, a).checkPassable(), a.close())
}

// checkPassable refuses an expected value that no result could match.
func (e *exam) checkPassable() error {
	for test, args := range e.args {
		var hopeless error
		err := e.answers.with(test, func(want []byte) {
			if judge, i := e.judge(test); !pyvalue.Equal(want, want) && !judge.Accepts(i, want, want) {
				hopeless = usage.Errorf("on %s the reference solution returns %s, which nothing equals, so no candidate could pass: "+
					"return plain data with no NaN, or grade the task by assertions", pyvalue.Preview(args, previewSize), pyvalue.Preview(want, previewSize))
			}
		})
		if err = errors.Join(err, hopeless); err != nil {
			return err
		}
	}
	return nil
}
