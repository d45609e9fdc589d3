package report

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"semvote/internal/table"
	"semvote/internal/testenv"
	"semvote/results"
	"semvote/results/report/document"
)

// markup means something in every format but plain text.
const markup = ` </script><b id="injected">|[x](y) \input{z} & 5% _^$#~` + "\x1b[2J\u202e模"

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func contains(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, w := range wanted {
		if !strings.Contains(text, w) {
			t.Errorf("%s lacks %q:\n%.3000s", what, w, text)
		}
	}
}

func (r *Report) table(t *testing.T, id string) *table.Table {
	t.Helper()
	for block := range r.Document.Blocks() {
		if found, ok := block.(*document.Table); ok && found.ID == id {
			return found.Plain()
		}
	}
	t.Fatalf("no table %s", id)
	return nil
}

func changed(w world, change func(*world)) world {
	change(&w)
	return w
}

func TestEveryShapeOfRun(t *testing.T) {
	a, b := ordinary("a"), ordinary("b")
	grading := func(w *world) { w.strategies = nil }
	var many []world
	for i := range maxChartRows + 1 {
		many = append(many, changed(ordinary(fmt.Sprint("c", i)), func(w *world) { w.tasks, w.samples, w.strategies = 2, 2, w.strategies[:1] }))
	}
	for name, tc := range map[string]struct {
		partial bool
		worlds  []world
		want    []string
	}{
		"one configuration": {worlds: []world{a}, want: []string{"Use consensus", "a, sketch inputs", "## Input strategies", "cannot be shown"}},
		"many":              {worlds: many, want: []string{"49 configurations pooled", "| c48 |"}},
		"thinking":          {worlds: paperLike(), want: []string{"figures/thinking-accuracy.svg", "low → high", "| total known | 3,600 | 3,102,000 | 9.30 |"}},
		"graded":            {worlds: []world{changed(a, grading)}, want: []string{"pass@1 of a is", "only grades", "OVERFIT"}},
		"two graded":        {worlds: []world{changed(a, grading), changed(b, grading)}, want: []string{"runs from"}},
		"partial":           {partial: true, worlds: []world{a, changed(b, func(w *world) { w.tasks = 1 })}, want: []string{"paused before its last task"}},
		"nothing yet":       {partial: true, want: []string{"No task is finished yet."}},
		"one sample":        {worlds: []world{changed(a, func(w *world) { w.samples = 1 })}, want: []string{"nothing to choose"}},
		"no samples":        {worlds: []world{changed(a, func(w *world) { w.samples = 0 })}, want: []string{"nothing to choose"}},
		"three tasks":       {worlds: []world{changed(a, func(w *world) { w.tasks = 3 })}, want: []string{"No rule is a clear choice"}},
		"unlike strategies": {worlds: []world{changed(a, func(w *world) { w.strategies = []string{"direct"} }), b}, want: []string{"cannot be pooled"}},
	} {
		t.Run(name, func(t *testing.T) {
			report := written(t, results.Manifest{Partial: tc.partial}, tc.worlds...)
			dir := report.run.Dir
			markdown, latex := read(t, dir, MarkdownFile), read(t, dir, LaTeXFile)
			contains(t, "report.md", strings.ReplaceAll(markdown, `\`, ""), tc.want...)
			if bad := regexp.MustCompile(`.*(NaN|Inf\b|%!).*`).FindString(markdown); bad != "" {
				t.Errorf("report.md has %q", bad)
			}
			files := regexp.MustCompile(`(figures|latex)/[^)}]+`).FindAllString(markdown+latex, -1)
			if slices.Sort(files); len(slices.Compact(slices.Clone(files))) < len(files) {
				t.Errorf("two parts share a file: %v", files)
			}
			for _, file := range files {
				read(t, dir, file)
			}
		})
	}
}

// Scores that the report works out task by task must be those that the run stores.
func TestAgreesWithTheTables(t *testing.T) {
	report, err := New(newRun(t, results.Manifest{}, ordinary("a"), changed(ordinary("b"), func(w *world) { w.samples, w.tasks = 4, 45 })))
	check(t, err)
	s := report.study
	for key, a := range s.overall.accuracy {
		if e := s.estimate(s.configs, score(key, results.Plus)); e.Mean != a.Plus || e.Low != a.PlusLow {
			t.Errorf("%v scores %+v, and the run has %+v", key, e, a)
		}
	}
	for _, axis := range []string{results.AxisD, results.AxisN} {
		key := sweepKey{s.main(semantic), axis}
		if len(s.overall.sweeps[key]) < 4 {
			t.Fatalf("sweep %s is short", axis)
		}
		for _, row := range s.overall.sweeps[key] {
			if got := score(key.at(row.Size), results.Base).mean(s.configs); got != row.Base {
				t.Errorf("%s = %d scores %v, and the run has %v", axis, row.Size, got, row.Base)
			}
		}
	}
}

func TestConfidenceCurve(t *testing.T) {
	key, right, wrong := series{"sketch", semantic}, letter(results.Solved), letter(results.Outvoted)
	c := &config{tasks: make([]results.TaskRow, 5), marks: map[series][]mark{key: {
		{plus: wrong, confidence: -1}, {plus: wrong, confidence: 40}, {plus: right, confidence: 40}, {plus: right, confidence: 100}, {plus: right, confidence: 100},
	}}}
	got := (&study{overall: newScope("", c)}).cuts(key)
	if want := []cut{{0, 1, 0.6}, {40, 0.8, 0.75}, {100, 0.4, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTextStaysText(t *testing.T) {
	w := changed(ordinary("a"+markup), func(w *world) { w.text, w.config.Dataset, w.strategies = markup, markup, []string{markup, "fuzz"} })
	report := written(t, results.Manifest{Warnings: []string{markup}, Notes: []string{markup}, Python: markup}, w, changed(w, func(w *world) { w.config.Name = "b" }))
	var terminal bytes.Buffer
	check(t, report.Text(&terminal))
	dir := report.run.Dir
	body, _, _ := strings.Cut(read(t, dir, HTMLFile), "<dialog") // TestClickThrough covers the script's part
	for name, tc := range map[string]struct {
		text   string
		active []string
	}{
		"the terminal": {terminal.String(), nil},
		HTMLFile:       {body, []string{`<b id=`}},
		MarkdownFile:   {read(t, dir, MarkdownFile), []string{`><b`, `[x](y)`}},
		LaTeXFile:      {read(t, dir, LaTeXFile) + read(t, dir, "latex/accuracy-plus.tex"), []string{`\input{z}`, `5% _`}},
		"a figure":     {read(t, dir, "figures/labels.svg"), []string{`</script>`}},
	} {
		for _, active := range append(tc.active, "\x1b", "\u202e") {
			if strings.Contains(tc.text, active) {
				t.Errorf("%s has %q", name, active)
			}
		}
	}

	latex := exec.Command(testenv.Program(t, "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", LaTeXFile)
	latex.Dir = dir
	if out, err := latex.CombinedOutput(); err != nil {
		t.Errorf("pdflatex: %v\n%s", err, out)
	}
}

func TestPageKeepsToItsRoom(t *testing.T) {
	report, err := New(newRun(t, results.Manifest{}, changed(ordinary("a"), func(w *world) { w.tasks = 400 })))
	check(t, err)
	whole, err := report.html(taskRoom)
	check(t, err)
	cut, err := report.html(20_000)
	check(t, err)
	const notice = "To keep this page small"
	if len(cut) > len(whole)-30_000 || !bytes.Contains(cut, []byte(notice)) || bytes.Contains(whole, []byte(notice)) {
		t.Errorf("the page has %d bytes whole and %d cut; only the cut one should say so", len(whole), len(cut))
	}
}

func TestRewritingKeepsOnlyTheUsersFiles(t *testing.T) {
	old := written(t, results.Manifest{}, ordinary("a"))
	dir := old.run.Dir
	if !Current(old.run) {
		t.Error("a fresh report is not current")
	}
	check(t, os.WriteFile(filepath.Join(dir, "figures/mine.svg"), nil, 0o666))
	report, err := New(newRun(t, results.Manifest{}, changed(ordinary("a"), func(w *world) { w.strategies = nil })))
	check(t, err)
	check(t, report.Write(dir))
	if Current(old.run) {
		t.Error("another run's report passes for the folder's own")
	}
	got, _ := filepath.Glob(filepath.Join(dir, "figures/*"))
	for i := range got {
		got[i] = filepath.Base(got[i])
	}
	if want := []string{"labels.pdf", "labels.svg", "mine.svg"}; !slices.Equal(got, want) {
		t.Errorf("figures: got %v, want %v", got, want)
	}
}

func TestAbstentionsExplainMajoritysLoss(t *testing.T) {
	report, err := New(newRun(t, results.Manifest{}, changed(ordinary("a"), func(w *world) { w.sloppy = 0 })))
	check(t, err)
	rows := report.table(t, "majority").Rows
	if fuzz := rows[1]; fuzz[1] != "20.0" || !strings.HasPrefix(fuzz[2], "+20.0 [") || fuzz[3] != "+20.0" || fuzz[4] != "0.0" {
		t.Errorf("got %q", fuzz)
	}
}
