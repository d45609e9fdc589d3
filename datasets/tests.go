package datasets

import (
	"slices"
	"strings"

	"semvote/internal/textfile"
)

// AssertionsPerSample is how many of each test sample's assertions CodeT uses.
const AssertionsPerSample = 5

// A TestFile is what a file of generated assertions holds for some datasets.
type TestFile struct {
	ByTask  map[string][]string // by Problem.ID, in file order, repeats included
	Skipped Skipped
}

// ReadTests reads generated assertions. Each record is one test sample: a
// task_id and a list in "tests", of which the first five count.
func ReadTests(path string, sets []*Dataset) (*TestFile, error) {
	g := newGatherer[string](sets)
	err := g.readRecords(path, func(f textfile.Fields) ([]string, error) {
		if !f.Has("tests") {
			return nil, f.Errorf(`the record has no "tests", only the fields %s; add a list of assert statements`, f.List())
		}
		tests, err := f.Strings("tests")
		for i := range tests {
			tests[i] = strings.TrimSpace(tests[i])
		}
		tests = slices.DeleteFunc(tests, func(test string) bool { return test == "" })
		return tests[:min(len(tests), AssertionsPerSample)], err
	})
	if err == nil {
		err = g.check(path, "tests")
	}
	if err != nil {
		return nil, err
	}
	return &TestFile{g.byTask, g.skipped}, nil
}
