package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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

// printWidth keeps a small chart that stands alone from being blown up.
func printWidth(f Figure, siblings int) string {
	if siblings == 1 && !f.Wide() {
		return `.6\linewidth`
	}
	return `\linewidth`
}

// What fits a page in small type.
const (
	pageChars = 122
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

// columnChars returns the length of each column's longest text, with the gap after it.
func columnChars(t *table.Table) []int {
	chars := make([]int, len(t.Columns))
	for i, c := range t.Columns {
		chars[i] = utf8.RuneCountInString(c.Name) + 3
		for _, row := range t.Rows {
			chars[i] = max(chars[i], utf8.RuneCountInString(row[i])+3)
		}
	}
	return chars
}

// splitColumns cuts t into tables no wider than a page. Each repeats the
// columns of names, which come before the first column of numbers.
func splitColumns(t *table.Table) []*table.Table {
	names := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Right })
	if names < 0 {
		return []*table.Table{t}
	}
	chars := columnChars(t)
	var bands []*table.Table
	for from, to := names, 0; from < len(chars); from = to {
		to = from + 1
		for to < len(chars) && sum(chars[:names])+sum(chars[from:to+1]) <= pageChars {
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
	chars := columnChars(t)
	for i := range chars {
		chars[i] = min(chars[i], 50)
	}
	var spec string
	for _, n := range chars {
		spec += fmt.Sprintf(`p{\dimexpr %.3f\linewidth-2\tabcolsep}`, 0.995*float64(n+3)/float64(sum(chars)+3*len(chars)))
	}
	_, body, _ := strings.Cut(tabular, "\n")
	body = strings.ReplaceAll(body, " & ", ` & \raggedright `)
	body = strings.ReplaceAll(body, ` \\`+"\n", ` \tabularnewline[.6ex]`+"\n")
	return `\begin{tabular}{` + spec + "}\n" + body
}

func sum(xs []int) (total int) {
	for _, x := range xs {
		total += x
	}
	return total
}
