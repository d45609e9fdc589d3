package document

import (
	"bytes"
	"fmt"

	"semvote/internal/table"
)

// Markdown returns d as GitHub Markdown. It expects figures at figures/ID.svg.
func (d *Document) Markdown() []byte {
	escape := table.EscapeMarkdown
	var b bytes.Buffer
	fmt.Fprintf(&b, "# %s\n\n%s\n", escape(d.Title), escape(d.Subtitle))
	for _, s := range d.Sections {
		fmt.Fprintf(&b, "\n## %s\n", escape(s.Title))
		for _, block := range s.Blocks {
			switch block := block.(type) {
			case Lead:
				fmt.Fprintf(&b, "\n**%s**\n", escape(string(block)))
			case Paragraph:
				fmt.Fprintf(&b, "\n%s\n", escape(string(block)))
			case Warning:
				fmt.Fprintf(&b, "\n> %s\n", escape(string(block)))
			case Figures:
				for _, f := range block {
					fmt.Fprintf(&b, "\n![%s](figures/%s.svg)\n\n*%[1]s*\n", escape(f.Caption), f.ID)
				}
			case *Table:
				b.WriteByte('\n')
				block.Plain().Markdown(&b) // a buffer never fails
			}
		}
	}
	return b.Bytes()
}
