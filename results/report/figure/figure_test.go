package figure

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const awkward = `</text><script>é "style="font-family:Liberation Sans`

func charts() map[string]Chart {
	many := Forest{Axis: "points"}
	for i := range 180 {
		many.Rows = append(many.Rows, Difference{fmt.Sprint(strings.Repeat("long-", 20), i), 1, -1, 3, Mark(i % 3), "99.9%"})
	}
	lines := Lines{XAxis: "inputs", YAxis: "pass@1", Percent: true}
	for i := -2; i < 9; i++ {
		lines.Series = append(lines.Series, Series{fmt.Sprint("majority-fallback-", i), i, []Point{{1, 100}, {50, 100}}})
	}
	return map[string]Chart{
		"many rows":     many,
		"no difference": Forest{Axis: "points", Rows: []Difference{{Name: awkward}}},
		"flat lines":    lines,
		"one point":     Lines{Names: []string{"low"}, Series: []Series{{"a", 0, []Point{{0, 0}}}}},
		"empty bars":    Bars{Parts: []string{"a", "b"}, Rows: []Stack{{"模型", []float64{0, 0}, "0"}}},
	}
}

type svgText struct {
	X      float64 `xml:"x,attr"`
	Y      float64 `xml:"y,attr"`
	Length float64 `xml:"textLength,attr"`
	Text   string  `xml:",chardata"`
}

// levelTexts returns the texts of an SVG figure that are not rotated.
func levelTexts(t *testing.T, c Chart) []svgText {
	t.Helper()
	svg, err := SVG(c)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(svg, []byte("NaN")) {
		t.Error("a position is not a number")
	}
	var doc struct {
		Texts []svgText `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg, &doc); err != nil || len(doc.Texts) == 0 {
		t.Fatalf("%d texts, error %v", len(doc.Texts), err)
	}
	return doc.Texts
}

func TestLabelsStayApartAndInside(t *testing.T) {
	for name, c := range charts() {
		t.Run(name, func(t *testing.T) {
			texts := levelTexts(t, c)
			for i, a := range texts {
				if a.X < 0 || a.X+a.Length > float64(c.layout().width) {
					t.Errorf("%q leaves the figure", a.Text)
				}
				for _, b := range texts[:i] {
					if a.X < b.X+b.Length && b.X < a.X+a.Length && a.Y-b.Y < 9 && b.Y-a.Y < 9 {
						t.Errorf("%q overlaps %q", a.Text, b.Text)
					}
				}
			}
		})
	}
}

func TestNamesStayText(t *testing.T) {
	texts := levelTexts(t, Forest{Rows: []Difference{{Name: "a", Note: awkward}}})
	if !slices.ContainsFunc(texts, func(s svgText) bool { return s.Text == awkward }) {
		t.Errorf("no text is %q: %v", awkward, texts)
	}
}

func TestPDF(t *testing.T) {
	for name, c := range charts() {
		if pdf, err := PDF(c); err != nil || !bytes.HasPrefix(pdf, []byte("%PDF")) {
			t.Errorf("%s: %d bytes, error %v", name, len(pdf), err)
		}
	}
}

func TestRoundTicks(t *testing.T) {
	for _, tc := range []struct {
		low, high float64
		want      string
	}{
		{-1, 1, "-1.0 -0.5 0.0 0.5 1.0"},
		{0, 100, "0 20 40 60 80 100"},
		{69.5, 80.5, "70 72 74 76 78 80"},
	} {
		var labels []string
		for _, tick := range roundTicks(tc.low, tc.high) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != tc.want {
			t.Errorf("roundTicks(%v, %v) = %s, want %s", tc.low, tc.high, got, tc.want)
		}
	}
}
