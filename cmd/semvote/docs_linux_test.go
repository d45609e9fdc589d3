package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"semvote/internal/testenv"
)

// Under the name semvote, the test binary is the command.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "semvote" {
		main()
	}
	m.Run()
}

// docsPrelude stands in for the go command, which would build all of semvote
// again in the copied folder, and in the case of go test never end.
const docsPrelude = `
set -euo pipefail
go() {
	case "$1 ${2:-}" in
	"run ./cmd/semvote") semvote "${@:3}" ;;
	"install ./cmd/semvote" | "test "*) ;;
	"run "*) command go -C "$CHECKOUT" build -o "$PWD/.example" "$2" && ./.example "${@:3}" ;;
	*) echo "the test of the docs cannot run: go $*" >&2 && return 1 ;;
	esac
}
set -x
`

// TestDocs runs the sh blocks of each page, in order, in a fresh copy of the files that they use.
func TestDocs(t *testing.T) {
	root, bin, cache := testenv.Root(t), t.TempDir(), t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(bin, "semvote"))
	}
	if err != nil {
		t.Fatal(err)
	}
	shellBlock := regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```")
	for _, page := range docPages(t, root) {
		var script string
		for _, block := range shellBlock.FindAllStringSubmatch(page.text, -1) {
			script += block[1]
		}
		if script == "" {
			continue
		}
		t.Run(page.name, func(t *testing.T) {
			t.Parallel()
			if strings.Contains(script, "semvote patch") {
				testenv.Program(t, "g++")
				testenv.Program(t, "git")
			}
			cmd := exec.Command(testenv.Program(t, "bash"), "-c", docsPrelude+script)
			cmd.Dir = t.TempDir()
			for _, folder := range []string{"examples", "scripts"} {
				if err := os.CopyFS(filepath.Join(cmd.Dir, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
					t.Fatal(err)
				}
			}
			cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "CHECKOUT="+root, "SEMVOTE_CACHE="+cache,
				"SEMVOTE_DATA="+bin, // an example must download nothing and spend nothing
				"GEMINI_API_KEY=", "GOOGLE_API_KEY=", "OPENAI_API_KEY=", "SEMVOTE_API_KEY=", "GOOGLE_CLOUD_PROJECT=")
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out[max(0, len(out)-2000):])
			}
		})
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	root := testenv.Root(t)
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for _, page := range docPages(t, root) {
		for _, target := range link.FindAllStringSubmatch(code.ReplaceAllString(page.text, ""), -1) {
			if !exists(filepath.Join(root, filepath.Dir(page.name), target[1])) {
				t.Errorf("%s links to %s, which is not there", page.name, target[1])
			}
		}
	}
}

type docPage struct{ name, text string }

func docPages(t *testing.T, root string) (pages []docPage) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, docPage{strings.TrimPrefix(path, root+"/"), string(text)})
		}
	}
	if len(pages) == 0 {
		t.Fatal("found no pages")
	}
	return pages
}
