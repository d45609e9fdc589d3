package datasets

import (
	"fmt"

	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// Skipped counts what a file holds for tasks outside the datasets.
type Skipped struct {
	Tasks   int    // distinct ids
	Samples int    // samples, or generated tests
	First   string // the first such id
}

// A gatherer sorts the items of a file by task, within the limits.
type gatherer[T any] struct {
	sets     []*Dataset
	byTask   map[string][]T
	skipped  Skipped
	resolved map[string]target // by the id as written
	count    int
}

// A target is the task that an id names.
type target struct {
	id       string // empty for a task outside the datasets
	selected bool
}

func newGatherer[T any](sets []*Dataset) *gatherer[T] {
	return &gatherer[T]{sets: sets, byTask: map[string][]T{}, resolved: map[string]target{}}
}

func (g *gatherer[T]) resolve(written string) (target, error) {
	t, known := g.resolved[written]
	if known {
		return t, nil
	}
	d, id, err := Resolve(g.sets, written)
	if err != nil {
		return t, err
	}
	if d != nil {
		t.id = id
		_, t.selected = d.Problem(id)
	} else if g.skipped.Tasks++; g.skipped.Tasks == 1 {
		g.skipped.First = written
	}
	g.resolved[written] = t
	return t, nil
}

func (g *gatherer[T]) add(written string, items []T) error {
	t, err := g.resolve(written)
	if err != nil {
		return err
	}
	if g.count += max(len(items), 1); g.count > MaxSamples {
		return fmt.Errorf("more than %d samples, which is the limit; split the file", MaxSamples)
	}
	if t.id == "" {
		g.skipped.Samples += len(items)
	}
	if !t.selected || len(items) == 0 {
		return nil
	}
	if len(g.byTask[t.id])+len(items) > MaxSamplesPerTask {
		return fmt.Errorf("more than %d samples for %s, which is the limit; keep fewer", MaxSamplesPerTask, t.id)
	}
	g.byTask[t.id] = append(g.byTask[t.id], items...)
	return nil
}

func (g *gatherer[T]) readRecords(path string, itemsOf func(textfile.Fields) ([]T, error)) error {
	for record, err := range records(path) {
		if err != nil {
			return err
		}
		fields, err := record.Fields()
		if err != nil {
			return err
		}
		id, err := fields.TaskID()
		if err != nil {
			return err
		}
		items, err := itemsOf(fields)
		if err != nil {
			return err
		}
		if err := g.add(id, items); err != nil {
			return record.Errorf("%w", err)
		}
	}
	return nil
}

// check refuses a file of which nothing would be used; what names its items.
func (g *gatherer[T]) check(path, what string) error {
	name := textfile.Name(path)
	switch {
	case len(g.byTask) > 0:
		return nil
	case g.count == 0:
		return usage.Errorf("%s: there are no %s in it", name, what)
	case g.skipped.Tasks == len(g.resolved):
		return usage.Errorf("%s: none of its task ids, such as %.60q, is in %s; check the dataset", name, g.skipped.First, describe(g.sets))
	}
	return usage.Errorf("%s: it has no %s for the chosen tasks", name, what)
}
