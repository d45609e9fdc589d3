// Package table prints one table model as aligned terminal text, CSV, Markdown
// or LaTeX. Every string in a Table is plain text, perhaps model-written, and
// each format escapes it so that it stays text.
package table

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// A Table is rows of text under named columns.
type Table struct {
	Title   string
	Columns []Column
	Rows    [][]string // a short row ends in empty cells
	Notes   []string   // sentences that follow the table
}

// A Column is a heading and an alignment.
type Column struct {
	Name  string
	Right bool // aligned right, as figures are
}

// New returns a table with the given columns, aligned left.
func New(title string, columns ...string) *Table {
	t := &Table{Title: title}
	for _, name := range columns {
		t.Columns = append(t.Columns, Column{Name: name})
	}
	return t
}

// Figures adds columns that are aligned right, and returns t.
func (t *Table) Figures(columns ...string) *Table {
	for _, name := range columns {
		t.Columns = append(t.Columns, Column{Name: name, Right: true})
	}
	return t
}

// Add adds a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Note adds a sentence below the table.
func (t *Table) Note(text string) { t.Notes = append(t.Notes, text) }

// cells returns the headings and then the rows, escaped and of equal length.
func (t *Table) cells(escape func(string) string) [][]string {
	head := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		head[i] = c.Name
	}
	var all [][]string
	for _, row := range append([][]string{head}, t.Rows...) {
		escaped := make([]string, len(head))
		for i, cell := range row {
			escaped[i] = escape(cell)
		}
		all = append(all, escaped)
	}
	return all
}

// padded is cells, with each column brought to one width on a terminal.
func (t *Table) padded(escape func(string) string) [][]string {
	all := t.cells(escape)
	for i, c := range t.Columns {
		width := 0
		for _, row := range all {
			width = max(width, uniseg.StringWidth(row[i]))
		}
		for _, row := range all {
			gap := strings.Repeat(" ", width-uniseg.StringWidth(row[i]))
			if c.Right {
				row[i] = gap + row[i]
			} else {
				row[i] += gap
			}
		}
	}
	return all
}

// Text writes t for a terminal.
func (t *Table) Text(w io.Writer) error {
	var b strings.Builder
	if t.Title != "" {
		b.WriteString(Line(t.Title) + "\n")
	}
	if len(t.Columns) > 0 {
		for _, row := range t.padded(Line) {
			b.WriteString(strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
		}
	}
	for _, note := range t.Notes {
		b.WriteString(Line(note) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Print writes tables for a terminal, with an empty line between them.
func Print(w io.Writer, tables ...*Table) error {
	for i, t := range tables {
		if i > 0 {
			if _, err := io.WriteString(w, "\n"); err != nil {
				return err
			}
		}
		if err := t.Text(w); err != nil {
			return err
		}
	}
	return nil
}

// CSV writes the headings and rows of t.
func (t *Table) CSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(t.cells(EscapeCSV))
}

// Markdown writes t as a GitHub table under its title in bold.
func (t *Table) Markdown(w io.Writer) error {
	var b strings.Builder
	if t.Title != "" {
		b.WriteString("**" + EscapeMarkdown(strings.TrimSpace(t.Title)) + "**\n\n")
	}
	for i, row := range t.cells(EscapeMarkdown) {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			b.WriteString("|" + t.alignments("---|", "--:|") + "\n")
		}
	}
	for _, note := range t.Notes {
		b.WriteString("\n" + EscapeMarkdown(note) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// LaTeX writes t as a table environment. It needs the booktabs package alone.
func (t *Table) LaTeX(w io.Writer) error {
	var b strings.Builder
	b.WriteString("\\begin{table}[htbp]\n\\centering\n")
	if t.Title != "" {
		b.WriteString("\\caption{" + EscapeLaTeX(t.Title) + "}\n")
	}
	b.WriteString(t.Tabular())
	for _, note := range t.Notes {
		b.WriteString("\\par\\smallskip{\\footnotesize " + EscapeLaTeX(note) + "\\par}\n")
	}
	b.WriteString("\\end{table}\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// Tabular returns the headings and rows of t as a booktabs tabular environment.
func (t *Table) Tabular() string {
	var b strings.Builder
	b.WriteString("\\begin{tabular}{" + t.alignments("l", "r") + "}\n\\toprule\n")
	for i, row := range t.cells(EscapeLaTeX) {
		b.WriteString(strings.Join(row, " & ") + " \\\\\n")
		if i == 0 {
			b.WriteString("\\midrule\n")
		}
	}
	b.WriteString("\\bottomrule\n\\end{tabular}\n")
	return b.String()
}

func (t *Table) alignments(left, right string) string {
	var b strings.Builder
	for _, c := range t.Columns {
		if c.Right {
			b.WriteString(right)
		} else {
			b.WriteString(left)
		}
	}
	return b.String()
}
