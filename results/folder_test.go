//go:build unix

package results

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"semvote/internal/usage"
)

func tiny(seed uint64) shape { return shape{configs: 1, tasks: 2, samples: 3, seed: seed} }

// TestRewriter is the other process of the tests below. It replaces one run by
// another, again and again, with its files limited in size.
func TestRewriter(t *testing.T) {
	dir, limit, ok := strings.Cut(os.Getenv("RESULTS_REWRITE"), "|")
	if !ok {
		t.Skip("run by other tests")
	}
	size, _ := strconv.ParseUint(limit, 10, 64)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}))
	for seed := range uint64(500) {
		fmt.Println("writing")
		must(t, tiny(seed+1).write(dir))
	}
}

func rewriter(dir string, limit int) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^TestRewriter$")
	cmd.Env = append(os.Environ(), fmt.Sprintf("RESULTS_REWRITE=%s|%d", dir, limit))
	return cmd
}

// whole checks that r holds the units that its manifest promises.
func whole(t *testing.T, r *Run) {
	t.Helper()
	seed, _ := strconv.ParseUint(r.Manifest.Key, 10, 64)
	var want []*Unit
	tiny(seed).each(func(u *Unit) { want = append(want, u) })
	same(t, "units", units(t, r, nil), want)
}

func TestKilledWhileReplacingARun(t *testing.T) {
	dir := t.TempDir()
	start := time.Now()
	must(t, tiny(0).write(dir))
	took, rng, unfinished := time.Since(start), rand.New(rand.NewPCG(1, 1)), 0
	for range 50 {
		cmd := rewriter(dir, 1<<30)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, _ = bufio.NewReader(out).ReadString('\n')
		time.Sleep(time.Duration(rng.Float64() * 3 * float64(min(took, 40*time.Millisecond))))
		if r, err := Open(dir); err == nil { // a reader that meets the writer
			whole(t, r)
			r.Close()
		}
		must(t, cmd.Process.Kill())
		_ = cmd.Wait()

		if r, err := Open(dir); err == nil {
			whole(t, r)
			r.Close()
		} else if unfinished++; !strings.Contains(err.Error(), "holds no finished run") {
			t.Fatal(err)
		}
	}
	t.Logf("%d of 50 kills left no finished run", unfinished)
	must(t, tiny(0).write(dir))
	whole(t, open(t, dir))
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); len(left) != 2 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestNoRoomKeepsTheEarlierRun(t *testing.T) {
	dir := t.TempDir()
	must(t, tiny(0).write(dir))
	for _, limit := range []int{0, 500, 2000} {
		if out, _ := rewriter(dir, limit).CombinedOutput(); !strings.Contains(string(out), "writing the tables") {
			t.Fatalf("with room for %d bytes: %s", limit, out)
		}
		r := open(t, dir)
		same(t, "key", r.Manifest.Key, "0")
		whole(t, r)
	}
}

func TestAnOpenRunSurvivesItsReplacement(t *testing.T) {
	r := tiny(0).run(t)
	must(t, tiny(1).write(r.Dir))
	whole(t, r)
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"manifest.json", "", "holds no finished run"},
		{"manifest.json", `{"format": 2, "tables": "of another kind"}`, "has format 2, and this semvote reads formats up to 1"},
		{"manifest.json", `{"name": "a web app"}`, "is not semvote's"},
		{"manifest.json", `{"format": 1, "seed`, "is damaged"},
		{"tables/picks.arrow", "", "picks.arrow is damaged"},
		{"tables/outcomes.arrow", "ARROW1", "it has 6 bytes"},
	} {
		dir := t.TempDir()
		must(t, tiny(0).write(dir))
		must(t, os.Remove(filepath.Join(dir, c.file)))
		if c.content != "" {
			must(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o666))
		}
		if _, err := Open(dir); !usage.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAChangedByteIsNeverReadAsData(t *testing.T) {
	dir := t.TempDir()
	must(t, tiny(0).write(dir))
	path := tablePath(dir, string(Verdicts))
	good, err := os.ReadFile(path)
	must(t, err)
	for i := 0; i < len(good); i += 23 {
		bad := append([]byte(nil), good...)
		bad[i] ^= 0x41
		must(t, os.WriteFile(path, bad, 0o666))
		if _, err := Verdicts.Read(open(t, dir)); !usage.Is(err) || !strings.Contains(err.Error(), "verdicts.arrow is damaged") {
			t.Fatalf("byte %d: got %v", i, err)
		}
	}
}
