// Package page makes report.html: a document, and a script that leads from its
// numbers to the tasks behind them.
//
// The tasks travel in the page as gzipped JSON, apart for each configuration.
// The browser unpacks only what the reader asks for, so the page opens at once.
package page

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"strings"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/explain"
)

var (
	//go:embed page.html
	layout string
	//go:embed style.css
	style string
	//go:embed common.js
	commonScript string
	//go:embed tasks.js
	tasksScript string
	//go:embed task.js
	taskScript string
	//go:embed route.js
	routeScript string
)

// An Index holds one configuration's results. Every list in it is by task.
type Index struct {
	Tasks    []string                     `json:"tasks"`
	Samples  []int                        `json:"samples"`
	Base     []int                        `json:"base"`     // samples that pass
	Plus     []int                        `json:"plus"`     // likewise
	Clusters map[string][]int             `json:"clusters"` // by strategy
	Series   map[string]map[string]Series `json:"series"`   // by strategy, then rule
}

// A Series is one rule's results.
type Series struct {
	Base       string `json:"base"` // the first letter of each task's fate, Wrong or Absent
	Plus       string `json:"plus"`
	Confidence []int8 `json:"confidence,omitempty"` // in whole hundredths; -1 for an abstention
}

// Letters of a Series that are no fate's.
const (
	Wrong  = 'w' // for a cause that was not stored
	Absent = '-' // the rule was not asked about this task
)

// A Config is one configuration's part of the page.
type Config struct {
	Name    string
	Index   string // Pack of its one Index
	Details string // Pack of its explain.Tasks
}

// Pack encodes the first values, until it has used about limit bytes or no
// value is left, and says how many it took.
func Pack[T any](values []T, limit int) (packed string, taken int, err error) {
	var b strings.Builder
	text := base64.NewEncoder(base64.StdEncoding, &b)
	zip, _ := gzip.NewWriterLevel(text, 2) // the level is valid
	lines := json.NewEncoder(zip)
	lines.SetEscapeHTML(false)
	for ; taken < len(values) && b.Len() < limit; taken++ {
		if err := lines.Encode(values[taken]); err != nil {
			return "", 0, err
		}
	}
	zip.Close() // a builder never fails
	text.Close()
	return b.String(), taken, nil
}

// HTML returns the whole page. Its policy lets no other script run, and
// nothing be fetched.
func HTML(d *document.Document, configs []Config) ([]byte, error) {
	body, err := d.HTML()
	if err != nil {
		return nil, err
	}
	fates := map[string]string{string(Wrong): "wrong"}
	for _, f := range []results.Fate{results.Solved, results.GenerationFailure, results.Abstention, results.Blind, results.Outvoted} {
		fates[string(f[0])] = explain.FateText(f)
	}
	var names []string
	var data strings.Builder
	for i, c := range configs {
		names = append(names, c.Name)
		const block = `<script id="%s-%d" type="text/plain">%s</script>` + "\n"
		fmt.Fprintf(&data, block, "index", i, c.Index)
		fmt.Fprintf(&data, block, "details", i, c.Details)
	}
	script := `"use strict";` + "\n" + commonScript + tasksScript + taskScript + routeScript
	hash := sha256.Sum256([]byte(script))

	t, err := template.New("page").Parse(layout)
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = t.Execute(&b, map[string]any{
		"Title":      table.Line(d.Title),
		"Style":      template.CSS(style),
		"Body":       body,
		"Run":        map[string]any{"configs": names, "fates": fates},
		"Data":       template.HTML(data.String()),
		"Script":     template.JS(script),
		"ScriptHash": base64.StdEncoding.EncodeToString(hash[:]),
	})
	return b.Bytes(), err
}
