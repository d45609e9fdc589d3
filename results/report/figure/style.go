package figure

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	white     = color.White
	ink       = color.RGBA{0x22, 0x27, 0x2e, 0xff}
	grey      = color.RGBA{0x76, 0x7e, 0x87, 0xff}
	silver    = color.RGBA{0xc4, 0xca, 0xd1, 0xff}
	faint     = color.RGBA{0xe4, 0xe7, 0xeb, 0xff}
	blue      = color.RGBA{0x00, 0x72, 0xb2, 0xff}
	vermilion = color.RGBA{0xd5, 0x5e, 0x00, 0xff}
	green     = color.RGBA{0x00, 0x9e, 0x73, 0xff}
	purple    = color.RGBA{0xcc, 0x79, 0xa7, 0xff}
	orange    = color.RGBA{0xe6, 0x9f, 0x00, 0xff}
	sky       = color.RGBA{0x56, 0xb4, 0xe9, 0xff}
)

// maxLabel is the most characters of a name that a chart shows.
const maxLabel = 40

// shorten drops the middle of a long name: names tend to differ at their ends.
func shorten(name string) string {
	r := []rune(name)
	if len(r) <= maxLabel {
		return name
	}
	return string(r[:maxLabel/2-1]) + "…" + string(r[len(r)-maxLabel/2:])
}

// roundTicks marks up to seven multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6.5 {
			step *= factor
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	var ticks []plot.Tick
	for i := int(math.Ceil(low/step - 1e-9)); float64(i)*step <= high+step*1e-9; i++ {
		v := min(high, max(low, float64(i)*step))
		ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'f', decimals, 64)})
	}
	return ticks
}

// span sets an axis to hold low to high with some air, and at least least.
func span(axis *plot.Axis, low, high, least float64) {
	air := max((high-low)*0.05, (least-(high-low))/2)
	axis.Min, axis.Max = low-air, high+air
}

// nameRows turns the Y axis into a list of names, the first at the top. Row i
// is at height -i.
func nameRows(p *plot.Plot, names []string) {
	ticks := make(plot.ConstantTicks, len(names))
	for i, name := range names {
		ticks[i] = plot.Tick{Value: -float64(i), Label: shorten(name)}
	}
	p.Y.Tick.Marker = ticks
	p.Y.Min, p.Y.Max = 0.5-float64(len(names)), 0.5
}

// rowsHeight is the height of a plot with n named rows.
func rowsHeight(n int) vg.Length {
	return vg.Length(n)*rowHeight + axisRoom + 2*margin
}

// A painter draws in a plot's data area; x and y turn data into positions.
type painter func(c draw.Canvas, x, y func(float64) vg.Length)

func (f painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	f(c, x, y)
}

func fillBox(c *draw.Canvas, fill color.Color, box vg.Rectangle) {
	c.SetColor(fill)
	c.Fill(box.Path())
}

// grid rules faint lines across one axis' ticks.
func grid(p *plot.Plot, axis *plot.Axis) painter {
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		line := draw.LineStyle{Color: faint, Width: 0.6}
		for _, t := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
			if axis == &p.X {
				c.StrokeLine2(line, x(t.Value), c.Min.Y, x(t.Value), c.Max.Y)
			} else {
				c.StrokeLine2(line, c.Min.X, y(t.Value), c.Max.X, y(t.Value))
			}
		}
	}
}
