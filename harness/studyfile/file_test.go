package studyfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/harness"
	"semvote/harness/live"
	"semvote/internal/testenv"
	"semvote/internal/usage"
)

func write(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func dryRun(t *testing.T, f *File) (harness.Study, *live.Estimate) {
	t.Helper()
	study, err := f.Build(t.Context(), live.Buying{})
	if err != nil {
		t.Fatal(err)
	}
	estimate, err := live.DryRun(study.Source, "")
	if err != nil {
		t.Fatal(err)
	}
	return study, estimate
}

func TestPaperPreset(t *testing.T) {
	t.Setenv("SEMVOTE_DATA", testenv.Data(t, "benchmarks"))
	f, err := Preset("paper")
	if err != nil {
		t.Fatal(err)
	}
	study, e := dryRun(t, f)
	if len(e.Configs) != 18 || e.Total.Candidates != 243_900 || e.Total.Others != 2*9*542 || study.Timeout != 5*time.Second {
		t.Errorf("got %d configurations, %+v, timeout %v", len(e.Configs), e.Total, study.Timeout)
	}
}

func TestNarrow(t *testing.T) {
	f, _ := Preset("paper")
	f.Datasets = []string{"starter"}
	if err := f.Narrow([]string{"gemini-3-flash-preview"}, []string{"high", "low"}); err != nil {
		t.Fatal(err)
	}
	_, e := dryRun(t, f)
	var got []string
	for _, c := range e.Configs {
		got = append(got, c.Config)
	}
	if diff := cmp.Diff([]string{"starter-gemini-3-flash-preview-low", "starter-gemini-3-flash-preview-high"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "mine.jsonl"), `{"task_id": "t", "prompt": "def f(x):\n", "entry_point": "f", "canonical_solution": " return x", "base_input": [[1]]}`)
	write(t, filepath.Join(dir, "a.jsonl"), `{"task_id": "t", "solution": "f = abs"}`)
	write(t, filepath.Join(dir, "in.jsonl"), `{"task_id": "t", "inputs": [{"args": "(1,)"}]}`)
	// As Notepad saves it.
	f, err := Read(write(t, filepath.Join(dir, "s.toml"),
		"\ufeffdatasets = ['mine.jsonl']\r\nstrategies = ['fuzz', 'in.jsonl']\r\n[[pools]]\r\nsamples = 'a.jsonl'\r\nthinking = 'low'\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	study, e := dryRun(t, f)
	if c := study.Source.Configs(); len(c) != 1 || c[0].Name != "a" || c[0].Thinking != "low" || e.Total.ToBuy != 0 {
		t.Errorf("got %+v and %+v", c, e.Total)
	}
}

func TestMistakes(t *testing.T) {
	const top, model = "datasets = ['starter']\n", "[[models]]\nmodel = 'gemini-x'\n"
	for text, want := range map[string]string{
		top + "samples = 5\n" + model:                        `s.toml:2: unknown key "samples"`,
		top + model + "api_key = 'hush'":                     `s.toml:4: unknown key "models.api_key"`,
		top + model + "n = 5":                                "above the first [table]",
		top + model + "api_key_env = 'hush'":                 "not the key itself",
		top + model + "thinking = 'low'":                     "s.toml:4: found string, and need a list",
		top + "n = '50'\n" + model:                           "s.toml:2: found string, and need a whole number",
		top + "timeout = 5\n" + model:                        `such as "5s"`,
		top + "n\u00a0= 5\n":                                 "s.toml:2: found U+00A0",
		top + "n =\u00a05\n":                                 "s.toml:2: found U+00A0",
		top + "n = 5\u00a0\n":                                "s.toml:2: found U+00A0",
		top + "timeout = “5s”\n":                             "s.toml:2: found U+201C",
		top + "n = \n":                                       "s.toml:2:",
		top + "n = 1000000\n" + model:                        "n is 1000000",
		top + "k = 1000\nm = 1000\n" + model:                 "k × m",
		top + "temperature = nan\n" + model:                  "temperature is NaN",
		top + "extract = 'yes'\n" + model:                    "auto",
		top + "strategies = ['sketch', 'sketch']\n" + model:  "both named",
		top + "strategies = ['skech']\n" + model:             "skech",
		top + model + "thinking = ['deep']":                  `no thinking level "deep"`,
		top + model + "price = {input = 1}":                  "both input and output",
		top + model + "price = {input = -1, output = 2}":     "price.input is -1",
		top + model + model:                                  "its own name",
		top + model + "[prompts]\ncandidate = 'nowhere.txt'": "nowhere.txt",
		top + model + "[[pools]]\nsamples = 'starter'":       "not both",
		top + "tests = 2\n[[pools]]\nsamples = 'starter'":    "add a [writer]",
		top + "[[models]]\nmodel = 'qwen'":                   "base URL",
		top:                                                  "nothing to run",
		model:                                                "no dataset",
	} {
		f, err := Read(write(t, filepath.Join(t.TempDir(), "s.toml"), text))
		if err == nil {
			_, err = f.Build(t.Context(), live.Buying{})
		}
		if !usage.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
