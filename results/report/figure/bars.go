package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars shows a stack of up to four parts for each row. The last part is grey.
type Bars struct {
	Axis  string
	Parts []string
	Rows  []Stack
}

// A Stack is one row of Bars.
type Stack struct {
	Name   string
	Values []float64 // by part
	Note   string    // written to the right of the plot
}

func (b Bars) fill(part int) color.Color {
	if part == len(b.Parts)-1 {
		return silver
	}
	return []color.Color{ink, orange, blue}[part]
}

func (b Bars) layout() sheet {
	p := newPlot(b.Axis, "")
	var names []string
	var notes notesColumn
	longest := 1.0
	for _, r := range b.Rows {
		names, notes = append(names, r.Name), append(notes, r.Note)
		var sum float64
		for _, v := range r.Values {
			sum += v
		}
		longest = max(longest, sum)
	}
	p.Add(grid(p, &p.X), notes, painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		for i, r := range b.Rows {
			var left float64
			for part, v := range r.Values {
				fillBox(&c, b.fill(part), vg.Rectangle{
					Min: vg.Point{X: x(left), Y: y(-float64(i) - 0.34)},
					Max: vg.Point{X: x(left + v), Y: y(-float64(i) + 0.34)},
				})
				left += v
			}
		}
	}))
	p.X.Min, p.X.Max = 0, longest*1.02
	nameRows(p, names)

	s := sheet{plot: p, width: fullWidth, height: rowsHeight(len(names))}
	for part, name := range b.Parts {
		s.keys = append(s.keys, key{name, func(c *draw.Canvas) { fillBox(c, b.fill(part), c.Rectangle) }})
	}
	return s
}
