package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lines shows how a few series change along one axis.
type Lines struct {
	XAxis, YAxis string
	Names        []string // for an X axis of names, which stand at 0, 1, 2…
	Percent      bool     // the Y axis stays within 0 to 100
	Series       []Series
}

// A Series is one line. It needs at least one point.
type Series struct {
	Name   string
	Style  int // series of equal Style look alike in every chart; negative for a reference line
	Points []Point
}

// A Point is a place on a Series.
type Point struct{ X, Y float64 }

// styles returns how s is drawn. Marks are open and differ in size, so that
// series which coincide can still be seen.
func (s Series) styles() (draw.LineStyle, draw.GlyphStyle) {
	if s.Style < 0 {
		dashes := [][]vg.Length{{1.2, 2.4}, {5, 2.5}}[-s.Style%2]
		return draw.LineStyle{Color: grey, Width: 1.1, Dashes: dashes}, draw.GlyphStyle{}
	}
	colours := []color.Color{blue, vermilion, green, purple, orange, sky, ink}
	marks := []draw.GlyphStyle{
		{Shape: draw.CircleGlyph{}, Radius: 2.4},
		{Shape: polygon{4, math.Pi / 4}, Radius: 4},
		{Shape: polygon{3, math.Pi / 2}, Radius: 4},
		{Shape: polygon{4, 0}, Radius: 3.6},
		{Shape: polygon{3, -math.Pi / 2}, Radius: 4},
		{Shape: polygon{24, 0}, Radius: 3.8},
	}
	glyph := marks[s.Style%len(marks)]
	glyph.Color = colours[s.Style%len(colours)]
	return draw.LineStyle{Color: glyph.Color, Width: 1.3}, glyph
}

func (l Lines) layout() sheet {
	p := newPlot(l.XAxis, l.YAxis)
	s := sheet{plot: p, width: halfWidth, height: 190}
	low, high := Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}
	p.Add(grid(p, &p.Y))
	for _, series := range slices.Backward(l.Series) { // the first is drawn on top
		for _, pt := range series.Points {
			low, high = Point{min(low.X, pt.X), min(low.Y, pt.Y)}, Point{max(high.X, pt.X), max(high.Y, pt.Y)}
		}
		line, glyph := series.styles()
		p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
			var path []vg.Point
			for _, pt := range series.Points {
				path = append(path, vg.Point{X: x(pt.X), Y: y(pt.Y)})
				c.DrawGlyphNoClip(glyph, path[len(path)-1])
			}
			c.StrokeLines(line, path)
		}))
		s.keys = append(s.keys, key{shorten(series.Name), func(c *draw.Canvas) {
			c.StrokeLine2(line, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
			c.DrawGlyphNoClip(glyph, c.Center())
		}})
	}
	slices.Reverse(s.keys)
	span(&p.X, low.X, high.X, 1)
	span(&p.Y, low.Y, high.Y, 2)
	p.Y.Min = max(p.Y.Min, 0)
	if l.Percent {
		p.Y.Max = min(p.Y.Max, 100)
	}
	if l.Names != nil {
		ticks := make(plot.ConstantTicks, len(l.Names))
		for i, name := range l.Names {
			ticks[i] = plot.Tick{Value: float64(i), Label: shorten(name)}
		}
		p.X.Tick.Marker = ticks
	}
	return s
}

// A polygon is an open mark, whose first corner is at the given angle.
type polygon struct {
	corners int
	angle   float64
}

func (g polygon) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	var outline []vg.Point
	for i := range g.corners + 2 {
		sin, cos := math.Sincos(g.angle + 2*math.Pi*float64(i)/float64(g.corners))
		outline = append(outline, at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(style.Radius)))
	}
	c.StrokeLines(draw.LineStyle{Color: style.Color, Width: 0.9}, outline)
}
