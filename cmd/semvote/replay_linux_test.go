package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"semvote/datasets"
	"semvote/harness/prompts"
	"semvote/inputgen"
	"semvote/internal/llm/llmtest"
	"semvote/internal/testenv"
)

// A replay answers the paper's study from recorded samples and the bundled inputs.
type replay struct {
	questions map[string]replayed // by prompt
	inputs    map[string]string   // the reply, by prompt
	candidate func(voice int, task string, sample int) llmtest.Answer
}

// A replayed names one request, in the fields of a stored reply.
type replayed struct {
	Model  string       `json:"model"`
	Task   string       `json:"task_id"`
	Kind   prompts.Kind `json:"kind"`
	Sample int          `json:"sample"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newReplay(sets []*datasets.Dataset) *replay {
	r := &replay{questions: map[string]replayed{}, inputs: map[string]string{}}
	templates := prompts.New(10, 5)
	for _, kind := range []prompts.Kind{prompts.Candidate, prompts.Sketch, prompts.Direct} {
		var pack inputgen.Strategy
		if kind != prompts.Candidate {
			pack = must(inputgen.Open(string(kind), 0))
		}
		for _, d := range sets {
			for _, p := range d.Problems {
				prompt := must(templates.Request(kind, p)).Prompt
				r.questions[prompt] = replayed{Task: p.ID, Kind: kind}
				if kind != prompts.Candidate {
					r.inputs[prompt] = inputsReply(kind, must(pack.Inputs(p)))
				}
			}
		}
	}
	return r
}

func inputsReply(kind prompts.Kind, set inputgen.Set) string {
	type class struct {
		Description string   `json:"description,omitempty"`
		Inputs      []string `json:"inputs"`
	}
	classes := []class{{}}
	for _, in := range set.Inputs {
		i := slices.IndexFunc(classes, func(c class) bool { return c.Description == in.Sketch })
		if i < 0 {
			i, classes = len(classes), append(classes, class{Description: in.Sketch})
		}
		classes[i].Inputs = append(classes[i].Inputs, in.Args)
	}
	if kind == prompts.Direct {
		return string(must(json.Marshal(classes[0])))
	}
	return string(must(json.Marshal(map[string]any{"sketches": classes[1:]})))
}

func (r *replay) reply(c llmtest.Call) (replayed, llmtest.Answer) {
	which, ok := r.questions[c.Prompt]
	model := slices.Index([]string{"gemini-3.1-pro-preview", "gemini-3-flash-preview", "gemini-3.1-flash-lite"}, c.Model)
	level := slices.Index([]string{"low", "medium", "high"}, c.Thinking)
	if !ok || model < 0 || level < 0 || c.Key != llmtest.Key {
		return which, llmtest.Answer{Status: 400, Text: "not a request of the paper's study"}
	}
	which.Model, which.Sample = c.Model+"-"+c.Thinking, c.Seed-1
	if which.Kind != prompts.Candidate {
		return which, llmtest.Answer{Text: r.inputs[c.Prompt]}
	}
	return which, r.candidate(3*model+level, which.Task, which.Sample)
}

func (r *replay) answer(c llmtest.Call) llmtest.Answer {
	_, a := r.reply(c)
	return a
}

// replayStarter replays the starter set's samples as chat. It also returns a
// --dataset of two files, with a task each.
func replayStarter(t *testing.T) (*replay, string) {
	lines := slices.Collect(bytes.Lines(must(datasets.StarterFile(datasets.StarterTasks))))
	var paths []string
	for i, name := range []string{"one.jsonl", "two.jsonl"} {
		paths = append(paths, filepath.Join(t.TempDir(), name))
		if err := os.WriteFile(paths[i], lines[i], 0o666); err != nil {
			t.Fatal(err)
		}
	}
	sets := must(datasets.Open(t.Context(), datasets.Starter))
	samples := must(datasets.ReadSamples(datasets.Starter, "", sets)).ByTask
	r := newReplay(sets)
	r.candidate = func(voice int, task string, sample int) llmtest.Answer {
		if voice == sample {
			return llmtest.Answer{Blocked: true}
		}
		code := samples[task][(voice+sample)%len(samples[task])].Text
		return llmtest.Answer{Thoughts: "Let me see.", Text: "Here it is:\n```python\n" + code + "\n```"}
	}
	return r, strings.Join(paths, ",")
}

// replayPools gives each of the nine voices a recorded model. It goes round a
// pool of fewer than 50 samples, and replies with nothing where a pool lacks a task.
// Outside the executed tasks it calls its replies truncated, which saves running them.
func replayPools(t *testing.T, executed *regexp.Regexp) *replay {
	sets := must(datasets.Open(t.Context(), "humaneval+,mbpp+"))
	var pools [9]map[string][]datasets.Sample
	for _, benchmark := range []string{"humaneval", "mbpp"} {
		for i, path := range must(filepath.Glob(filepath.Join(testenv.Data(t, "pools"), benchmark+"-*"))) {
			byTask := must(datasets.ReadSamples(path, "", sets)).ByTask
			maps.Copy(byTask, pools[i])
			pools[i] = byTask
		}
	}
	r := newReplay(sets)
	r.candidate = func(voice int, task string, sample int) llmtest.Answer {
		samples := pools[voice][task]
		if len(samples) == 0 {
			return llmtest.Answer{}
		}
		a := llmtest.Answer{Text: samples[sample%len(samples)].Text}
		if !executed.MatchString(task) {
			a.Finish = "MAX_TOKENS"
		}
		return a
	}
	return r
}
