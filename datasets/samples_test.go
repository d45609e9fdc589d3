package datasets

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"semvote/internal/testenv"
)

func TestReadSamples(t *testing.T) {
	sets, _ := Select(withIDs(t, "T/1", "T/2", "T/3", "T/4"), []string{"1", "2", "4"})
	got, err := ReadSamples(write(t, "s.jsonl", `
		{"task_id": "t_2", "solution": "a", "completion": "loses", "canonical_solution": "hidden"}
		{"task_id": 1, "solution": null, "completion": "b"}
		{"task_id": "U/1", "samples": ["outside", "too"]}
		{"task_id": "T/3", "solution": "not chosen"}
		{"task_id": "T/2", "samples": ["c", null, "\ud800"]}
		{"task_id": "T/4", "samples": []}
		{"task_id": "T/1", "Solution": null}`), "", sets)
	if err != nil {
		t.Fatal(err)
	}
	want := &SampleFile{map[string][]Sample{
		"T/1": {{Text: "b", Completion: true}, {}},
		"T/2": {{Text: "a"}, {Text: "c"}, {}, {Text: "\ufffd"}},
	}, Skipped{Tasks: 1, Samples: 2, First: "U/1"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if problems := got.Problems(sets[0]); len(problems) != 2 || problems[0].ID != "T/1" {
		t.Errorf("problems: %v", problems)
	}
}

func TestMistakesInSamples(t *testing.T) {
	sets := withIDs(t, "T/1")
	for _, c := range []struct{ content, field, want string }{
		{`{"task_id": 1, "code": "a", "canonical_solution": "b"}`, "", `s:1: the record has no "solution"`},
		{`{"task_id": 1, "solution": "a", "samples": ["b"]}`, "", `both "solution" and "samples"`},
		{`{"task_id": 1, "solution": "a"}`, "code", `no "code", only the fields ["task_id" "solution"]`},
		{`{"task_id": 1, "samples": [{"text": "a"}]}`, "", `must be a string or a list of strings`},
		{`{"task_id": "Mbpp/2", "solution": "a"}`, "", `none of its task ids, such as "Mbpp/2", is in own`},
		{"\n", "", "there are no samples"},
		{strings.Repeat(`{"task_id": 1, "solution": ""}`+"\n", MaxSamplesPerTask+1), "", "s:10001: more than 10000 samples for T/1"},
		{`{"task_id": 1, "solution": "` + strings.Repeat("a", MaxSampleSize+1) + `"}`, "", "longer than 4 MiB"},
	} {
		_, err := ReadSamples(write(t, "s", c.content), c.field, sets)
		wantMistake(t, err, c.want)
	}
}

func TestFolderOfSamples(t *testing.T) {
	dir, sets := t.TempDir(), withIDs(t, "HumanEval/1")
	_, err := ReadSamples(dir, "", sets)
	wantMistake(t, err, "HumanEval_0/0.py")
	put := func(name, text string) (hash string) {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o755)
		os.WriteFile(path, []byte(text), 0o644)
		if hash, err = HashSamples(dir); err != nil {
			t.Fatal(err)
		}
		return hash
	}
	hashes := map[string]bool{}
	for _, name := range []string{"HumanEval_1/10.py", "HumanEval_1/2.py", "HumanEval_1/0.py", "Mbpp_2/0.py", "HumanEval_1/._0.py", "HumanEval_1/log.txt", "eval_results.json"} {
		hashes[put(name, "\ufeff"+filepath.Base(name))] = true
	}
	got, err := ReadSamples(dir, "", sets)
	if want := []Sample{{Text: "0.py"}, {Text: "2.py"}, {Text: "10.py"}}; err != nil || !cmp.Equal(got.ByTask["HumanEval/1"], want) || got.Skipped.Samples != 1 {
		t.Errorf("got %v, %v", got, err)
	}
	if len(hashes) != 4 || hashes[put("HumanEval_1/0.py", "\ufeff0.pz")] {
		t.Error("the hash should change with the samples, and with nothing else")
	}
}

func TestReadTests(t *testing.T) {
	sets := withIDs(t, "T/1")
	got, err := ReadTests(write(t, "t", `{"task_id": 1, "tests": []}
		{"task_id": 1, "tests": ["a", " ", " b\n", "c", "d", "e", "sixth"]}
		{"task_id": 1, "tests": "a"}`), sets)
	if err != nil || fmt.Sprint(got.ByTask) != "map[T/1:[a b c d e a]]" {
		t.Errorf("got %v, %v", got, err)
	}
	_, err = ReadTests(write(t, "t", `{"task_id": 1, "solution": ""}`), sets)
	wantMistake(t, err, `t:1: the record has no "tests"`)
}

func TestRecordedReplies(t *testing.T) {
	both := published(t, "humaneval+,mbpp+")
	for _, c := range []struct {
		file, field             string
		sets                    []*Dataset
		tasks, samples, skipped int
	}{
		{"humaneval-gemini-pro", "responses", both, 164, 164, 0},
		{"humaneval-gemini-pro", "source_codes", both, 164, 164, 0},
		{"humaneval-qwen3-coder-30b", "", both, 164, 1640, 0},
		{"mbpp-qwen2.5-coder-7b", "", both[1:], 224, 2240, 2760},
		{"qwen2.5-coder-7b.raw", "", both, 118, 4720, 0},
		{"qwen2.5-coder-7b.sanitized", "", both, 118, 4720, 0},
	} {
		got, err := ReadSamples(testenv.Data(t, "replies/"+c.file+".jsonl.gz"), c.field, c.sets)
		if err != nil {
			t.Fatal(err)
		}
		samples := 0
		for _, of := range got.ByTask {
			samples += len(of)
		}
		if len(got.ByTask) != c.tasks || samples != c.samples || got.Skipped.Samples != c.skipped {
			t.Errorf("%s: %d tasks, %d samples, %+v", c.file, len(got.ByTask), samples, got.Skipped)
		}
	}
	// MBPP's bare numbers overlap HumanEval's.
	_, err := ReadSamples(testenv.Data(t, "replies/mbpp-qwen2.5-coder-7b.jsonl.gz"), "", both[:1])
	wantMistake(t, err, "is not of humaneval+")
}

func BenchmarkReadPools(b *testing.B) {
	sets := published(b, "humaneval+,mbpp+")
	pools, _ := filepath.Glob(filepath.Join(testenv.Data(b, "pools"), "*"))
	for b.Loop() {
		for _, pool := range pools {
			if _, err := ReadSamples(pool, "", sets); err != nil {
				b.Fatal(err)
			}
		}
	}
}
