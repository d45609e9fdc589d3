package document

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"semvote/internal/table"
	"semvote/results/report/figure"
)

//go:embed body.html
var bodyTemplate string

// HTML returns d as the content of a page's body, with its figures inline.
func (d *Document) HTML() (template.HTML, error) {
	t, err := template.New("body").Funcs(template.FuncMap{
		"kind":  func(b Block) string { return strings.TrimLeft(fmt.Sprintf("%T", b), "*") },
		"line":  func(text any) string { return table.Line(fmt.Sprint(text)) },
		"image": inlineImage,
		"cell":  cellHTML,
	}).Parse(bodyTemplate)
	if err != nil {
		return "", err
	}
	var b bytes.Buffer
	err = t.Execute(&b, d)
	return template.HTML(b.String()), err
}

func inlineImage(f Figure) (template.URL, error) {
	svg, err := figure.SVG(f.Chart)
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
}

// cellHTML writes a cell, with a number's interval in smaller type. A large
// run has tens of thousands of cells, too many for the template.
func cellHTML(t *Table, column int, c Cell) template.HTML {
	escape := func(s string) string { return template.HTMLEscapeString(table.Line(s)) }
	class, content := string(c.Tone), escape(c.Text)
	if t.Columns[column].Right {
		class += " number"
		if value, interval, ok := strings.Cut(content, " ["); ok {
			content = value + " <small>[" + interval + "</small>"
		}
	}
	if c.Link != "" {
		content = `<a href="#tasks?` + escape(c.Link) + `">` + content + "</a>"
	}
	var label string
	if t.Prose && column > 0 {
		label = ` data-label="` + escape(t.Columns[column].Name) + `"`
	}
	return template.HTML(`<td class="` + escape(strings.TrimSpace(class)) + `"` + label + ">" + content + "</td>")
}
