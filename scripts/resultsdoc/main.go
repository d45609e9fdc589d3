// Resultsdoc refreshes the figures in a page of the docs from a run.
//
//	go run ./scripts/resultsdoc RUN docs/results.md
//
// It rewrites what stands between <!-- NAME --> and <!-- end -->, where NAME is
// headline, size, "table ID" or "figure ID". An ID is that of a file under the
// run's latex/ or figures/. Figures go into figures/, beside the page.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report"
	"semvote/results/report/document"
	"semvote/results/report/figure"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: go run ./scripts/resultsdoc RUN docs/results.md")
	}
	if err := refresh(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func refresh(dir, page string) error {
	run, err := results.Open(dir)
	if err != nil {
		return err
	}
	defer run.Close()
	r, err := report.New(run)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	parts, charts := parts(r)
	slot := regexp.MustCompile(`(?s)<!-- ([a-z -]+) -->\n.*?<!-- end -->`)
	for _, match := range slot.FindAllSubmatch(text, -1) {
		if name := string(match[1]); parts[name] == "" {
			return fmt.Errorf("%s asks for %s, which the report of %s lacks", page, name, dir)
		}
	}
	for _, match := range slot.FindAllSubmatch(text, -1) {
		if f, ok := charts[string(match[1])]; ok {
			if err := writeFigure(filepath.Join(filepath.Dir(page), "figures"), f); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(page, slot.ReplaceAllFunc(text, func(old []byte) []byte {
		name := slot.FindSubmatch(old)[1]
		return fmt.Appendf(nil, "<!-- %s -->\n%s\n<!-- end -->", name, parts[string(name)])
	}), 0o666)
}

// parts returns the Markdown of all that a page may ask for, and the figures among it.
func parts(r *report.Report) (map[string]string, map[string]document.Figure) {
	parts := map[string]string{
		"headline": document.Markdown(document.Lead(r.Headline)) + "\n" + document.Markdown(document.Paragraph(r.Detail)),
		"size":     table.EscapeMarkdown(r.Document.Subtitle) + ".\n",
	}
	charts := map[string]document.Figure{}
	for block := range r.Document.Blocks() {
		switch block := block.(type) {
		case *document.Table:
			parts["table "+block.ID] = document.Markdown(block)
		case document.Figures:
			for _, f := range block {
				parts["figure "+f.ID], charts["figure "+f.ID] = document.Markdown(document.Figures{f}), f
			}
		}
	}
	return parts, charts
}

func writeFigure(dir string, f document.Figure) error {
	svg, err := figure.SVG(f.Chart)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, f.ID+".svg"), svg, 0o666)
}
