package patch

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The linker prefers a program's own definitions to a library's, and strong
// ones to weak. Patched code could use either to take over a test's checks.

// symbols are the functions that an object file defines.
type symbols struct {
	all, strong, weak []string
}

func readSymbols(file string) (s symbols, err error) {
	f, err := elf.Open(file)
	if err != nil {
		return s, err
	}
	defer f.Close()
	list, err := f.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return s, err
	}
	for _, symbol := range list {
		inSection := symbol.Section < elf.SHN_LORESERVE && int(symbol.Section) < len(f.Sections)
		if inSection && f.Sections[symbol.Section].Flags&elf.SHF_EXECINSTR == 0 {
			continue // data, or undefined
		}
		switch elf.ST_BIND(symbol.Info) {
		case elf.STB_GLOBAL:
			s.strong = append(s.strong, symbol.Name)
		case elf.STB_WEAK:
			s.weak = append(s.weak, symbol.Name)
		}
		if elf.ST_TYPE(symbol.Info) != elf.STT_FILE && symbol.Name != "" {
			s.all = append(s.all, symbol.Name)
		}
	}
	slices.Sort(s.weak)
	return s, nil
}

var runtimeName = pattern(`^(__cxa_|__gxx_|_Unwind_|_ZSt9terminatev$)`)

// auditSymbols refuses a unit that newly defines a function of the runtime,
// such as abort or __assert_fail.
func (g *Grader) auditSymbols(ctx context.Context, u *unit, s symbols) (*failure, error) {
	for _, name := range s.all {
		taken := runtimeName().MatchString(name) || tampering().MatchString(name) || name == "main" && !u.words["main"]
		if !taken && name != "main" && !strings.HasPrefix(name, "_Z") && !strings.HasPrefix(name, "_sub_") {
			exports, err := g.tools.libraryFunctions(ctx)
			if err != nil {
				return nil, err
			}
			taken = exports[name]
		}
		if !taken {
			continue
		}
		unpatched, err := g.object(ctx, u, g.unpatched)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(unpatched.symbols.all, name) {
			return fail(Refused, "a patch may not define %s, which the tests rely on", name), nil
		}
	}
	return nil, nil
}

// libraryFunctions returns the names that the C library exports.
func (c *toolchain) libraryFunctions(ctx context.Context) (vocabulary, error) {
	return c.exports.get("", func() (vocabulary, error) {
		for _, name := range []string{"libc.so.6", "libc.so"} { // glibc, musl
			file, _, err := c.compile(ctx, compilation{args: []string{"-print-file-name=" + name}})
			if err != nil {
				return nil, err
			}
			if f, err := elf.Open(strings.TrimSpace(file)); err == nil {
				defer f.Close()
				list, err := f.DynamicSymbols()
				exports := vocabulary{}
				for _, symbol := range list {
					exports[symbol.Name] = true
				}
				return exports, err
			}
		}
		return nil, fmt.Errorf("%s does not say where its C library is; set CXX to g++", c.cxx[0])
	})
}

// overrides refuses a source that replaces an inline function of a test.
func overrides(source, test object) *failure {
	for _, name := range source.symbols.strong {
		if _, found := slices.BinarySearch(test.symbols.weak, name); found {
			return fail(Refused, "a patch may not replace %s, which the tests define inline", name)
		}
	}
	return nil
}
