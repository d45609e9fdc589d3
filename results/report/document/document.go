// Package document is the one model behind the report's Markdown, LaTeX and
// HTML. Every string in it is plain text, which each format escapes.
package document

import (
	"iter"

	"semvote/internal/table"
	"semvote/results/report/figure"
)

// A Document is a titled list of sections.
type Document struct {
	Title    string
	Subtitle string
	Sections []*Section
}

// A Section is a heading and what stands under it.
type Section struct {
	ID     string
	Title  string
	Blocks []Block
}

// Add appends blocks to s.
func (s *Section) Add(blocks ...Block) { s.Blocks = append(s.Blocks, blocks...) }

// A Block is a Lead, a Paragraph, a Warning, a *Table or Figures.
type Block interface{ block() }

// A Lead is the sentence that a reader should see first.
type Lead string

// A Paragraph is running text.
type Paragraph string

// A Warning is something that limits what the figures mean.
type Warning string

// Figures stand side by side where there is room.
type Figures []Figure

// A Figure is a chart and its caption.
type Figure struct {
	ID      string // names its files
	Caption string
	Chart   figure.Chart
}

// Wide reports whether f takes a whole line.
func (f Figure) Wide() bool {
	_, half := f.Chart.(figure.Lines)
	return !half
}

// A Table is a table whose cells may lead somewhere on the HTML page.
type Table struct {
	ID      string // names its LaTeX file
	Title   string
	Columns []table.Column
	Rows    [][]Cell
	Notes   []string
	Folded  bool // detail, which is closed until the reader asks for it
	Prose   bool // its cells are sentences, which must wrap
}

// A Cell is a text and, for the HTML page, its link and its emphasis.
type Cell struct {
	Text string
	Link string // a query for the page's script; see page/tasks.js
	Tone Tone
}

// A Tone is an emphasis. It never carries what the text does not say.
type Tone string

// The tones.
const (
	Best  Tone = "best"
	Good  Tone = "good"
	Bad   Tone = "bad"
	Muted Tone = "muted"
)

func (Lead) block()      {}
func (Paragraph) block() {}
func (Warning) block()   {}
func (Figures) block()   {}
func (*Table) block()    {}

// NewTable returns a table with the given columns, aligned left.
func NewTable(id, title string, columns ...string) *Table {
	return &Table{ID: id, Title: title, Columns: table.New("", columns...).Columns}
}

// Numbers adds columns that are aligned right, and returns t.
func (t *Table) Numbers(columns ...string) *Table {
	t.Columns = append(t.Columns, table.New("").Figures(columns...).Columns...)
	return t
}

// Add adds a row, which has a cell for each column.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Note adds a sentence below the table.
func (t *Table) Note(text string) { t.Notes = append(t.Notes, text) }

// Plain returns t without its links and tones.
func (t *Table) Plain() *table.Table {
	plain := &table.Table{Title: t.Title, Columns: t.Columns, Notes: t.Notes}
	for _, row := range t.Rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = c.Text
		}
		plain.Add(texts...)
	}
	return plain
}

// Blocks yields the blocks of every section in order.
func (d *Document) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for _, s := range d.Sections {
			for _, b := range s.Blocks {
				if !yield(b) {
					return
				}
			}
		}
	}
}
