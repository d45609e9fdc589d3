package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"semvote/datasets"
	"semvote/internal/memo"
	"semvote/results"
)

// jobsPerWorker are under way at once, so that no core waits for a task's last candidate.
const jobsPerWorker = 4

// Run carries out a study in the folder options.Dir, doing only what is not
// stored there or in the cache, and opens the result. The caller closes it.
func Run(ctx context.Context, study Study, options Options) (_ *results.Run, err error) {
	r := &runner{Study: study, options: options, began: time.Now(), units: map[unitName]memo.Key{}, sets: map[string]*datasets.Dataset{}}
	if err := study.Extract.Check(); err != nil {
		return nil, err
	}
	if r.Extract == "" {
		r.Extract = ExtractAuto
	}
	if r.executor, err = NewExecutor(ctx, options); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.executor.Close()) }()

	key, err := r.key()
	if err != nil {
		return nil, err
	}
	if old, err := results.Open(options.Dir); err == nil {
		if key != "" && old.Manifest.Key == key && !old.Manifest.Partial && old.Verify() == nil {
			return old, nil
		}
		old.Close()
	}

	if r.outline, err = study.Source.Check(); err != nil {
		return nil, err
	}
	if options.Fleet == nil || !options.Fleet.NoLocal {
		if err := r.executor.checkTasks(ctx, study.Datasets); err != nil {
			return nil, err
		}
	}
	if r.folder, err = claimFolder(options.Dir); err != nil {
		return nil, err
	}
	defer r.folder.release()
	if err := r.folder.checkSameRun(study.Source.Configs(), r.outline.Votes); err != nil {
		return nil, err
	}

	paused := r.execute(ctx)
	if paused != nil && (!errors.Is(paused, ErrPaused) && !errors.Is(paused, ErrIncomplete) || len(r.units) == 0) {
		return nil, paused
	}
	if err := r.writeTables(ctx, key, paused != nil); err != nil {
		return nil, err
	}
	run, err := results.Open(options.Dir)
	if err != nil {
		return nil, err
	}
	return run, paused
}

// A runner is a run under way.
type runner struct {
	Study
	options  Options
	outline  Outline
	executor *Executor
	remote   *coordinator // nil in a local run
	folder   *folder
	began    time.Time
	sets     map[string]*datasets.Dataset // by task id

	mu         sync.Mutex
	units      map[unitName]memo.Key // the finished jobs
	strategies []string
	cpu        time.Duration // the candidates' own, in this process's jobs
}

type unitName struct{ config, task string }

// key is equal for runs that must end in the same tables, or empty if that cannot be told.
func (r *runner) key() (string, error) {
	var tasks []string
	for _, d := range r.Datasets {
		tasks = append(tasks, d.Name, d.SHA256)
		for _, p := range d.Problems {
			tasks, r.sets[p.ID] = append(tasks, p.ID), d
		}
	}
	source, err := r.Source.Key()
	if source == "" || r.Rules != nil { // a caller's rules are code, which has no hash
		return "", err
	}
	return r.executor.key("run", source, tasks, r.Settings, r.K, r.Seed).String(), err
}

func (r *runner) execute(ctx context.Context) (err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var g errgroup.Group
	admit := func(context.Context) (done func()) { return func() {} }
	if r.options.Fleet == nil {
		g.SetLimit(jobsPerWorker * r.executor.pool.Jobs())
	} else {
		if r.remote, err = r.coordinate(ctx, fail); err != nil {
			return err
		}
		defer r.remote.stop()
		admit = r.remote.admit
	}

	r.progress()
	err = r.Source.Jobs(ctx, r.folder.dir, func(job Job) error {
		done := admit(ctx)
		g.Go(func() error {
			defer done()
			if err := r.do(ctx, job); err != nil {
				fail(err)
			}
			return nil
		})
		return ctx.Err()
	})
	g.Wait()
	// The first fault is the cause of whatever the source then says.
	return cmp.Or(context.Cause(ctx), err)
}

func (r *runner) unit(ctx context.Context, key memo.Key, job Job, set *datasets.Dataset) (*results.Unit, error) {
	if r.remote != nil {
		return r.remote.execute(ctx, key.String(), job, set, r.Settings)
	}
	oracle, err := set.Oracle(job.Problem.ID)
	if err != nil {
		return nil, err
	}
	return r.executor.Execute(ctx, job, oracle, r.Settings)
}

// do makes sure that the run folder holds the job's unit.
func (r *runner) do(ctx context.Context, job Job) error {
	set := r.sets[job.Problem.ID]
	if set == nil {
		return fmt.Errorf("%s is not a task of the study's datasets", job.Problem.ID)
	}
	key := r.executor.key("unit", job, set.SHA256, r.Settings)
	stored, err := r.folder.has(key)
	if err != nil {
		return err
	}
	var cpu time.Duration
	if !stored {
		u, err := r.unit(ctx, key, job, set)
		if err != nil {
			return err
		}
		if err := r.folder.store(key, u); err != nil {
			return fmt.Errorf("saving a result: %w; make room and repeat the command", err)
		}
		cpu = u.CPU
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.units[unitName{job.Config, job.Problem.ID}] = key
	r.cpu += cpu
	for _, inputs := range job.Inputs {
		if !slices.Contains(r.strategies, inputs.Strategy) {
			r.strategies = append(r.strategies, inputs.Strategy)
		}
	}
	r.progress()
	return nil
}

func (r *runner) progress() {
	if r.options.Progress != nil {
		r.options.Progress(len(r.units), r.outline.Jobs)
	}
}
