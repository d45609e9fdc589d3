package results

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"semvote/internal/table"
	"semvote/internal/usage"
)

func compare(t *testing.T, r *Run, q Query) *Comparison {
	t.Helper()
	c, err := r.Compare(q)
	must(t, err)
	return c
}

func text(t *testing.T, tables []*table.Table) string {
	t.Helper()
	var b strings.Builder
	must(t, table.Print(&b, tables...))
	return b.String()
}

func pickFile(t *testing.T, content string) []PickFile {
	t.Helper()
	path := filepath.Join(t.TempDir(), "picks.jsonl")
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return []PickFile{{"mine", path}}
}

func TestComputingAgainGivesTheStoredTables(t *testing.T) {
	r := small.run(t)
	stored := compare(t, r, Query{Complete: true}).Standing
	same(t, "stored significance", stored.Significance, read(t, r, Significances))

	again := compare(t, r, Query{Complete: true, D: []int{99}}).Sizes[0]
	again.D = 0
	same(t, "picked again", again, stored)

	rules := []string{"semantic", "FIRST ", "semantic"}
	named := compare(t, r, Query{Complete: true, Aggregators: rules, Configs: small.plan().Configs}).Standing
	named.Significance = slices.DeleteFunc(named.Significance, func(s Significance) bool { return s.ConfigB != "" })
	same(t, "two rules", named, compare(t, r, Query{Complete: true, Aggregators: rules}).Standing)
	for _, s := range named.Significance {
		if s.StrategyB == "" && s.PHolm != s.PTest {
			t.Errorf("a family of one was corrected: %+v", s)
		}
	}
}

func TestSizesAgreeWithTheSweeps(t *testing.T) {
	r := small.run(t)
	sweeps, matched := read(t, r, Sweeps), 0
	for axis, q := range map[string]Query{AxisD: {D: []int{2, 5}}, AxisN: {N: []int{5, 1}}} {
		for _, st := range compare(t, r, q).Sizes {
			for _, a := range st.Accuracy {
				for _, s := range sweeps {
					if s.Axis == axis && s.Size == st.D+st.N && s.Config == a.Config && s.Strategy == a.Strategy && s.Aggregator == a.Aggregator {
						same(t, "score", []any{a.Plus, a.ExpectedBase, a.Abstained}, []any{s.Plus, s.ExpectedBase, s.Abstained})
						matched++
					}
				}
			}
			if oracle, random := st.Accuracy[len(st.Accuracy)-1], st.Accuracy[len(st.Accuracy)-2]; (st.N == 1) != (oracle.Plus == random.Plus) {
				t.Errorf("at %s the oracle has %v and random %v", st.size(), oracle.Plus, random.Plus)
			}
		}
	}
	if matched < 100 {
		t.Errorf("only %d rows were compared", matched)
	}
}

func TestConfigurationsOfAGradedRun(t *testing.T) {
	var all []*Unit
	for i := range 12 {
		strong, weak := paperUnit(taskName(i), "Pa", "Pa"), paperUnit(taskName(i+1), "Pa", "Ba")
		strong.Config, weak.Config, strong.Probes, weak.Probes = "strong", "weak", nil, nil
		all = slices.Concat([]*Unit{strong}, all, []*Unit{weak})
	}
	r := writeUnits(t, Plan{}, append(all, &Unit{Config: "apart", TaskID: "Other/1"})...)
	c := compare(t, r, Query{Configs: []string{"weak", "strong"}})
	base, plus := c.Significance[0], c.Significance[1]
	same(t, "plus", []any{plus.Config, plus.ConfigB, plus.Tasks, plus.Dropped, plus.Diff, plus.Losses, plus.Significant(), base.Significant()},
		[]any{"weak", "strong", 11, 2, -0.5, 11, true, false})
	if out := text(t, c.Tables()); !strings.Contains(out, "only one of weak and strong has them: 2.") {
		t.Errorf("the dropped tasks are not told:\n%s", out)
	}
	if _, err := r.Compare(Query{Configs: []string{"weak", "apart"}}); !usage.Is(err) {
		t.Errorf("configurations without a shared task: got %v", err)
	}
	if _, err := r.OracleGap(Query{}); !usage.Is(err) {
		t.Errorf("an oracle gap without picks: got %v", err)
	}

	own := pickFile(t, `{"config": "weak", "task_id": "Task/1", "sample": 0}`)
	same(t, "a user's rule", compare(t, r, Query{Configs: []string{"weak"}, Picks: own}).Accuracy[0].Plus, 1.0/12)
}

func TestOwnPicksJoinTheTables(t *testing.T) {
	r := small.run(t)
	var copied strings.Builder
	must(t, r.Export(&copied, Export{Table: "picks", Aggregators: []string{"majority"}}))
	q := Query{Aggregators: []string{"majority"}, Picks: pickFile(t, copied.String()), Complete: true}

	c := compare(t, r, q)
	mine, majority := c.PooledAccuracy[1], c.PooledAccuracy[0]
	same(t, "accuracy", []any{mine.Aggregator, mine.Plus, mine.BaseLow, mine.Abstained}, []any{"mine", majority.Plus, majority.BaseLow, majority.Abstained})
	s := c.PooledSignificance[0]
	same(t, "significance", []any{s.A, s.B, s.Wins + s.Losses, s.PHolm}, []any{"majority", "mine", 0, 1.0})

	g, err := r.OracleGap(q)
	must(t, err)
	g.Pooled[0].Aggregator, g.Pooled[1].Aggregator = "mine", "mine"
	same(t, "oracle gap", g.Pooled[4:6], g.Pooled[:2])
}

func TestOwnPicksAreNeverOutOfSight(t *testing.T) {
	r := small.run(t)
	own := pickFile(t, `{"config": "model-1", "strategy": "fuzz", "task_id": "Task/1", "sample": 0}`)
	if out := text(t, compare(t, r, Query{Picks: own}).Tables()); !strings.Contains(out, "fuzz inputs") || !strings.Contains(out, " mine ") {
		t.Errorf("got:\n%s", out)
	}
	if _, err := r.Compare(Query{Picks: own, Configs: []string{"model-0"}}); !usage.Is(err) {
		t.Errorf("picks for another configuration: got %v", err)
	}
}

func TestPickFilesAsPeopleWriteThem(t *testing.T) {
	r := paperRun(t)
	for _, content := range []string{
		`{"config": "c", "task_id": "solved", "strategy": "s", "sample": 1}` + "\n" + `{"task_id": "blind", "sample": null}` + "\n",
		"\ufeff" + `{"Task_ID": "solved", "config": "C", "sample": 1.0}` + "\r\n\r\n" + `{"task_id": "blind", "sample": null}`,
		`[{"task_id": "Solved ", "sample": "1", "why": "unknown fields pass"}, {"task_id": "blind", "sample": NaN}]`,
	} {
		c := compare(t, r, Query{Aggregators: []string{"mine"}, Picks: pickFile(t, content)})
		same(t, content, []any{c.Accuracy[0].Plus, c.Accuracy[0].Abstained, c.Notes},
			[]any{0.2, 4, []string{"Tasks that mine has no line for count as abstentions: 3."}})
	}
}

func TestWrongQueries(t *testing.T) {
	r := small.run(t)
	line := func(fields string) Query {
		return Query{Picks: pickFile(t, "\n"+`{"config": "model-0", "strategy": "fuzz", `+fields+"}")}
	}
	for want, q := range map[string]Query{
		`no aggregator "semantik"; it has consensus`: {Aggregators: []string{"semantik"}},
		`no configuration "gpt"; it has model-0`:     {Configs: []string{"gpt"}},
		`no input strategy "direct"; it has sketch`:  {Strategies: []string{"direct"}},
		"unknown tier":             {Tier: "extra"},
		"from 1 up":                {N: []int{0}},
		"is taken":                 {Picks: []PickFile{{"first", "x"}}},
		"cannot be made again":     {Picks: []PickFile{{"mine", "x"}}, D: []int{1}},
		"absent.jsonl":             {Picks: []PickFile{{"mine", "absent.jsonl"}}},
		"has no picks":             {Picks: pickFile(t, "\n")},
		"picks.jsonl:1: no config": {Picks: pickFile(t, `{"task_id": "Task/1", "sample": 1}`)},
		`picks.jsonl:2: model-0 has no task "Task/41`: line(`"task_id": "Task/41", "sample": 1`),
		"sample is 8: give a number from 0 to 7":      line(`"task_id": "Task/1", "sample": 8`),
		"sample is -1":                                line(`"task_id": "Task/1", "sample": -1`),
		"sample is 1.5":                               line(`"task_id": "Task/1", "sample": 1.5`),
		"no sample among":                             line(`"task_id": "Task/1", "pick": 1`),
		"picks.jsonl:2: a second pick":                {Picks: pickFile(t, strings.Repeat(`{"config": "model-0", "strategy": "fuzz", "task_id": "Task/1", "sample": 1}`+"\n", 2))},
	} {
		if _, err := r.Compare(q); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTablesAsPrinted(t *testing.T) {
	r := paperRun(t)
	gap, err := r.OracleGap(Query{})
	must(t, err)
	grades, err := r.Grades()
	must(t, err)
	got := text(t, slices.Concat(compare(t, r, Query{Complete: true}).Tables(), compare(t, r, Query{N: []int{1, 2}}).Tables(), gap.Tables(), grades.Tables()))
	want, err := os.ReadFile("testdata/paper.txt")
	must(t, err)
	if got != string(want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestManyConfigurationsFitOneScreen(t *testing.T) {
	for _, strategies := range [][]string{nil, {"sketch", "direct", "fuzz", "examples"}} {
		r := shape{configs: 30, tasks: 2, samples: 2, inputs: 2, strategies: strategies}.run(t)
		tables, err := r.Summary()
		must(t, err)
		out := text(t, tables)
		lines := strings.Split(out, "\n")
		widest := slices.MaxFunc(lines, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		if len(lines) > 45 || len(widest) > 120 || !strings.Contains(out, "\npooled ") || !strings.Contains(out, fmt.Sprint(30-screenRows, " more")) {
			t.Errorf("got:\n%s", out)
		}
	}
}
