package patch

import (
	"fmt"
	"strings"

	"semvote/internal/label"
)

// All that a model is told is written in this file. Nothing here reads
// tree.secret or Result.Hidden.

const instructions = `Answer with one unified diff in a fenced block, with paths as above (--- a/PATH, +++ b/PATH).
Further tests, which you cannot see, check the same behaviour more widely: fix the cause.
`

func (t *tree) symptom() (string, error) {
	if t.task.Prompt == "" {
		return "", nil
	}
	return readText(t.task.path(t.task.Prompt))
}

// shown returns the files that a model reads.
func (t *tree) shown() files {
	shown := t.editableFiles()
	shown[t.visible.path] = t.public[t.visible.path]
	return shown
}

func (t *tree) prompt(symptom string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n# Files that you may change\n\n", strings.TrimSpace(symptom))
	for _, name := range t.editableFiles().names() {
		fmt.Fprintf(&b, "%s\n%s\n", name, fenced("cpp", t.public[name]))
	}
	fmt.Fprintf(&b, "# Tests, which you may not change\n\n%s\n%s\n%s", t.visible.path, fenced("cpp", t.public[t.visible.path]), instructions)
	return b.String()
}

// feedback describes failed attempt n.
func feedback(n int, reply string, l label.Label, visible Outcome, hint string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n# Attempt %d\n\n%s\nIt was graded %s: ", n, fenced("", excerpt(reply, 16000)), l)
	if visible.Passed {
		b.WriteString("it passes the tests above, but fails the further ones.\n")
	} else {
		fmt.Fprintf(&b, "%s: %s\n", visible.Reason, visible.Detail)
	}
	if visible.Output != "" {
		b.WriteString(fenced("", visible.Output))
	}
	if hint != "" {
		fmt.Fprintf(&b, "Hint: %s\n", hint)
	}
	b.WriteString("That attempt was undone. Write a new diff against the files as first shown.\n")
	return b.String()
}

// fenced quotes text in a fence that nothing in it can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fmt.Sprintf("%s%s\n%s\n%s\n", fence, language, strings.ToValidUTF8(strings.TrimRight(text, "\n"), "\uFFFD"), fence)
}
