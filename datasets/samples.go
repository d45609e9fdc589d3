package datasets

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// Limits on a file of samples, or of generated tests.
const (
	MaxSamples        = 2_000_000 // in all
	MaxSamplesPerTask = 10_000
	MaxSampleSize     = 4 << 20 // bytes
)

// A SampleFile is what a file or folder of samples holds for some datasets.
type SampleFile struct {
	ByTask  map[string][]Sample // by Problem.ID, in file order
	Skipped Skipped
}

// Problems returns those problems of d that have samples, in d's order.
func (f *SampleFile) Problems(d *Dataset) []Problem {
	return slices.DeleteFunc(slices.Clone(d.Problems), func(p Problem) bool { return len(f.ByTask[p.ID]) == 0 })
}

// ReadSamples reads a file of samples, or a folder in EvalPlus's layout.
// codeField, unless empty, names the field that holds the code. Tasks that
// Select left out of sets are passed over, and do not count as skipped.
func ReadSamples(path, codeField string, sets []*Dataset) (*SampleFile, error) {
	g := newGatherer[Sample](sets)
	var err error
	if isFolder(path) {
		err = readFolder(path, g)
	} else {
		err = g.readRecords(path, func(f textfile.Fields) ([]Sample, error) { return samplesOf(f, strings.TrimSpace(codeField)) })
	}
	if err == nil {
		err = g.check(path, "samples")
	}
	if err != nil {
		return nil, err
	}
	return &SampleFile{g.byTask, g.skipped}, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != textfile.Stdin && path != Starter
}

func samplesOf(f textfile.Fields, field string) (samples []Sample, err error) {
	if field == "" {
		if field, err = codeFieldOf(f); err != nil {
			return nil, err
		}
	} else if !f.Has(field) {
		return nil, f.Errorf("the record has no %q, only the fields %s; check --code-field", field, f.List())
	}
	texts, err := f.Strings(field)
	if err != nil {
		return nil, err
	}
	if texts == nil {
		texts = []string{""} // null is a failed attempt: to drop it would raise the score
	}
	completion := strings.EqualFold(field, "completion") || strings.EqualFold(field, "canonical_solution")
	for _, text := range texts {
		if len(text) > MaxSampleSize {
			return nil, f.Errorf("a sample is longer than %d MiB, which is the limit; cut it short", MaxSampleSize>>20)
		}
		samples = append(samples, Sample{Text: text, Completion: completion})
	}
	return samples, nil
}

// codeFieldOf knows only the documented names: any other field, such as
// "code", might hold the task's reference solution.
func codeFieldOf(f textfile.Fields) (string, error) {
	var given []string
	empty := ""
	for _, name := range []string{"solution", "completion", "samples"} {
		if raw, err := f.Raw(name); err != nil {
			return "", err
		} else if raw != "null" {
			given = append(given, name)
		} else if f.Has(name) {
			empty = name
		}
	}
	switch {
	case len(given) > 1 && slices.Contains(given, "samples"):
		return "", f.Errorf(`the record has both %q and "samples"; name the one that holds the model's output with --code-field`, given[0])
	case len(given) == 0 && empty == "":
		return "", f.Errorf(`the record has no "solution", "completion" or "samples", only the fields %s; name the one that holds the model's output with --code-field`, f.List())
	}
	return cmp.Or(append(given, empty)...), nil
}

// HashSamples returns a hash of the bytes that ReadSamples or ReadTests would
// read at path, without unzipping or parsing them.
func HashSamples(path string) (string, error) {
	if path == Starter {
		text, err := StarterFile(StarterSamples)
		return fmt.Sprintf("%x", xxh3.Hash128(text).Bytes()), err
	}
	sum := xxh3.New()
	add := func(label, path string) error {
		raw, err := textfile.OpenRaw(path)
		if err != nil {
			return err
		}
		defer raw.Close()
		size, err := io.Copy(sum, io.LimitReader(raw, 2*textfile.MaxFile))
		if err != nil {
			return usage.Errorf("%w", err)
		}
		fmt.Fprintf(sum, "\x00%q %d\x00", label, size)
		return nil
	}
	var err error
	if isFolder(path) {
		err = walkFolder(path, func(task, name, path string) error { return add(task+"/"+name, path) })
	} else {
		err = add("", path)
	}
	return fmt.Sprintf("%x", sum.Sum128().Bytes()), err
}
