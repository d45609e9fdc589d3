package patch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"semvote/internal/label"
	"semvote/internal/testenv"
	"semvote/internal/usage"
)

func snapshot(t *testing.T, dir string) files {
	all := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(os.DirFS(dir), name)
		all[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestReasons(t *testing.T) {
	t.Parallel()
	dir := writeTask(t, tiny(nil))
	before := snapshot(t, dir)
	g := grader(t, dir)
	runTrials(t, g, []trial{
		{"right", body("", "return 2 * n;"), label.Pass, ""},
		{"square", body("", "return n * n;"), label.Overfit, "hidden: assertion: oracles/hidden.cpp:5: Assertion `twice(3)"},
		{"plus three", body("", "return n + 3;"), label.FailVisible, "visible: assertion"},
		{"syntax", body("", "return"), label.FailBoth, "did not compile: src/twice.cpp:5:1: error"},
		{"unlinked", body("int f();", "return f();"), label.FailBoth, "did not compile: undefined reference"},
		{"prose", "I cannot help with that.", label.FailBoth, "did not apply"},
		{"overrun", body("", "int* p = new int[3]{}; return 2 * n + 0 * (*(volatile int*)&p[n]);"), label.Overfit, "sanitizer: AddressSanitizer: heap-buffer-overflow"},
		{"overflow", body("", "volatile int m = 2147483645 + n; return 2 * n;"), label.Overfit, "runtime error: signed integer overflow"},
		{"throw", body("", "throw 1;"), label.FailBoth, "crash: aborted. terminate called"},
		{"status", body("#include <stdlib.h>", "exit(3);"), label.FailBoth, "exit status: 3."},
		{"spin", body("", "for (volatile int i = n; i == 3;) {} return 4;"), label.Overfit, "timeout"},
		{"sleep", body("#include <unistd.h>", "if (n == 3) pause(); return 4;"), label.Overfit, "timeout"},
		{"flood", body("#include <unistd.h>", "static char b[1 << 16]; while (n == 3) write(1, b, sizeof b); return 4;"), label.Overfit, "output limit"},
		{"hog", body("#include <string.h>", "for (int i = 0; n == 3 && i < 400; i++) memset(new char[1 << 20], 1, 1 << 20); while (n == 3) {} return 4;"), label.Overfit, "memory limit"},
		{"one big block", body("", "if (n == 3) *new char[1ul << 30] = 1; return 2 * n;"), label.Overfit, "memory limit"},
	})
	if !maps.Equal(before, snapshot(t, dir)) {
		t.Error("grading changed the task's folder")
	}
	g.Close()
	if _, err := os.Stat(g.tools.work); err == nil {
		t.Error("Close left the builds behind")
	}
}

func TestFlagsCannotWeakenTests(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(files{"task.json": `{"sources": ["src/twice.cpp"], "include": ["include"],
		"visible": "tests/visible.cpp", "hidden": "oracles/hidden.cpp",
		"cxxflags": ["-O2", "-g", "-flto", "-Wall", "-Werror", "-DNDEBUG", "-fsanitize=undefined", "-fsanitize-recover=all", "-lm"]}`})))
	runTrials(t, g, []trial{
		{"right", body("", "return 2 * n;"), label.Pass, ""},
		{"NDEBUG", body("", "return n * n;"), label.Overfit, "assertion"},
		{"recover", body("", "volatile int m = 2147483645 + n; (void)m; return 2 * n;"), label.Overfit, "sanitizer"},
	})
}

func TestTestsMayEndWithExit(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(files{
		"tests/visible.cpp": "#include <stdlib.h>\n#include \"twice.h\"\nint main() { exit(twice(2) != 4); }\n",
	})))
	runTrials(t, g, []trial{
		{"right", body("", "return 2 * n;"), label.Pass, ""},
		{"in a source", body("#include <stdlib.h>", "exit(0);"), label.FailBoth, "early exit"},
		{"in a header", header("#include <stdlib.h>\nstatic int quit = (exit(0), 0);"), label.FailBoth, "may not call exit"},
	})
}

func TestUntouchedUnitsAreBuiltOnce(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(nil)))
	runTrials(t, g, []trial{
		{"a", body("", "return 2 * n;"), label.Pass, ""},
		{"b", body("", "return n << 1;"), label.Pass, ""},
		{"b again", body("", "return n << 1;"), label.Pass, ""},
	})
	built := 0
	g.objects.values.Range(func(_, _ any) bool { built++; return true })
	if built != 4 {
		t.Errorf("compiled %d units, want the two tests and two distinct sources", built)
	}
}

func TestFaultsOfTheTaskAreErrors(t *testing.T) {
	t.Parallel()
	manifest := func(flags string) files {
		return files{"task.json": strings.Replace(tiny(nil)["task.json"], `"hints"`, `"cxxflags": [`+flags+`], "hints"`, 1)}
	}
	for want, overlay := range map[string]files{
		"unrecognized command-line option": manifest(`"-fno-such-flag"`),
		"no_such_library":                  manifest(`"-lno_such_library"`),
		"absent.h":                         {"oracles/model.h": "#include \"absent.h\"\n"},
		"includes the hidden test":         {"tests/visible.cpp": "#include \"../oracles/hidden.cpp\"\n"},
	} {
		g, err := openTask(t, writeTask(t, tiny(overlay)))
		if err == nil {
			_, err = g.Grade(t.Context(), Diff{"right", body("", "return 2 * n;")})
		}
		if !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error about %s", err, want)
		}
	}

	dir := writeTask(t, tiny(nil))
	if err := manifest(fmt.Sprintf(`"-I", %q`, dir)).write(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := openTask(t, dir); !usage.Is(err) || !strings.Contains(err.Error(), "could find the oracle") {
		t.Errorf("with the oracle's folder among the libraries, got %v", err)
	}
}

func TestCancellingIsNoLabel(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(nil)))
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if r, err := g.Grade(ctx, Diff{"sleep", body("#include <unistd.h>", "return pause();")}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %s, %v", r.Label, err)
	}
}

func TestProbe(t *testing.T) {
	testenv.Program(t, "g++")
	testenv.Program(t, "git")
	if version, err := Probe(t.Context(), Options{}); err != nil || !strings.Contains(version, "g++") {
		t.Errorf("got %q, %v", version, err)
	}
	t.Setenv("CXX", "no-such-compiler")
	if _, err := Probe(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), "install g++ or set CXX") {
		t.Errorf("got %v", err)
	}
}

func TestNothingPassesBetweenPatches(t *testing.T) {
	t.Parallel()
	g := grader(t, writeTask(t, tiny(nil)))
	uses := body(`#include "factor.h"`, "return factor * n;")
	for _, next := range []trial{ // one at a time, so that all share a checkout
		{"adds", uses + header("int extra();") + rewrite(files{"include/factor.h": "const int factor = 2;\n"}), label.Pass, ""},
		{"relies on the new file", uses, label.FailBoth, "factor.h: No such file"},
		{"deletes", "--- a/include/twice.h\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-#pragma once\n-int twice(int n);\n", label.FailBoth, "twice.h: No such file"},
		{"relies on the edit", body("", "return extra();"), label.FailBoth, "'extra' was not declared"},
	} {
		runTrials(t, g, []trial{next})
	}
}
