package explain

import (
	"cmp"
	"strings"
	"testing"

	"semvote/internal/usage"
	"semvote/results"
)

func TestFind(t *testing.T) {
	a, b, c := unit(0, 1, 1), unit(0, 0), unit(0)
	a.Config, b.Config, c.Config, c.TaskID = "a", "b", "b", "Task/2"
	dir := t.TempDir()
	w, err := results.Create(dir, results.Plan{Configs: []string{"a", "b"}, Tasks: []string{"Task/1", "Task/2"}, Strategies: []string{"sketch"}})
	if err == nil {
		err = cmp.Or(w.Add(a), w.Add(b), w.Add(c), w.Commit(results.Manifest{}, nil))
	}
	if err != nil {
		t.Fatal(err)
	}
	r, err := results.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()

	for _, tc := range []struct {
		task    string
		configs []string
		opt     Options
		want    string // each configuration with the fate of its first rule's pick, or part of an error
	}{
		{task: "Task/1", want: "a outvoted, b solved"},
		{task: "task_01", configs: []string{"B"}, want: "b solved"},
		{task: "Task/3", want: "Task/3"},
		{task: "Task/2", configs: []string{"a"}, want: "none of the configurations"},
		{task: "Task/1", configs: []string{"z"}, want: "it has a, b"},
		{task: "Task/1", opt: Options{Strategies: []string{"fuzz"}}, want: "it has sketch"},
		{task: "Task/1", opt: Options{Samples: []int{3}}, want: "no sample 3"},
	} {
		tasks, err := Find(r, tc.task, tc.configs, tc.opt)
		var got []string
		for _, task := range tasks {
			got = append(got, task.Config+" "+string(task.Strategies[0].Picks[0].PlusFate))
		}
		if strings.Join(got, ", ") != tc.want && !(usage.Is(err) && strings.Contains(err.Error(), tc.want)) {
			t.Errorf("%s in %v: got %q and error %v, want %q", tc.task, tc.configs, got, err, tc.want)
		}
	}
}
