package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"semvote/results/report/document"
	"semvote/results/report/explain"
	"semvote/results/stats"
)

func (s *study) subtitle() string {
	var datasets []string
	var samples int
	tasks := map[string]bool{}
	for _, c := range s.configs {
		datasets, samples = appendNew(datasets, c.Dataset), samples+c.Samples
		for id := range c.index {
			tasks[id] = true
		}
	}
	text := fmt.Sprintf("%s, %s, %s", counted(len(s.configs), "configuration"), counted(len(tasks), "task"), counted(samples, "sample"))
	if datasets = slices.DeleteFunc(datasets, func(d string) bool { return d == "" }); len(datasets) > 0 {
		text += " on " + listed(datasets)
	}
	return text
}

// about says how the run was made, and what the page leaves out.
func (s *study) about() *document.Section {
	m := s.manifest
	section := &document.Section{ID: "about", Title: "About this run"}
	for _, w := range m.Warnings {
		section.Add(document.Warning(w))
	}
	for _, note := range m.Notes {
		section.Add(document.Paragraph(note))
	}
	section.Add(document.Paragraph(fmt.Sprintf("Intervals come from %s resamples of the tasks, with seed %d. They say how far a figure would move on other tasks like these.",
		number(stats.Resamples), m.Seed)))
	section.Add(document.Paragraph(fmt.Sprintf("In report.html, an underlined number leads to the tasks behind it. A task shows its %d largest clusters, those that a rule picked from and the largest with a right sample; "+
		"up to %d inputs that split them; and the programs that were picked or stand for a cluster. For any other cluster, input or program, and for a task that the page had no room for, use semvote explain RUN TASK --all.",
		explain.MaxClusters, explain.MaxInputs)))
	if s.best != "" {
		section.Add(s.ruleGlossary())
	}

	t := document.NewTable("manifest", "Settings and versions", "name", "value")
	t.Prose, t.Folded = true, true
	add := func(name, value string) {
		if value != "" {
			t.Add(plain(name), plain(value))
		}
	}
	add("semvote", m.Version)
	add("Python", m.Python)
	add("sandbox", m.Sandbox)
	for _, name := range slices.Sorted(maps.Keys(m.Datasets)) {
		add("SHA-256 of "+name, m.Datasets[name])
	}
	for _, name := range slices.Sorted(maps.Keys(m.Settings)) {
		add(name, settingText(m.Settings[name]))
	}
	if len(t.Rows) > 0 {
		t.Note("manifest.json has these in full, with the model versions that answered.")
		section.Add(t)
	}
	return section
}

func settingText(value any) string {
	text, ok := value.(string)
	if !ok && value != nil {
		encoded, _ := json.MarshalIndent(value, "", "") // it came from JSON
		text = strings.Join(strings.Fields(string(encoded)), " ")
	}
	if r := []rune(text); len(r) > 200 {
		return string(r[:200]) + "…"
	}
	return text
}
