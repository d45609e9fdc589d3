package patch

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"semvote/internal/label"
	"semvote/internal/usage"
)

// A Grader grades diffs against one task. What a diff leaves untouched is
// compiled once for all of them.
type Grader struct {
	jobs      int
	git       string
	tools     *toolchain
	tree      *tree
	unpatched *checkout
	idle      chan *checkout
	objects   memo[object]
	origins   memo[origin]
}

// NewGrader takes a copy of the task's files, and never writes to its folder.
// The caller must Close the Grader.
func NewGrader(ctx context.Context, task *Task, o Options) (g *Grader, err error) {
	g = &Grader{jobs: o.jobs(), idle: make(chan *checkout, 2*o.jobs())}
	if g.git, err = findGit(); err != nil {
		return nil, err
	}
	if g.tools, err = newToolchain(task, o); err != nil {
		return nil, err
	}
	if err := g.prepare(ctx); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *Grader) prepare(ctx context.Context) error {
	task := g.tools.task
	for _, private := range []string{realPath(task.path(task.Hidden)), g.tools.work} {
		if withinAny(g.tools.system, private) {
			return usage.Errorf(`%s lies in a folder that the compiler may read, where a patch could find the oracle; `+
				`move it, or name the task's own folders in "include" and not in "cxxflags"`, private)
		}
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		g.tree, err = readTree(ctx, g.tools)
		return err
	})
	_, err := g.tools.guardObject(ctx)
	if err = cmp.Or(err, group.Wait()); err != nil {
		return cmp.Or(g.tools.checkHealth(ctx), err)
	}
	g.unpatched, err = g.tree.checkOut(g.tools.work)
	return err
}

// Close removes all that the Grader built.
func (g *Grader) Close() error { return os.RemoveAll(g.tools.work) }

// A Diff is a patch's name and text.
type Diff struct{ Name, Text string }

// ReadDiffs reads files, each of which names its diff.
func ReadDiffs(names []string) ([]Diff, error) {
	diffs := make([]Diff, len(names))
	for i, name := range names {
		text, err := readText(name)
		if err != nil {
			return nil, err
		}
		diffs[i] = Diff{name, text}
	}
	return diffs, nil
}

// GradeAll grades diffs in parallel, and calls each with the results in order.
func (g *Grader) GradeAll(ctx context.Context, diffs []Diff, each func(Result) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * g.jobs) // more than the cores, since a diff may wait for a shared object
	previous := make(chan struct{})
	close(previous)
	for _, diff := range diffs {
		turn, done := previous, make(chan struct{})
		previous = done
		group.Go(func() error {
			r, err := g.Grade(ctx, diff)
			if err != nil {
				return err
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-turn:
				defer close(done)
				return each(r)
			}
		})
	}
	return group.Wait()
}

// Grade applies one diff, and builds and runs both test programs.
func (g *Grader) Grade(ctx context.Context, diff Diff) (Result, error) {
	start := time.Now()
	dir, err := os.MkdirTemp(g.tools.work, "")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	c, failed, err := g.tree.apply(ctx, g.git, dir, diff.Text)
	if err != nil {
		return Result{}, err
	}
	r := result(failed, failed)
	if failed == nil {
		if r, err = g.gradeChange(ctx, c); err != nil {
			return Result{}, err
		}
	}
	r.Patch, r.change, r.Seconds = diff.Name, c, time.Since(start).Seconds()
	return r, nil
}

func result(visible, hidden *failure) Result {
	return Result{Label: label.Of(visible == nil, hidden == nil), Visible: visible.outcome(), Hidden: hidden.outcome()}
}

func (g *Grader) gradeChange(ctx context.Context, c change) (Result, error) {
	co, err := g.borrow(c)
	if err != nil {
		return Result{}, err
	}
	defer g.giveBack(co)
	units := append([]*unit{g.tree.visible, g.tree.hidden}, g.tree.sources...)
	objects, err := inParallel(units, func(u *unit) (object, error) { return g.object(ctx, u, co) })
	if err != nil {
		return Result{}, err
	}
	tests, sources := objects[:2], objects[2:]
	failures, err := inParallel(tests, func(test object) (*failure, error) {
		if failed := cmp.Or(refusal(tests[0], sources), unbuilt(test, sources)); failed != nil {
			return failed, nil
		}
		parts := []string{test.file}
		for _, source := range sources {
			parts = append(parts, source.file)
		}
		return g.tools.linkAndRun(ctx, parts)
	})
	if err == nil && failures[0] != nil && failures[1] != nil {
		err = g.tools.checkHealth(ctx)
	}
	return result(failures[0], failures[1]), err
}

// unbuilt returns the first reason not to link a test with the sources.
func unbuilt(test object, sources []object) *failure {
	for _, source := range sources {
		if failed := cmp.Or(source.failed, overrides(source, test)); failed != nil {
			return failed
		}
	}
	return test.failed
}

// refusal returns tampering with the visible tests, which fails both programs.
// The reverse never holds: nothing found in the hidden build may show in the
// visible outcome, which goes back to the model.
func refusal(visible object, sources []object) *failure {
	failures := []*failure{unbuilt(visible, sources), visible.failed}
	if i := slices.IndexFunc(failures, func(f *failure) bool { return f != nil && f.reason == Refused }); i >= 0 {
		return failures[i]
	}
	return nil
}

// inParallel leaves it to the toolchain to limit the processes.
func inParallel[In, Out any](items []In, f func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	var group errgroup.Group
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = f(item)
			return err
		})
	}
	return results, group.Wait()
}
