// Package figure draws the report's three kinds of chart as SVG and PDF.
//
// Colours are Okabe and Ito's, which stay apart under the common kinds of
// colour-blindness, and a line also differs from the others in its marks.
package figure

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Chart is a Forest, Lines or Bars.
type Chart interface {
	layout() sheet
}

// A sheet is a plot with its legend above it.
type sheet struct {
	plot   *plot.Plot
	keys   []key
	width  vg.Length
	height vg.Length // without the legend
}

// A key is one entry of a legend.
type key struct {
	name  string
	thumb func(c *draw.Canvas)
}

const (
	halfWidth vg.Length = 300 // two fit side by side
	fullWidth vg.Length = 420
	rowHeight vg.Length = 15
	axisRoom  vg.Length = 36
	margin    vg.Length = 6
)

// SVG draws c for a screen.
func SVG(c Chart) ([]byte, error) {
	s := c.layout()
	canvas := &measuringCanvas{Canvas: vgsvg.New(s.size())}
	s.draw(canvas)
	var b bytes.Buffer
	if _, err := canvas.WriteTo(&b); err != nil {
		return nil, fmt.Errorf("drawing an SVG figure: %w", err)
	}
	// Hold each text to its measured width, so that labels stay apart in
	// whichever font the reader's machine has.
	const family = `style="font-family:Liberation Sans`
	parts := bytes.Split(b.Bytes(), []byte(family))
	svg := parts[0]
	for i, rest := range parts[1:] {
		svg = fmt.Appendf(svg, `textLength="%.1f" lengthAdjust="spacingAndGlyphs" %s,Arial,Helvetica,sans-serif%s`, canvas.widths[i], family, rest)
	}
	return svg, nil
}

// measuringCanvas notes the width of each text that it writes.
type measuringCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *measuringCanvas) FillString(f font.Face, at vg.Point, s string) {
	c.widths = append(c.widths, f.Width(s))
	c.Canvas.FillString(f, at, s)
}

// PDF draws c for print, with its font embedded.
func PDF(c Chart) ([]byte, error) {
	s := c.layout()
	canvas := vgpdf.New(s.size())
	s.draw(westernCanvas{canvas})
	var b bytes.Buffer
	if _, err := canvas.WriteTo(&b); err != nil {
		return nil, fmt.Errorf("drawing a PDF figure: %w", err)
	}
	return b.Bytes(), nil
}

// westernCanvas writes text in Windows-1252, the only encoding of vgpdf's
// fonts. Other characters become question marks.
type westernCanvas struct{ *vgpdf.Canvas }

func (c westernCanvas) FillString(f font.Face, at vg.Point, s string) {
	var encoded []byte
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(f, at, string(encoded))
}

func (s sheet) size() (w, h vg.Length) {
	_, legend := s.placeKeys()
	return s.width, s.height + legend
}

const thumbWidth vg.Length = 18

// placeKeys flows the legend from the top left, and returns each key's offset
// from there and the height of them all.
func (s sheet) placeKeys() (at []vg.Point, height vg.Length) {
	if len(s.keys) == 0 {
		return nil, 0
	}
	next := vg.Point{X: margin}
	for _, k := range s.keys {
		w := thumbWidth + 4 + lettering().Width(k.name)
		if next.X > margin && next.X+w > s.width-margin {
			next = vg.Point{X: margin, Y: next.Y + rowHeight}
		}
		at = append(at, next)
		next.X += w + 12
	}
	return at, next.Y + rowHeight + margin
}

func (s sheet) draw(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	fillBox(&c, white, c.Rectangle)
	at, legend := s.placeKeys()
	for i, k := range s.keys {
		left, middle := at[i].X, c.Max.Y-margin-at[i].Y-rowHeight/2
		k.thumb(&draw.Canvas{Canvas: canvas, Rectangle: vg.Rectangle{
			Min: vg.Point{X: left, Y: middle - 4},
			Max: vg.Point{X: left + thumbWidth, Y: middle + 4},
		}})
		c.FillText(lettering(), vg.Point{X: left + thumbWidth + 4, Y: middle}, k.name)
	}
	s.plot.Draw(draw.Crop(c, margin, -2*margin, margin, -margin-legend))
}

// lettering is the style of all text. It has one size and weight because vgpdf
// compresses the whole font anew for each.
func lettering() text.Style {
	return text.Style{
		Color:   ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9},
		YAlign:  -0.38, // the middle of a digit
		Handler: plot.DefaultTextHandler,
	}
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = lettering().Font, lettering().Font
		axis.Label.TextStyle.Color, axis.Tick.Label.Color = ink, ink
		axis.Label.Padding = 4
		axis.Width, axis.Tick.Width, axis.Tick.Length = 0, 0, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	return p
}
