package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Forest shows differences with their intervals, one a row, against zero.
type Forest struct {
	Axis string
	Rows []Difference
}

// A Difference is one row of a Forest.
type Difference struct {
	Name             string
	Value, Low, High float64
	Mark             Mark
	Note             string // written to the right of the plot
}

// A Mark says how a Difference is drawn.
type Mark int

// The marks.
const (
	NotSignificant Mark = iota
	Significant
	Ceiling
)

func (m Mark) draw(c *draw.Canvas, low, at, high, y vg.Length) {
	glyph := draw.GlyphStyle{Color: blue, Radius: 3.2, Shape: draw.CircleGlyph{}}
	switch m {
	case NotSignificant:
		glyph.Color, glyph.Shape = grey, hollowGlyph{}
	case Ceiling:
		glyph.Color, glyph.Shape = ink, draw.BoxGlyph{}
	}
	c.StrokeLine2(draw.LineStyle{Color: glyph.Color, Width: 1.3}, low, y, high, y)
	c.DrawGlyphNoClip(glyph, vg.Point{X: at, Y: y})
}

func (f Forest) layout() sheet {
	p := newPlot(f.Axis, "")
	var names []string
	var low, high float64
	var notes notesColumn
	used := map[Mark]bool{}
	for _, r := range f.Rows {
		names, notes = append(names, r.Name), append(notes, r.Note)
		low, high = min(low, r.Low, r.Value), max(high, r.High, r.Value)
		used[r.Mark] = true
	}
	p.Add(grid(p, &p.X), notes, painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		c.StrokeLine2(draw.LineStyle{Color: ink, Width: 0.8}, x(0), c.Min.Y, x(0), c.Max.Y)
		for i, r := range f.Rows {
			r.Mark.draw(&c, x(r.Low), x(r.Value), x(r.High), y(-float64(i)))
		}
	}))
	span(&p.X, low, high, 2)
	nameRows(p, names)

	s := sheet{plot: p, width: fullWidth, height: rowsHeight(len(names))}
	for m, name := range []string{NotSignificant: "not significant after Holm's correction", Significant: "significant", Ceiling: "the most that is possible"} {
		if used[Mark(m)] {
			s.keys = append(s.keys, key{name, func(c *draw.Canvas) {
				Mark(m).draw(c, c.Min.X, c.Center().X, c.Max.X, c.Center().Y)
			}})
		}
	}
	return s
}

// hollowGlyph is a ring that hides the line behind it.
type hollowGlyph struct{}

func (hollowGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
	c.SetColor(white)
	style.Radius -= 1.1
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
}

// A notesColumn writes a text for each named row, to the right of the plot.
type notesColumn []string

func (n notesColumn) width() (w vg.Length) {
	for _, note := range n {
		w = max(w, lettering().Width(note))
	}
	return w + margin
}

func (n notesColumn) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	style := lettering()
	style.XAlign = draw.XRight
	for i, note := range n {
		c.FillText(style, vg.Point{X: c.Max.X + n.width(), Y: y(-float64(i))}, note)
	}
}

// GlyphBoxes makes the plot leave room for the column.
func (n notesColumn) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: n.width()}}}}
}
