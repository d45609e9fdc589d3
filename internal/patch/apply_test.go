package patch

import (
	"maps"
	"os/exec"
	"strings"
	"testing"
)

const (
	heading   = "--- a/src/twice.cpp\n+++ b/src/twice.cpp\n"
	hunkBody  = " int twice(int n) {\n-  return n;\n+  return 2 * n;\n }\n"
	cleanDiff = heading + "@@ -2,3 +2,3 @@\n" + hunkBody
	fixed     = "#include \"twice.h\"\nint twice(int n) {\n  return 2 * n;\n}\n"
)

func applied(t *testing.T, g *Grader, text string) (change, *failure) {
	t.Helper()
	c, failed, err := g.tree.apply(t.Context(), g.git, t.TempDir(), text)
	if err != nil {
		t.Fatal(err)
	}
	return c, failed
}

func TestDiffsAsModelsWriteThem(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(files{"src/twice.cpp.orig": ""})))
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanDiff) }
	for name, text := range map[string]string{
		"clean":               cleanDiff,
		"counts too high":     swap("-2,3 +2,3", "-2,9 +2,12"),
		"counts too low":      swap("-2,3 +2,3", "-2,1 +2,1"),
		"wrong place":         swap("-2,3 +2,3", "-70,3 +70,3"),
		"no numbers":          swap("-2,3 +2,3", "..."),
		"bare @@":             swap("@@ -2,3 +2,3 @@", "@@"),
		"no context":          heading + "@@ -3 +3 @@\n-  return n;\n+  return 2 * n;\n",
		"context lost space":  swap(" int twice", "int twice", " }", "}"),
		"context in tabs":     swap("-  return", "-\treturn"),
		"CR":                  swap("\n", "\r"),
		"trailing spaces":     swap("{\n", "{  \n", "return n;", "return n;\t") + "   \n",
		"CRLF":                swap("\n", "\r\n"),
		"no last newline":     strings.TrimSuffix(cleanDiff, "\n"),
		"newline marker":      cleanDiff + "\\ No newline at end of file\n",
		"empty lines after":   cleanDiff + "\n\n",
		"fenced":              "The fix:\n\n```diff\n" + cleanDiff + "```\n\n- it doubles\n- that is all\n",
		"fence left open":     "```patch\n" + cleanDiff,
		"after other code":    "```cpp\nint x;\n```\nSo:\n~~~\n" + cleanDiff + "~~~\n",
		"indented in a list":  "1. Apply:\n   ```diff\n   " + swap("\n", "\n   ") + "```\n",
		"prose with bullets":  cleanDiff + "\nWhat changed:\n- it doubles\n",
		"git":                 "diff --git a/src/twice.cpp b/src/twice.cpp\nindex 12ab..34cd 100644\n" + cleanDiff,
		"mail":                "From 12ab\nSubject: fix\n\n---\n src/twice.cpp | 2 +-\n\n" + cleanDiff + "-- \n2.39.5\n",
		"no prefix":           swap("a/", "", "b/", "./"),
		"from a higher root":  swap("a/", "a/tasks/tiny/", "b/", "b/tasks/tiny/"),
		"backslashes":         swap("/", `\`),
		"quoted":              swap("a/src/twice.cpp", `"a/src/twice.cpp"`),
		"dates":               swap(".cpp\n", ".cpp\t2026-01-02 03:04:05\n"),
		"dates after spaces":  swap(".cpp\n", ".cpp  2026-01-02 03:04:05\n"),
		"against a backup":    swap("a/src/twice.cpp", "src/twice.cpp.orig"),
		"the same file twice": swap("2 * n", "3 * n") + swap("-  return n", "-  return 3 * n"),
	} {
		if c, failed := applied(t, g, text); failed != nil || !maps.Equal(c.written, files{"src/twice.cpp": fixed}) {
			t.Errorf("%s: got %q, %+v", name, c.written, failed)
		}
	}
}

func TestDiffsThatAreTurnedAway(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(files{"src/twice.cpp": tiny(nil)["src/twice.cpp"] + "// again\n// again\n"})))
	edit := func(name string) string { return "--- a/" + name + "\n+++ b/" + name + "\n@@ -1 +1 @@\n-x\n+y\n" }
	add := func(name string) string { return "--- /dev/null\n+++ " + name + "\n@@ -0,0 +1 @@\n+y\n" }
	for text, want := range map[string]string{
		edit("tests/visible.cpp"):              "refused: a patch may not change tests/visible.cpp",
		cleanDiff + edit("oracles/hidden.cpp"): "refused: a patch may not change oracles/hidden.cpp",
		edit("oracles/model.h"):                "refused: a patch may not change oracles/model.h",
		edit("task.json"):                      "refused: a patch may not change task.json",
		edit("src/../task.json"):               "refused: a/src/../task.json leaves",
		add("b/../outside.h"):                  "refused: b/../outside.h leaves",
		add("/outside.h"):                      "refused: /outside.h leaves",
		add("b/tests/twice.h"):                 "refused: a patch may not add tests/twice.h",
		add("b/src/more.cpp"):                  "refused: a patch may not add src/more.cpp",
		add("b/src/.gitattributes"):            "refused: a patch may not add",
		add("b/oracles/model.h"):               "refused: a patch may not change oracles/model.h",
		"--- a/oracles/hidden.cpp\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n":       "refused: a patch may not change",
		"--- a/oracles/hidden.cpp\n+++ b/src/twice.cpp\n@@ -1 +1 @@\n-x\n+y": "refused: a patch may not change",
		"copy from oracles/hidden.cpp\ncopy to include/x.h\n":                "refused",
		"new file mode 120000\n" + add("b/include/link.h"):                   "refused",
		cleanDiff + "Binary files a/x and b/x differ\n":                      "refused",

		"":                                   "did not apply: found no unified diff",
		"@@ -1 +1 @@\n-x\n+y\n":              "did not apply: the hunk",
		heading:                              "did not apply: no hunk",
		edit("src/twice.cpp"):                "did not apply: the hunk for src/twice.cpp:1 does not match",
		edit("src/absent.cpp"):               "did not apply: a/src/absent.cpp is not among",
		heading + "@@\n-// again\n+// now\n": "did not apply: a hunk without line numbers fits",
		heading + "@@ -2,3 +2,3 @@\n" + hunkBody + "stray\n+more\n": "", // prose, since the counts end the hunk
		heading + "@@\n" + hunkBody + "stray\n+more\n":              "did not apply",
	} {
		got := ""
		if _, failed := applied(t, g, text); failed != nil {
			got = string(failed.reason) + ": " + failed.detail
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestReviewDiffFitsTheFilesOnDisk(t *testing.T) {
	t.Parallel()
	windows := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	dir := writeTask(t, tiny(files{"src/twice.cpp": strings.TrimSpace(windows(tiny(nil)["src/twice.cpp"]))}))
	g := grader(t, dir)
	c, failed := applied(t, g, cleanDiff+rewrite(files{"include/né.h": "int x;\n"}))
	if failed != nil {
		t.Fatal(failed)
	}
	cmd := exec.Command(g.git, "apply")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(g.tree.unified(c))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if after := snapshot(t, dir); after["src/twice.cpp"] != windows(fixed) || after["include/né.h"] != "int x;\n" {
		t.Errorf("got %q and %q", after["src/twice.cpp"], after["include/né.h"])
	}
}

func TestWhatAPatchMayChange(t *testing.T) {
	t.Parallel()
	flat := files{
		"lib.cpp": "#include \"lib.h\"\n#include \"log.h\"\n", "lib.h": "", "log.h": "", "check.h": "", "answers.h": "", "notes.h": "",
		"visible.cpp": "#include \"check.h\"\n", "hidden.cpp": "#include \"check.h\"\n#include \"answers.h\"\n",
		"task.json": `{"sources": ["lib.cpp"], "include": ["."], "frozen": ["log.h"], "visible": "visible.cpp", "hidden": "hidden.cpp"}`,
	}
	tree := grader(t, writeTask(t, flat)).tree
	got := strings.Join([]string{tree.listEditable(), strings.Join(tree.public.names(), " "), strings.Join(tree.secret.names(), " ")}, "; ")
	if want := "lib.cpp, lib.h; check.h lib.cpp lib.h log.h visible.cpp; answers.h hidden.cpp"; got != want {
		t.Errorf("editable, public and secret are %s, want %s", got, want)
	}
	headersOnly := tiny(files{"task.json": strings.Replace(tiny(nil)["task.json"], `"src/twice.cpp"`, "", 1)})
	if got := grader(t, writeTask(t, headersOnly)).tree.listEditable(); got != "include/twice.h" {
		t.Errorf("without sources, a patch may change %s", got)
	}
}

func FuzzParseDiff(f *testing.F) {
	f.Add(cleanDiff)
	f.Add("  ```\n" + heading + "@@\n\n+\n\\ x\n-- \n```")
	f.Fuzz(func(t *testing.T, text string) {
		parts, failed := parseDiff(text)
		if (failed == nil) == (len(parts) == 0) {
			t.Fatalf("%d parts and %v", len(parts), failed)
		}
		for _, part := range parts {
			for _, h := range part.hunks {
				for _, line := range h.lines {
					if !isMarked(line) || strings.Contains(line, "\n") {
						t.Fatalf("git could take %q for a header", line)
					}
				}
			}
		}
	})
}
