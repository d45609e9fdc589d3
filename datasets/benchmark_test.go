package datasets

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"semvote/internal/pyvalue"
	"semvote/internal/testenv"
	"semvote/internal/usage"
)

func published(t testing.TB, spec string) []*Dataset {
	t.Helper()
	t.Setenv("SEMVOTE_DATA", testenv.Data(t, "benchmarks"))
	sets, err := Open(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return sets
}

func TestPublishedBenchmarks(t *testing.T) {
	sets := published(t, "HumanEval, mbpp+,humaneval_plus")
	if len(sets) != 2 || len(sets[0].Problems) != 164 || len(sets[1].Problems) != 378 {
		t.Fatalf("got %s", describe(sets))
	}
	firstInputs := map[string]string{
		"HumanEval/0": "([1.0, 2.0, 3.9, 4.0, 5.0, 2.2], 0.3)",
		"Mbpp/2":      "((3, 4, 5, 6), (5, 7, 4, 10))",
		"Mbpp/106":    "([5, 6, 7], (9, 10))",
		"Mbpp/124":    "(0.0, 1j)",
		"Mbpp/252":    "((1+0j),)",
	}
	special, all := 0, sha256.New()
	for _, d := range sets {
		for _, p := range d.Problems {
			o, err := d.Oracle(p.ID)
			if err != nil {
				t.Fatal(err)
			}
			if want, ok := firstInputs[p.ID]; ok && pyvalue.Preview(o.Base[0], 99) != want {
				t.Errorf("%s starts with %s, want %s", p.ID, pyvalue.Preview(o.Base[0], 99), want)
			}
			if o.Match != "" {
				special++
			}
			all.Write(slices.Concat(slices.Concat(o.Base, o.Plus)...))
		}
	}
	if special != 13 {
		t.Errorf("%d special oracles, want 13", special)
	}
	// From EvalPlus 0.3.1's own loaders: marshal.dumps(tuple(input), 2) of
	// each task's base and plus inputs, in file order.
	if got := fmt.Sprintf("%x", all.Sum(nil)); got != "27677942862f933927839959e925c16dbee1abd941d79acddf0e025dd55ed0d5" {
		t.Errorf("the inputs are not EvalPlus's: SHA-256 %s", got)
	}
}

// serve returns a benchmark of one task, whose server answers with *body.
func serve(t *testing.T) (b *benchmark, body *atomic.Value, requests *atomic.Int32) {
	t.Setenv("SEMVOTE_DATA", "")
	t.Setenv("SEMVOTE_CACHE", t.TempDir())
	body, requests = new(atomic.Value), new(atomic.Int32)
	body.Store(zipped(addTask))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); body.Load() == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, body.Load())
	}))
	t.Cleanup(server.Close)
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(addTask)))
	return &benchmark{name: "tiny+", file: "Tiny.jsonl", version: "v1", url: server.URL, sha256: sum}, body, requests
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	fmt.Fprint(w, text)
	w.Close()
	return b.String()
}

func TestDownloadsOnceAndMendsTheCache(t *testing.T) {
	b, _, requests := serve(t)
	open := func(wantRequests int32) {
		t.Helper()
		if d, err := b.open(t.Context()); err != nil || d.Problems[0].Entry != "add" || requests.Load() != wantRequests {
			t.Fatalf("%v, after %d requests", err, requests.Load())
		}
	}
	open(1)
	open(1)
	_, path, _ := b.local()
	os.WriteFile(path, []byte(strings.Replace(addTask, "a + b", "a - b", 1)), 0o644)
	open(2)
}

func TestBadDownloadIsNotKept(t *testing.T) {
	b, body, _ := serve(t)
	for answer, want := range map[string]string{"": "404", "<html>Sign in": "not the pinned", zipped(addTask)[:50]: "cut short"} {
		body.Store(answer)
		_, err := b.open(t.Context())
		if err == nil || usage.Is(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "SEMVOTE_DATA") {
			t.Errorf("got %v, want a fault with %s", err, want)
		}
		if kept, _ := filepath.Glob(filepath.Join(os.Getenv("SEMVOTE_CACHE"), "*", "*")); len(kept) > 0 {
			t.Errorf("kept %v", kept)
		}
	}
}

func TestDataFolder(t *testing.T) {
	b, _, requests := serve(t)
	dir := t.TempDir()
	t.Setenv("SEMVOTE_DATA", dir)
	_, err := b.open(t.Context())
	wantMistake(t, err, "has no Tiny.jsonl or Tiny.jsonl.gz")
	os.WriteFile(filepath.Join(dir, "Tiny.jsonl.gz"), []byte(zipped(addTask)), 0o644)
	if _, err := b.open(t.Context()); err != nil {
		t.Error(err)
	}
	os.WriteFile(filepath.Join(dir, "Tiny.jsonl"), []byte(addTask+"\n"), 0o644)
	_, err = b.open(t.Context())
	wantMistake(t, err, "Tiny.jsonl: not tiny+ v1")
	if requests.Load() > 0 {
		t.Error("downloaded in spite of SEMVOTE_DATA")
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		published(b, "humaneval+,mbpp+")
	}
}
