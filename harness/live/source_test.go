package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"semvote/datasets"
	"semvote/harness"
	"semvote/harness/prompts"
	"semvote/internal/llm"
	"semvote/internal/llm/llmtest"
	"semvote/internal/usage"
)

const (
	testTasks  = 6
	testVoices = 3
	testN      = 4
	perTask    = testVoices * (testN + 1) // requests
)

// A bench is a plan, a run folder, and a stand-in that keeps the bill.
type bench struct {
	*testing.T
	Plan
	dir    string
	server *llmtest.Server
	source *Source // of the latest run

	mu     sync.Mutex
	meddle func(llmtest.Call, *llmtest.Answer)
	sold   map[llmtest.Call]int
	billed money
}

var testPrice = Price{Input: 2, Output: 12}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, dir: t.TempDir(), sold: map[llmtest.Call]int{}}
	b.server = llmtest.New(t, b.answer)
	b.server.Setenv(t)
	var tasks strings.Builder
	for i := range testTasks {
		fmt.Fprintf(&tasks, `{"task_id": "../T/%d", "prompt": "def f%[1]d(x):\n", "entry_point": "f%[1]d", "canonical_solution": "    return 'secret'", "base_input": [[1]]}`+"\n", i)
	}
	set, err := datasets.OpenFS(fstest.MapFS{"set.jsonl": {Data: []byte(tasks.String())}}, "set.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	b.Plan = Plan{
		Datasets: []*datasets.Dataset{set}, Models: []*Model{b.newModel("a", "low", "high"), b.newModel("b")},
		Prompts: prompts.New(1, 2), N: testN, FirstSeed: 1, Strategies: []Strategy{{Ask: prompts.Sketch}},
	}
	return b
}

func (b *bench) newModel(name string, levels ...string) *Model {
	endpoint, err := llm.Endpoint{Model: "gemini-" + name, Concurrency: 4}.Resolve()
	if err != nil {
		b.Fatal(err)
	}
	return &Model{Name: name, Endpoint: endpoint, Thinking: levels, MaxTokens: 100, Price: &testPrice}
}

func (b *bench) answer(c llmtest.Call) llmtest.Answer {
	a := llmtest.Answer{Text: fmt.Sprint(c.Model, " ", c.Thinking, " ", c.Seed)}
	if c.Schema != "" {
		a.Text = fmt.Sprintf(`{"description": %q, "inputs": ["(1,)", "(nope,)"], "tests": ["assert f0(%d) == f1"]}`, c.Model, c.Seed)
	}
	if strings.Contains(c.Prompt, "secret") {
		b.Error("a prompt shows the reference solution")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.meddle != nil {
		b.meddle(c, &a)
	}
	if a.Status == 0 && !a.Daily {
		cost := testPrice.of(int64(llmtest.Tokens(c.Prompt)), int64(llmtest.Tokens(a.Text)))
		if c.Batched {
			cost, c.Batched = cost/2, false
		}
		b.billed += cost
		if b.sold[c]++; b.sold[c] > 1 {
			b.Errorf("bought twice: %+v", c)
		}
	}
	return a
}

func (b *bench) setMeddle(f func(llmtest.Call, *llmtest.Answer)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.meddle = f
}

func (b *bench) sales() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.sold)
}

// run returns the jobs, sorted. It calls each, if not nil, as they are emitted.
func (b *bench) run(ctx context.Context, each func()) (jobs []harness.Job, err error) {
	b.source = New(b.Plan)
	if _, err := b.source.Check(); err != nil {
		return nil, err
	}
	err = b.source.Jobs(ctx, b.dir, func(job harness.Job) error {
		if jobs = append(jobs, job); each != nil {
			each()
		}
		return nil
	})
	slices.SortFunc(jobs, func(a, b harness.Job) int { return strings.Compare(a.Config+a.Problem.ID, b.Config+b.Problem.ID) })
	return jobs, err
}

// finish runs to the end, and checks how many replies were bought in all.
func (b *bench) finish(sales int) []harness.Job {
	b.Helper()
	jobs, err := b.run(b.Context(), nil)
	if err != nil || b.sales() != sales {
		b.Fatalf("got %v and %d sales, want %d", err, b.sales(), sales)
	}
	if _, spent := b.source.ledger.store.totals(); spent != b.billed {
		b.Fatalf("the store has spent %d, and the server billed %d", spent, b.billed)
	}
	return jobs
}

func directAndBatched(t *testing.T, test func(*bench)) {
	for name, batch := range map[string]bool{"direct": false, "batched": true} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.Batch = batch
			test(b)
		})
	}
}

func TestJobsHoldTheRepliesInOrder(t *testing.T) {
	directAndBatched(t, func(b *bench) {
		b.Tests = 2
		b.setMeddle(func(c llmtest.Call, a *llmtest.Answer) { a.Blocked = c.Seed == 3 })
		jobs := b.finish(testTasks * (perTask + 2*testVoices))
		job := jobs[0]
		got := []any{len(jobs), job.Config, job.Samples, job.Tests, job.Inputs[0].Inputs[0].Args, job.Inputs[0].Dropped}
		want := []any{
			testTasks * testVoices, "set-a-high",
			[]datasets.Sample{{Text: "gemini-a high 1"}, {Text: "gemini-a high 2"}, {Refusal: "blocked"}, {Text: "gemini-a high 4"}},
			[]string{"assert f0(1) == f1", "assert f0(2) == f1"}, "(1,)", 1,
		}
		if diff := cmp.Diff(want, got); diff != "" {
			b.Error(diff)
		}
		var cost float64
		for _, c := range b.source.Configs() {
			cost += c.Cost
		}
		if got := fmt.Sprintf("%.9f", cost); got != fmt.Sprintf("%.9f", b.billed.dollars()) {
			b.Errorf("the configurations cost %s, and the server billed %d", got, b.billed)
		}
	})
}

func TestOnlyWhatIsNewIsBought(t *testing.T) {
	b := newBench(t)
	b.setMeddle(func(c llmtest.Call, a *llmtest.Answer) {
		if c.Seed == 2 && c.MaxTokens == 100 {
			a.Finish = "MAX_TOKENS"
		}
	})
	sales := testTasks * perTask
	first := b.finish(sales)

	t.Setenv("GEMINI_API_KEY", "")
	if diff := cmp.Diff(first, b.finish(sales)); diff != "" {
		t.Errorf("a repeat, with no key: %s", diff)
	}
	b.server.Setenv(t)

	b.N++
	sales += testTasks * testVoices
	b.finish(sales)

	b.Models[0].MaxTokens, b.Models[1].MaxTokens = 50, 200
	sales += testTasks // b's truncated replies
	if jobs := b.finish(sales); jobs[0].Samples[1].Refusal != llm.Truncated || jobs[len(jobs)-1].Samples[1].Refusal != "" {
		t.Errorf("after changing max_tokens: %+v and %+v", jobs[0].Samples, jobs[len(jobs)-1].Samples)
	}

	b.Models[1].Temperature = new(0.5)
	b.finish(sales + testTasks*(b.N+1))
}

func TestSamplingDoesNotWaitForExecution(t *testing.T) {
	b := newBench(t)
	_, err := b.run(t.Context(), sync.OnceFunc(func() {
		for deadline := time.Now().Add(time.Minute); b.sales() < testTasks*perTask; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("sampling stopped while the first job was held")
			}
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
}

func TestCapHoldsAcrossRestarts(t *testing.T) {
	directAndBatched(t, func(b *bench) {
		for _, limit := range []float64{0, 0.006, 0.006, 0.009} {
			b.MaxCost = &limit
			jobs, err := b.run(b.Context(), nil)
			if spent := b.billed.dollars(); !errors.Is(err, harness.ErrPaused) || spent > limit || spent < limit-0.004 {
				b.Fatalf("cap %v: spent %v, and got %v", limit, spent, err)
			}
			// Only the last task can be unfinished.
			if whole := b.sales() / perTask; len(jobs)/testVoices != whole {
				b.Errorf("cap %v: %d jobs from %d replies", limit, len(jobs), b.sales())
			}
		}
		b.MaxCost = nil
		b.finish(testTasks * perTask)
	})
}

func TestQuotaPausesOneModel(t *testing.T) {
	b := newBench(t)
	b.setMeddle(func(c llmtest.Call, a *llmtest.Answer) { a.Daily = c.Model == "gemini-a" })
	jobs, err := b.run(t.Context(), nil)
	if !errors.Is(err, harness.ErrPaused) || !strings.Contains(err.Error(), "come back after") || len(jobs) != testTasks || jobs[0].Config != "set-b" {
		t.Fatalf("got %d jobs and %v", len(jobs), err)
	}
	b.setMeddle(nil)
	b.finish(testTasks * perTask)
}

func TestFailedRequestHoldsUpOnlyItsJob(t *testing.T) {
	directAndBatched(t, func(b *bench) {
		b.setMeddle(func(c llmtest.Call, a *llmtest.Answer) {
			if c.Model == "gemini-b" && strings.Contains(c.Prompt, "f3") && c.Seed == 2 {
				*a = llmtest.Answer{Status: 400, Text: "too long"}
			}
		})
		jobs, err := b.run(b.Context(), nil)
		if !errors.Is(err, harness.ErrIncomplete) || !strings.Contains(err.Error(), "too long") || len(jobs) != testTasks*testVoices-1 {
			b.Fatalf("got %d jobs and %v", len(jobs), err)
		}
		b.setMeddle(nil)
		b.finish(testTasks * perTask)
	})
}

func TestRejectedModelStopsTheOthers(t *testing.T) {
	b := newBench(t)
	b.N = 20
	b.setMeddle(func(c llmtest.Call, a *llmtest.Answer) {
		if c.Model == "gemini-b" {
			*a = llmtest.Answer{Status: 404, Text: "retired"}
		}
	})
	if _, err := b.run(t.Context(), nil); !usage.Is(err) || b.sales() >= testTasks*2*(b.N+1) {
		t.Errorf("got %v after %d sales", err, b.sales())
	}
}

func TestInterruptLosesNoReply(t *testing.T) {
	for _, restartBatched := range []bool{false, true} {
		directAndBatched(t, func(b *bench) {
			ctx, interrupt := context.WithCancel(b.Context())
			defer interrupt()
			b.server.CutBatches(1) // so the ticket gets no id
			b.setMeddle(func(llmtest.Call, *llmtest.Answer) {
				if len(b.sold) == 20 {
					interrupt()
				}
			})
			if _, err := b.run(ctx, nil); !errors.Is(err, context.Canceled) {
				b.Fatalf("got %v", err)
			}
			b.Batch = restartBatched
			b.finish(testTasks * perTask)
			if left, _ := filepath.Glob(filepath.Join(b.dir, "replies", "batches", "*")); len(left) > 0 {
				b.Errorf("tickets are left: %q", left)
			}
		})
	}
}

func TestWriterServesAllConfigurations(t *testing.T) {
	b := newBench(t)
	b.Writer = b.newModel("writer")
	sales := testTasks * (testVoices*testN + 1)
	for _, job := range b.finish(sales) {
		if got := job.Inputs[0].Inputs[0].Sketch; got != "gemini-writer" {
			t.Fatalf("%s has the inputs of %s", job.Config, got)
		}
	}

	b.Models, b.Tests = nil, 1
	b.Pools = []harness.Pool{{Name: "pool", Samples: map[string][]datasets.Sample{"../T/0": {{Text: "recorded"}}}}}
	jobs := b.finish(sales + 1)
	if len(jobs) != 1 || jobs[0].Samples[0].Text != "recorded" || len(jobs[0].Inputs[0].Inputs) != 1 || len(jobs[0].Tests) != 1 {
		t.Errorf("a pool's jobs: %+v", jobs)
	}
}

func TestStoreAfterACrashOrAnEdit(t *testing.T) {
	b := newBench(t)
	b.finish(testTasks * perTask)
	path := filepath.Join(b.dir, "replies", "b", "___T_0.jsonl")
	edit := func(change func(string) string) {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(path, []byte(change(string(data))), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, change := range []func(string) string{
		func(s string) string { return s + `{"model": "b", "te` },
		strings.TrimSpace,
	} {
		edit(change)
		for range 2 {
			b.N++
			b.finish(testTasks * testVoices * (b.N + 1))
		}
	}
	edit(func(s string) string { return "\n{oops\n" + s })
	if _, err := b.run(t.Context(), nil); !usage.Is(err) || !strings.Contains(err.Error(), path+":2:") {
		t.Errorf("got %v", err)
	}
}

func TestDryRunCountsWhatIsThenBought(t *testing.T) {
	b := newBench(t)
	b.finish(testTasks * perTask)
	b.N, b.Tests, b.Models = testN+2, 1, b.Models[:1]
	e, err := DryRun(New(b.Plan), b.dir)
	if err != nil || e.Unused != testTasks*(testN+1) || e.Total.Candidates != testTasks*2*b.N || e.Total.Low <= 0 || e.Total.Low >= e.Total.High {
		t.Fatalf("got %+v, %v", e, err)
	}
	b.finish(testTasks*perTask + e.Total.ToBuy)
}

func TestKeyFollowsThePlan(t *testing.T) {
	seen := map[string]string{}
	for name, change := range map[string]func(*Plan){
		"nothing":     func(*Plan) {},
		"n":           func(p *Plan) { p.N++ },
		"tests":       func(p *Plan) { p.Tests++ },
		"seed":        func(p *Plan) { p.FirstSeed++ },
		"shape":       func(p *Plan) { p.Prompts = prompts.New(2, 1) },
		"strategy":    func(p *Plan) { p.Strategies[0].Ask = prompts.Direct },
		"level":       func(p *Plan) { p.Models[0].Thinking[0] = "medium" },
		"temperature": func(p *Plan) { p.Models[0].Temperature = new(0.0) },
		"max_tokens":  func(p *Plan) { p.Models[0].MaxTokens++ },
		"writer":      func(p *Plan) { p.Models, p.Writer = p.Models[:1], p.Models[1] },
	} {
		b := newBench(t)
		change(&b.Plan)
		key, err := New(b.Plan).Key()
		if err != nil || seen[key] != "" {
			t.Errorf("changing %s gives the key of changing %s (error %v)", name, seen[key], err)
		}
		seen[key] = name
	}
}

func TestCheck(t *testing.T) {
	for want, spoil := range map[string]func(*Plan){
		"needs a price":        func(p *Plan) { p.MaxCost, p.Models[1].Price = new(5.0), nil },
		"add max_tokens":       func(p *Plan) { p.MaxCost, p.Models[1].MaxTokens = new(5.0), 0 },
		"needs the Gemini API": func(p *Plan) { p.Batch, p.Models[1].Endpoint.Provider = true, llm.Vertex },
		`both be "set-a-low"`:  func(p *Plan) { p.Models[1].Name = "a-low" },
	} {
		b := newBench(t)
		spoil(&b.Plan)
		if _, err := b.run(t.Context(), nil); !usage.Is(err) || !strings.Contains(err.Error(), want) || b.sales() > 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
