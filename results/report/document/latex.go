package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"

	"semvote/internal/table"
)

const preamble = `\documentclass[10pt]{article}
\usepackage[a4paper,margin=18mm]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\emergencystretch}{3em}
\renewcommand{\topfraction}{.95}
\renewcommand{\textfraction}{.05}
\renewcommand{\floatpagefraction}{.85}
\setlength{\tabcolsep}{4pt}
\makeatletter\setlength{\@fptop}{0pt}\setlength{\@fpsep}{16pt}\makeatother
\ifdefined\pdfsuppresswarningpagegroup\pdfsuppresswarningpagegroup=1\fi
\setcounter{topnumber}{9}
\setcounter{totalnumber}{9}
\begin{document}
`

// LaTeX returns d as an article for pdflatex. It expects figures at
// figures/ID.pdf, and the result of each Table's LaTeX at latex/ID.tex.
func (d *Document) LaTeX() []byte {
	escape := table.EscapeLaTeX
	b := bytes.NewBufferString(preamble)
	fmt.Fprintf(b, "{\\LARGE\\bfseries %s\\par}\n%s\n", escape(d.Title), escape(d.Subtitle))
	for i, s := range d.Sections {
		if i > 0 {
			b.WriteString("\\clearpage\n") // keeps each section's tables with it
		}
		fmt.Fprintf(b, "\n\\section{%s}\n", escape(s.Title))
		for _, block := range s.Blocks {
			switch block := block.(type) {
			case Lead:
				fmt.Fprintf(b, "{\\large\\bfseries %s\\par}\n\n", escape(string(block)))
			case Paragraph:
				fmt.Fprintf(b, "%s\n\n", escape(string(block)))
			case Warning:
				fmt.Fprintf(b, "{\\itshape %s\\par}\n\n", escape(string(block)))
			case Figures:
				b.WriteString("\\begin{figure}[!htbp]\n")
				for _, f := range block {
					width := 0.96 / float64(len(block))
					fmt.Fprintf(b, "\\hfil\\begin{minipage}[t]{%.2f\\linewidth}\\centering\n", width)
					fmt.Fprintf(b, "\\includegraphics[width=%s,height=.88\\textheight,keepaspectratio]{figures/%s.pdf}\n", printWidth(f, len(block)), f.ID)
					fmt.Fprintf(b, "\\caption{%s}\n\\end{minipage}\n", escape(f.Caption))
				}
				b.WriteString("\\end{figure}\n\n")
			case *Table:
				fmt.Fprintf(b, "\\input{latex/%s.tex}\n\n", block.ID)
			}
		}
	}
	b.WriteString("\\end{document}\n")
	return b.Bytes()
}

// printWidth keeps the lettering of all charts about one size.
func printWidth(f Figure, siblings int) string {
	switch {
	case siblings > 1:
		return `\linewidth`
	case f.Wide():
		return `.88\linewidth`
	}
	return `.6\linewidth`
}

// What fits a page in small type.
const (
	pageWidth = 485 // points
	pageRows  = 48
)

// LaTeX returns t as table environments that need the booktabs package alone.
// A table too large for a page is cut into several.
func (t *Table) LaTeX() []byte {
	var parts []*table.Table
	if t.Prose {
		parts = []*table.Table{t.Plain()}
	} else {
		for _, band := range splitColumns(t.Plain()) {
			for rows := range slices.Chunk(band.Rows, pageRows) {
				parts = append(parts, &table.Table{Columns: band.Columns, Rows: rows})
			}
		}
	}
	var b bytes.Buffer
	for i, part := range parts {
		title, tabular := t.Title, part.Tabular()
		if len(parts) > 1 {
			title += fmt.Sprintf(" (%d of %d)", i+1, len(parts))
		}
		if t.Prose {
			tabular = wrapColumns(tabular, part)
		}
		fmt.Fprintf(&b, "\\begin{table}[!htbp]\n\\centering\\footnotesize\n\\caption{%s}\\smallskip\n%s", table.EscapeLaTeX(title), tabular)
		if i == len(parts)-1 && len(t.Notes) > 0 {
			fmt.Fprintf(&b, "\\par\\smallskip %s\n", table.EscapeLaTeX(strings.Join(t.Notes, " ")))
		}
		b.WriteString("\\end{table}\n")
		if i%8 == 7 {
			b.WriteString("\\clearpage\n") // LaTeX holds only so many floats at once
		}
	}
	return b.Bytes()
}

// columnWidths estimates each column's width in points, with the gap after it.
func columnWidths(t *table.Table) []float64 {
	widths := make([]float64, len(t.Columns))
	for i, c := range t.Columns {
		widths[i] = textWidth(c.Name)
		for _, row := range t.Rows {
			widths[i] = max(widths[i], textWidth(row[i]))
		}
	}
	return widths
}

func textWidth(s string) float64 {
	width := 8.0
	for _, r := range s {
		switch {
		case strings.ContainsRune(" .,[]()ijlt", r):
			width += 2.8
		case unicode.IsUpper(r) || strings.ContainsRune("mw%+<", r):
			width += 6.7
		default:
			width += 4.3
		}
	}
	return width
}

// splitColumns cuts t into tables no wider than a page. Each repeats the
// columns of names, which come before the first column of numbers.
func splitColumns(t *table.Table) []*table.Table {
	names := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Right })
	if names < 0 {
		return []*table.Table{t}
	}
	widths := columnWidths(t)
	var bands []*table.Table
	for from, to := names, 0; from < len(widths); from = to {
		to = from + 1
		for to < len(widths) && floats.Sum(widths[:names])+floats.Sum(widths[from:to+1]) <= pageWidth {
			to++
		}
		band := &table.Table{Columns: slices.Concat(t.Columns[:names], t.Columns[from:to])}
		for _, row := range t.Rows {
			band.Add(slices.Concat(row[:names], row[from:to])...)
		}
		bands = append(bands, band)
	}
	return bands
}

// wrapColumns turns the columns of t's tabular into paragraphs that share the line.
func wrapColumns(tabular string, t *table.Table) string {
	widths := columnWidths(t)
	for i := range widths {
		widths[i] = min(widths[i], 300) + 42
	}
	var spec string
	for _, width := range widths {
		spec += fmt.Sprintf(`p{\dimexpr %.3f\linewidth-2\tabcolsep}`, 0.995*width/floats.Sum(widths))
	}
	_, body, _ := strings.Cut(tabular, "\n")
	body = strings.ReplaceAll(body, " & ", ` & \raggedright `)
	body = strings.ReplaceAll(body, ` \\`+"\n", ` \tabularnewline[.6ex]`+"\n")
	return `\begin{tabular}{` + spec + "}\n" + body
}
