// Package report turns a stored run into report.html, report.md, report.tex,
// LaTeX tables and figure files. It needs no Python, model or network.
//
// Each section of the report has a file, and builds a part of one
// [document.Document], which every format renders.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"semvote/internal/table"
	"semvote/results"
	"semvote/results/report/document"
)

// A Report is what a run shows.
type Report struct {
	Headline string  `json:"headline"`           // in a sentence
	Detail   string  `json:"detail,omitempty"`   // how sure that is
	Strategy string  `json:"strategy,omitempty"` // the inputs that the headline and the claims stand on
	Best     string  `json:"best,omitempty"`     // the rule with the highest score on the plus tests
	Claims   []Claim `json:"claims"`

	Document *document.Document `json:"-"` // all of it

	run   *results.Run
	study *study
}

// Write writes the report of r into its folder.
func Write(r *results.Run) error {
	report, err := New(r)
	if err != nil {
		return err
	}
	return report.Write(r.Dir)
}

// New works out the report of r, which must stay open until it is written.
func New(r *results.Run) (*Report, error) {
	s, err := load(r)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Strategy: s.strategy, Best: s.best, Claims: s.claims(), run: r, study: s,
		Document: &document.Document{Title: "semvote report", Subtitle: s.subtitle()},
	}
	var sections []*document.Section
	if s.best == "" {
		sections = []*document.Section{s.gradeHeadline(), s.about()}
	} else {
		sections = []*document.Section{
			s.headline(), s.claimSection(report.Claims), s.accuracy(), s.significance(), s.inputStrategies(),
			s.thinking(), s.sweeps(), s.confidence(), s.oracleGap(), s.samples(), s.about(),
		}
	}
	for _, section := range sections {
		if section != nil {
			report.Document.Sections = append(report.Document.Sections, section)
		}
	}
	for _, block := range sections[0].Blocks[:min(2, len(sections[0].Blocks))] {
		switch text := block.(type) {
		case document.Lead:
			report.Headline = string(text)
		case document.Paragraph:
			report.Detail = string(text)
		}
	}
	return report, nil
}

// Text writes the headline and the claims on the plus tests, for a terminal.
func (r *Report) Text(w io.Writer) error {
	var b strings.Builder
	b.WriteString(wrap(r.Headline+" "+r.Detail, ""))
	if r.Best != "" {
		fmt.Fprintf(&b, "\nThe paper's claims on the plus tests, %s\n", table.Line(r.study.basis()))
		for _, c := range r.Claims {
			if c.Tier == results.Plus {
				fmt.Fprintf(&b, "%s  %s: %s\n", c.ID, c.Statement, strings.ToUpper(string(c.Verdict)))
				b.WriteString(wrap(fmt.Sprintf("The paper: %s. This run: %s. %s", c.Paper, cmp.Or(c.Run, "no figure"), c.Reason), "    "))
			}
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// wrap breaks text into indented lines of about 100 characters.
func wrap(text, indent string) string {
	var lines string
	line := indent
	for word := range strings.FieldsSeq(table.Line(text)) {
		if len(line)+len(word) > 100 && line != indent {
			lines, line = lines+strings.TrimRight(line, " ")+"\n", indent
		}
		line += word + " "
	}
	return lines + strings.TrimRight(line, " ") + "\n"
}
