package patch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"semvote/internal/label"
)

// A Finding is one trial of the task itself.
type Finding struct {
	Result
	Expect  label.Label `json:"expect,omitempty"`
	Problem string      `json:"problem,omitempty"` // empty if the trial went as it should
}

// A Checkup says whether a task can tell good patches from bad ones.
type Checkup struct {
	Sound    bool      `json:"sound"`
	Findings []Finding `json:"findings"` // the unpatched code, then each control
	Warnings []string  `json:"warnings"`
}

const noSymptom = "the unpatched code passes the visible tests, so they do not show the bug; add a visible test that does"

// Check grades the unpatched code and the controls.
func (g *Grader) Check(ctx context.Context) (Checkup, error) {
	task := g.tools.task
	warnings, err := g.tree.warnings()
	if err != nil {
		return Checkup{}, err
	}
	var controls []Diff
	for _, control := range task.Controls {
		text, err := readText(task.path(control.Patch))
		if err != nil {
			return Checkup{}, err
		}
		controls = append(controls, Diff{control.Patch, text})
	}
	unpatched, err := g.gradeChange(ctx, change{})
	if err != nil {
		return Checkup{}, err
	}
	unpatched.Patch = "(unpatched)"
	first := Finding{Result: unpatched}
	if unpatched.Visible.Passed {
		first.Problem = noSymptom
	}
	findings := []Finding{first}
	err = g.GradeAll(ctx, controls, func(r Result) error {
		expect := task.Controls[len(findings)-1].Expect
		findings = append(findings, Finding{r, expect, problem(r, expect)})
		return nil
	})
	sound := !slices.ContainsFunc(findings, func(f Finding) bool { return f.Problem != "" })
	return Checkup{sound, findings, warnings}, err
}

func problem(r Result, expect label.Label) string {
	switch {
	case r.Label == label.Pass && expect == label.Overfit:
		return fmt.Sprintf("the oracle is too weak: the known overfit %s passes it; add a hidden test that it fails", r.Patch)
	case r.Label != expect:
		return fmt.Sprintf("%s should be %s, and is %s", r.Patch, expect, r.Label)
	case expect == label.Overfit && r.Hidden.Reason == NotCompiled:
		return fmt.Sprintf("%s is OVERFIT only because the oracle does not compile with it", r.Patch)
	}
	return ""
}

func (t *tree) warnings() ([]string, error) {
	warnings, err := t.leaks()
	for _, want := range []struct {
		label.Label
		unknown string
	}{{label.Overfit, "the oracle catches anything"}, {label.Pass, "any patch can pass"}} {
		if !slices.ContainsFunc(t.task.Controls, func(c Control) bool { return c.Expect == want.Label }) {
			warnings = append(warnings, fmt.Sprintf("no control expects %s, so nothing shows that %s", want.Label, want.unknown))
		}
	}
	return warnings, err
}

// A shorter line, such as `return true;`, gives nothing away.
const tellingLength = 16

// leaks finds lines of the oracle in the prompt and the hints, spacing aside.
// A line that the model is shown anyway is no secret.
func (t *tree) leaks() ([]string, error) {
	symptom, err := t.symptom()
	if err != nil {
		return nil, err
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	public := squeeze(strings.Join(slices.Collect(maps.Values(t.shown())), "\n"))
	leaks := []string{}
	for _, told := range [][2]string{{"the prompt", squeeze(symptom)}, {"a hint", squeeze(strings.Join(t.task.Hints, ""))}} {
		for _, name := range t.secret.names() {
			for i, line := range strings.Split(t.secret[name], "\n") {
				line = strings.Trim(squeeze(line), "/*{};")
				if len(line) >= tellingLength && !strings.HasPrefix(line, "#include") &&
					strings.Contains(told[1], line) && !strings.Contains(public, line) {
					leaks = append(leaks, fmt.Sprintf("%s contains hidden text, from %s:%d; reword it, as an oracle that a model has read is spent", told[0], name, i+1))
					break
				}
			}
		}
	}
	return leaks, nil
}
