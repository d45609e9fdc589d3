package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"semvote/harness"
	"semvote/harness/live"
	"semvote/harness/studyfile"
	"semvote/internal/table"
	"semvote/internal/usage"
)

// liveFlags are the flags of run that go with a study file or a preset.
type liveFlags struct {
	preset           string
	n                int
	models, thinking []string
	dryRun, batch    bool
	maxCost          float64
}

func (f *liveFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.preset, "preset", "", "a built-in study, by `name`: paper")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print a study's configurations, requests and likely cost; needs no key")
	flags.Float64Var(&f.maxCost, "max-cost", 0, "pause before the run folder's replies have cost more than this many `USD`")
	flags.BoolVar(&f.batch, "batch", false, "use Gemini's Batch API: half the price, within about a day")
	flags.IntVarP(&f.n, "candidates", "n", 0, "candidates to sample for a task (default: the study's)")
	flags.StringSliceVar(&f.models, "models", nil, "only the study's models with these `names`")
	flags.StringSliceVar(&f.thinking, "thinking", nil, "only these thinking `levels` of the study")
	for _, name := range []string{"preset", "dry-run", "max-cost", "batch", "candidates", "models", "thinking"} {
		for _, other := range []string{"samples", "code-field"} {
			cmd.MarkFlagsMutuallyExclusive(other, name)
		}
	}
}

// studyFile reads the study that the command line names, and lets each flag
// that was given override it.
func (f *runFlags) studyFile(cmd *cobra.Command, args []string) (file *studyfile.File, err error) {
	switch {
	case len(args) == 1 && f.preset == "":
		if strings.Contains(args[0], ".jsonl") {
			return nil, usage.Errorf("%s is no study file: put --samples before it", args[0])
		}
		file, err = studyfile.Read(args[0])
	case len(args) == 0 && f.preset != "":
		file, err = studyfile.Preset(f.preset)
	default:
		err = usage.Errorf("name one thing to run: a study file, --preset paper, or --samples FILE...")
	}
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("code-field") {
		return nil, usage.Errorf("--code-field goes with --samples: in a study, give the pool a code_field")
	}
	if cmd.Flags().Changed("candidates") && len(file.Pools) > 0 {
		return nil, usage.Errorf("-n is for models, and this study has recorded pools: run it whole, then use semvote compare --n")
	}
	for name, override := range map[string]func(){
		"dataset":    func() { file.Datasets = []string{f.dataset} },
		"tasks":      func() { file.Tasks = f.tasks },
		"inputs":     func() { file.Strategies = f.inputs },
		"tests":      func() { file.TestsFile = f.tests },
		"timeout":    func() { file.Timeout.Duration = f.timeout },
		"extract":    func() { file.Extract = harness.Extraction(f.extract) },
		"seed":       func() { file.Seed = f.seed },
		"candidates": func() { file.N = f.n },
	} {
		if cmd.Flags().Changed(name) {
			override()
		}
	}
	return file, file.Narrow(f.models, f.thinking)
}

// runFile is run for a study file or a preset.
func (a *app) runFile(cmd *cobra.Command, args []string, f *runFlags) error {
	file, err := f.studyFile(cmd, args)
	if err != nil {
		return err
	}
	if f.out == "" && !f.dryRun {
		return usage.Errorf("there is no run folder: name one with --out, or add --dry-run")
	}
	buying := live.Buying{Batch: f.batch, Say: a.say}
	if cmd.Flags().Changed("max-cost") {
		if f.maxCost < 0 || math.IsNaN(f.maxCost) {
			return usage.Errorf("--max-cost is %g: give an amount in US dollars", f.maxCost)
		}
		buying.MaxCost = &f.maxCost
	}
	study, err := file.Build(cmd.Context(), buying)
	if err != nil {
		return err
	}
	study.K = f.k
	if !f.dryRun {
		return a.runStudy(cmd.Context(), study, &f.studyFlags)
	}
	estimate, err := live.DryRun(study.Source, f.out)
	if err != nil {
		return err
	}
	if f.json {
		return a.printJSON(estimate)
	}
	return table.Print(a.stdout, estimate.Table())
}

// say prints a line on stderr, in place of any progress bar, which comes back
// with its next step.
func (a *app) say(line string) {
	erase := ""
	if isTerminal(a.stderr) {
		erase = "\r\x1b[K"
	}
	fmt.Fprintln(a.stderr, erase+table.Line(line))
}

func newInit(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "init FOLDER",
		Short:   "Write the paper's study file and the prompt templates, for you to edit",
		Example: "  semvote init my-study\n  semvote run my-study/study.toml --dry-run",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := studyfile.Scaffold(args[0])
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, table.Line(path))
			}
			return err
		},
	}
}
