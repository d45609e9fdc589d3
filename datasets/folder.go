package datasets

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// readFolder reads EvalPlus's layout, in which HumanEval_7/3.py is a sample.
func readFolder(dir string, g *gatherer[Sample]) error {
	total := 0
	err := walkFolder(dir, func(task, _, path string) error {
		text, err := textfile.Read(path)
		if err != nil {
			return err
		}
		if total += len(text); len(text) > MaxSampleSize || total > textfile.MaxFile {
			return usage.Errorf("%s: past the limit of %d MiB a sample and %d MiB a folder", path, MaxSampleSize>>20, textfile.MaxFile>>20)
		}
		if err := g.add(task, []Sample{{Text: string(text)}}); err != nil {
			return usage.Errorf("%s: %w", path, err)
		}
		return nil
	})
	if err == nil && g.count == 0 {
		return usage.Errorf("%s: a folder of samples holds a folder for each task, as in HumanEval_0/0.py; for JSONL files, name the files", dir)
	}
	return err
}

// walkFolder visits each task's Python files, in numeric order.
func walkFolder(dir string, visit func(task, name, path string) error) error {
	tasks, err := visibleNames(dir)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if !isFolder(filepath.Join(dir, task)) {
			continue
		}
		names, err := visibleNames(filepath.Join(dir, task))
		if err != nil {
			return err
		}
		for _, name := range names {
			if !strings.EqualFold(filepath.Ext(name), ".py") {
				continue
			}
			if err := visit(task, name, filepath.Join(dir, task, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// visibleNames lists a folder with 2.py before 10.py, less its hidden files.
func visibleNames(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		nameA, numberA := loose(strings.TrimSuffix(a, filepath.Ext(a)))
		nameB, numberB := loose(strings.TrimSuffix(b, filepath.Ext(b)))
		return cmp.Or(cmp.Compare(nameA, nameB), cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
	})
	return names, nil
}
