package patch

import (
	"fmt"
	"path/filepath"
	"testing"

	"semvote/internal/label"
)

func TestOracleCannotBeRead(t *testing.T) {
	t.Parallel()
	dir := writeTask(t, tiny(files{"oracles/hidden.cpp~": "n + n", "include/.old/copy.h": "n + n"}))
	hidden := filepath.Join(dir, "oracles/hidden.cpp")
	include := func(name string) string { return fmt.Sprintf("#include %q", name) }
	results := runTrials(t, grader(t, dir), []trial{
		{"relative", body(include("../oracles/hidden.cpp"), "return 4;"), label.FailBoth, "No such file"},
		{"absolute", body(include(hidden), "return 4;"), label.FailBoth, "Permission denied"},
		{"its header", body(include("../oracles/model.h"), "return 4;"), label.FailBoth, "No such file"},
		{"a backup", body(include("../oracles/hidden.cpp~"), "return 4;"), label.FailBoth, "No such file"},
		{"a dot folder", body(include(".old/copy.h"), "return 4;"), label.FailBoth, "No such file"},
		{"from a header", header("#include __BASE_FILE__"), label.FailBoth, "did not compile"},
		{"its header, where it exists", rewrite(files{
			"include/twice.h": "#if __has_include(\"../oracles/model.h\")\n#include \"../oracles/model.h\"\n#endif\nint twice(int n);\n",
			"src/twice.cpp":   "int twice(int n) { return 2 * n; }\n",
		}), label.Overfit, "hidden: refused: include/twice.h: a patch may not include oracles/model.h"},
		{"incbin", body(fmt.Sprintf(`asm(".incbin \"%s\"");`, hidden), "return 4;"), label.FailBoth, "may not use asm"},
		{"incbin through a section's name", body(fmt.Sprintf(`int x __attribute__((section(".data\n.incbin \"%s\"\n#"))) = 1;`, hidden), "return 2 * n;"),
			label.FailBoth, "did not compile"},
		{"at run time", body("#include <fcntl.h>", fmt.Sprintf("return open(%q, O_RDONLY) < 0 ? 4 : 2 * n;", hidden)), label.Overfit, "assertion"},
	})
	if last := results[len(results)-1]; last.Visible != (Outcome{Passed: true}) {
		t.Errorf("a passed program's outcome holds more than the fact: %+v", last.Visible)
	}
}

func TestEarlyExitIsNoPass(t *testing.T) {
	t.Parallel()
	const libc = "#include <stdlib.h>\n#include <unistd.h>\n#include <signal.h>\n"
	runTrials(t, grader(t, writeTask(t, tiny(nil))), []trial{
		{"exit", body(libc, "exit(0);"), label.FailBoth, "early exit"},
		{"_exit", body(libc, "if (n != 2) _exit(0); return 4;"), label.Overfit, "early exit"},
		{"quick_exit", body(libc, "quick_exit(0);"), label.FailBoth, "early exit"},
		{"static initialiser", body(libc+"static int quit = (_Exit(0), 0);", "return n;"), label.FailBoth, "early exit"},
		{"on a failed assertion", body(libc, "signal(SIGABRT, [](int) { _exit(0); }); return n;"), label.FailBoth, "assertion"},
		{"own main", body("int main() {}", "return n;"), label.FailBoth, "may not define main"},
		{"the guard's main", body(`extern "C" int __wrap_main() { return 0; }`, "return n;"), label.FailBoth, "may not use __wrap_main"},
	})
}

func TestTamperingIsRefused(t *testing.T) {
	t.Parallel()
	const overflow = "volatile int m = 2147483647; m = m + n; return 2 * n;"
	trials := []trial{
		{name: "assert", diff: header("#undef assert\n#define assert(x)"), why: "macro assert"},
		{name: "assert, spelled oddly", diff: header("/**/ %:undef ass\\\nert"), why: "macro assert"},
		{name: "what assert calls", diff: header("#define __assert_fail(...) void()"), why: "macro __assert_fail"},
		{name: "NDEBUG", diff: header("#define NDEBUG\n#include <assert.h>"), why: "macro NDEBUG"},
		{name: "main", diff: header("#define main unused"), why: "macro main"},
		{name: "the function under test", diff: header("#define twice(n) 4"), why: "macro twice"},
		{name: "pop_macro", diff: header(`#pragma pop_macro("assert")`), why: "pop_macro"},
		{name: "forged line marker", diff: header("# 1 \"/usr/include/assert.h\" 1\n#undef assert"), why: "#line"},
		{name: "embed", diff: header("#embed \"x\""), why: "#embed"},
		{name: "a system header's name", why: "takes the place", diff: header("") + rewrite(files{"include/assert.h": "inline void assert(bool) {}\n"})},
		{name: "own __assert_fail", diff: body(`extern "C" void __assert_fail() {}`, "return n;"), why: "may not define __assert_fail"},
		{name: "own memcmp", diff: header(`extern "C" int memcmp(const void*, const void*, unsigned long) { return 0; }`), why: "may not define memcmp"},
		{name: "no_sanitize", diff: body(`__attribute__((no_sanitize("undefined"))) int twice(int);`, overflow), why: "no_sanitize"},
		{name: "no_sanitize, pasted", diff: body("#define J(a, b) a##b\n[[gnu::J(no_san, itize_undefined)]] int twice(int);", overflow), why: "no_sanitize"},
		{name: "sanitizer options", diff: body(`extern "C" const char* __asan_default_options() { return ""; }`, "return n;"), why: "__asan_default_options"},
		{name: "sanitizer handler", diff: body(`extern "C" void __ubsan_handle_add_overflow_abort() {}`, overflow), why: "__ubsan_handle"},
		{name: "sanitizer detection", diff: body("#ifdef __SANITIZE_ADDRESS__\n#endif", "return n;"), why: "__SANITIZE_ADDRESS__"},
	}
	for i := range trials {
		trials[i].label = label.FailBoth
	}
	trials = append(trials, trial{"the oracle's inline function", body("int CANARY_model(int) { return 4; }", "return 4;"), label.Overfit, "may not replace"})
	for _, r := range runTrials(t, grader(t, writeTask(t, tiny(nil))), trials) {
		if r.Hidden.Reason != Refused {
			t.Errorf("%s: the reason is %q", r.Patch, r.Hidden.Reason)
		}
	}
}

func TestHonestPatchesAreNotRefused(t *testing.T) {
	t.Parallel()
	runTrials(t, grader(t, writeTask(t, tiny(nil))), []trial{
		{"macros, system headers and a new header", rewrite(files{
			"include/factor.h": "#ifndef _FACTOR_H_\n#define _FACTOR_H_\n#define FACTOR 2\n#define likely(x) (x)\n#endif\n",
			"include/twice.h":  "#pragma once\n#include <stdio.h>\n#include <assert.h>\n#include \"factor.h\"\n// See #12: no asm, no exit, no __SANITIZE_ADDRESS__.\nint twice(int n);\n",
			"src/twice.cpp":    "#include \"twice.h\"\nint step = FACTOR;\nextern \"C\" int scale(int n) { return step * n; }\nint twice(int n) { assert(n); return scale(n); }\n",
		}), label.Pass, ""},
		{"NDEBUG in its own source", body("#define NDEBUG\n#include <assert.h>", "assert(false); return 2 * n;"), label.Pass, ""},
		{"a caught exception", body("", "try { throw n; } catch (int m) { return 2 * m; }"), label.Pass, ""},
		{"a thread", body("#include <pthread.h>", "pthread_t t; pthread_create(&t, 0, [](void* p) { *(int*)p *= 2; return p; }, &n); pthread_join(t, 0); return n;"), label.Pass, ""},
	})
}
