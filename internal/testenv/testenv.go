// Package testenv finds what some tests need from outside the repository.
// Where it is absent the test is skipped with a message, unless the variable
// CI is set: there a missing thing is a failure, so that no test drops out
// unseen.
package testenv

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Taken at the start, since tests may change folder.
var startDir, _ = os.Getwd()

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above %s", startDir)
	return ""
}

// Data returns the absolute path of rel, a file or folder in ../shared/data.
func Data(t testing.TB, rel string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", "data", rel)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the public data: %v", err)
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s on PATH", name)
	}
	return path
}

// Python returns the path of an interpreter that has the given modules:
// SEMVOTE_TEST_PYTHON if that is set, or else python3.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	const find = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	python := Program(t, cmp.Or(os.Getenv("SEMVOTE_TEST_PYTHON"), "python3"))
	if err := exec.Command(python, append([]string{"-c", find}, modules...)...).Run(); err != nil {
		Missing(t, "a Python with %s; name one in SEMVOTE_TEST_PYTHON", strings.Join(modules, ", "))
	}
	return python
}

// Missing ends a test for want of the thing described.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	message := "this test needs " + fmt.Sprintf(format, args...)
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}
