package table

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"semvote/internal/testenv"
)

func render(t *testing.T, format func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := format(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestFormats(t *testing.T) {
	tb := New("Scores (%)", "rule").Figures("diff")
	tb.Add("a|b_c", "-1.5")
	tb.Add("=漢字")
	tb.Note("p < 0.05")
	for want, format := range map[string]func(io.Writer) error{
		"Scores (%)\nrule   diff\na|b_c  -1.5\n=漢字\np < 0.05\n":                                          tb.Text,
		"rule,diff\na|b_c,-1.5\n'=漢字,\n":                                                                 tb.CSV,
		"**Scores (%)**\n\n| rule | diff |\n|---|--:|\n| a\\|b\\_c | -1.5 |\n| =漢字 |  |\n\np \\< 0.05\n": tb.Markdown,
		`\begin{table}[htbp]
\centering
\caption{Scores (\%)}
\begin{tabular}{lr}
\toprule
rule & diff \\
\midrule
a\textbar{}b\_c & $-$1.5 \\
=U+6F22U+5B57 &  \\
\bottomrule
\end{tabular}
\par\smallskip{\footnotesize p \textless{} 0.05\par}
\end{table}
`: tb.LaTeX,
	} {
		if got := render(t, format); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestEscapes(t *testing.T) {
	for _, c := range []struct {
		escape   func(string) string
		in, want string
	}{
		{Line, "a\x1b[2J\r\n\u202eb\u009b\xff é", `a\x1b[2J\r\n\u202eb\u009b` + "\uFFFD é"},
		{Block, "a\r\n\tb\rc\x07", "a\n\tb\\rc\\a"},
		{EscapeCSV, " \t=1+1", "' \t=1+1"},
		{EscapeCSV, "-1+cmd", "'-1+cmd"},
		{EscapeCSV, "@SUM(A1)", "'@SUM(A1)"},
		{EscapeCSV, "+1.5e-3", "+1.5e-3"},
		{EscapeMarkdown, "![x](http://e) <b> `c` &lt;", "!\\[x\\](http\\://e) \\<b\\> \\`c\\` \\&lt;"},
		{EscapeMarkdown, "    # a\nb", `\# a\\nb`},
		{EscapeMarkdown, "- a", `\- a`},
		{EscapeMarkdown, "12. www.e.org", `12\. www\.e.org`},
		{EscapeLaTeX, `[\input{x}] --d gpt-4 ^^5c`, `{[}\textbackslash{}input\{x\}] {-}-d gpt-4 \textasciicircum{}\textasciicircum{}5c`},
	} {
		if got := c.escape(c.in); got != c.want {
			t.Errorf("%q: got %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAnyTextCompilesAsLaTeX(t *testing.T) {
	pdflatex := testenv.Program(t, "pdflatex")
	tb := New(`\end{table} 50% #1`, "text")
	for r := rune(0); r < 0x180; r++ {
		tb.Add(string(r) + "x")
	}
	tb.Add("–—…−±·≤≥→😀\u202e")
	tb.Note(`$ } \undefined`)
	dir := t.TempDir()
	source := `\documentclass{article}\usepackage{booktabs}\begin{document}` + render(t, tb.LaTeX) + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "t.tex"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "t.tex")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
