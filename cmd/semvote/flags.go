package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"semvote/datasets"
	"semvote/harness"
	"semvote/internal/usage"
)

// execFlags are those of every command that runs candidates.
type execFlags struct {
	jobs      int
	noSandbox bool
	json      bool
}

func (f *execFlags) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.jobs, "jobs", 0, "programs to run at once (default: one per core)")
	cmd.Flags().BoolVar(&f.noSandbox, "no-sandbox", false, "run untrusted code with full access to your files and network")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
}

// maxJobs is far above any machine's cores; each job is a process.
const maxJobs = 4096

func (f *execFlags) check(cmd *cobra.Command) error {
	if cmd.Flags().Changed("jobs") && (f.jobs < 1 || f.jobs > maxJobs) {
		return usage.Errorf("--jobs is %d: give a number from 1 to %d, or leave it out for one per core", f.jobs, maxJobs)
	}
	return nil
}

// studyFlags are those that run and grade share.
type studyFlags struct {
	execFlags
	fleet                            fleetFlags
	dataset, codeField, extract, out string
	samples, tasks                   []string
	k                                []int
	seed                             uint64

	// For demo, which has no flags for them.
	cache     string
	discarded bool // the run folder is temporary
}

func (f *studyFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.dataset, "dataset", "", "humaneval+, mbpp+, both with a comma, or a JSONL `file` of your own tasks")
	flags.StringArrayVar(&f.samples, "samples", nil, "a `file` or folder of samples, or NAME=FILE; each is one configuration, and more may follow")
	flags.StringVar(&f.out, "out", "", "the run `folder`; repeating the command resumes it")
	flags.StringSliceVar(&f.tasks, "tasks", nil, "only these task `ids`")
	flags.StringVar(&f.codeField, "code-field", "", "the `field` of a sample that holds its code")
	flags.StringVar(&f.extract, "extract", string(harness.ExtractAuto), "when to extract code from a sample: auto, never or always")
	flags.IntSliceVar(&f.k, "k", nil, "the `values` of k for pass@k (default 1,5,10,50,100)")
	flags.Uint64Var(&f.seed, "seed", 0, "seeds the bootstrap and fuzzed inputs")
	f.execFlags.register(cmd)
	f.fleet.register(cmd)
}

func (f *studyFlags) check(cmd *cobra.Command) error {
	if i := slices.IndexFunc(f.k, func(k int) bool { return k < 1 }); i >= 0 {
		return usage.Errorf("--k has %d: pass@k needs k of 1 or more", f.k[i])
	}
	if err := harness.Extraction(f.extract).Check(); err != nil {
		return err
	}
	if err := f.fleet.check(); err != nil {
		return err
	}
	if f.fleet.noLocal = f.fleet.used() && f.jobs == 0 && cmd.Flags().Changed("jobs"); f.fleet.noLocal {
		return nil
	}
	return f.execFlags.check(cmd)
}

// recorded returns the study of the files after --samples, of which args holds all but the first.
func (f *studyFlags) recorded(ctx context.Context, args []string) (harness.Study, *harness.Recorded, error) {
	study := harness.Study{Settings: harness.Settings{Extract: harness.Extraction(f.extract)}, K: f.k, Seed: f.seed}
	switch {
	case len(f.samples) == 0:
		return study, nil, usage.Errorf("there are no samples: name a file with --samples")
	case f.dataset == "":
		return study, nil, usage.Errorf("there is no dataset: add --dataset humaneval+, --dataset mbpp+ or --dataset FILE")
	case f.out == "":
		return study, nil, usage.Errorf("there is no run folder: name one with --out")
	}
	sets, err := datasets.Open(ctx, f.dataset)
	if err == nil {
		sets, err = datasets.Select(sets, f.tasks)
	}
	source := &harness.Recorded{Datasets: sets}
	for _, arg := range slices.Concat(f.samples, args) {
		pool := harness.Pool{Path: arg, CodeField: f.codeField}
		// A path may have an equals sign of its own, as in runs/temp=0.8/samples.jsonl.
		if name, path, named := strings.Cut(arg, "="); named && !exists(arg) {
			pool.Name, pool.Path = name, path
		}
		source.Pools = append(source.Pools, pool)
	}
	study.Datasets, study.Source = sets, source
	return study, source, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
