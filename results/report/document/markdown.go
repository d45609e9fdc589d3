package document

import (
	"fmt"
	"strings"

	"semvote/internal/table"
)

// Markdown returns d as GitHub Markdown.
func (d *Document) Markdown() []byte {
	text := fmt.Appendf(nil, "# %s\n\n%s\n", table.EscapeMarkdown(d.Title), table.EscapeMarkdown(d.Subtitle))
	for _, s := range d.Sections {
		text = fmt.Appendf(text, "\n## %s\n", table.EscapeMarkdown(s.Title))
		for _, block := range s.Blocks {
			text = fmt.Appendf(text, "\n%s", Markdown(block))
		}
	}
	return text
}

// Markdown returns one block. It expects figures at figures/ID.svg.
func Markdown(block Block) string {
	escape := table.EscapeMarkdown
	var b strings.Builder
	switch block := block.(type) {
	case Lead:
		fmt.Fprintf(&b, "**%s**\n", escape(string(block)))
	case Paragraph:
		fmt.Fprintf(&b, "%s\n", escape(string(block)))
	case Warning:
		fmt.Fprintf(&b, "> %s\n", escape(string(block)))
	case Figures:
		for i, f := range block {
			if i > 0 {
				b.WriteByte('\n')
			}
			fmt.Fprintf(&b, "![%s](figures/%s.svg)\n\n*%[1]s*\n", escape(f.Caption), f.ID)
		}
	case *Table:
		block.Plain().Markdown(&b) // a builder never fails
	}
	return b.String()
}
