package pyexec

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed python/*.py
var sources embed.FS

const pythonMend = "install Python 3.10 or later as python3 on PATH, or name one in SEMVOTE_PYTHON"

// An Interpreter is an installed CPython.
type Interpreter struct {
	Executable string
	Version    string // such as 3.11.7

	// ID changes with the build and with its installed packages, since either
	// can change a program's result.
	ID string

	prefixes []string
	path     []string // the standard library and installed packages
}

// FindInterpreter asks $SEMVOTE_PYTHON, or else python3, to describe itself.
// Asking sees through shims and keeps a virtual environment's packages.
func FindInterpreter(ctx context.Context) (*Interpreter, error) {
	name := os.Getenv("SEMVOTE_PYTHON")
	if name == "" {
		name = "python3"
	}
	script, err := sources.ReadFile("python/semvote_locate.py")
	if err != nil {
		return nil, err
	}
	out, err := exec.CommandContext(ctx, name, "-E", "-c", string(script)).Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run Python: %w; %s", err, pythonMend)
	}
	fields := strings.Split(string(out), "\x00")
	var major, minor int
	if _, err := fmt.Sscanf(fields[0], "%d.%d", &major, &minor); err != nil || len(fields) < 6 {
		return nil, fmt.Errorf("%s is not a Python interpreter; %s", name, pythonMend)
	}
	if major < 3 || major == 3 && minor < 10 {
		return nil, fmt.Errorf("%s is Python %s, which is too old; %s", name, fields[0], pythonMend)
	}
	py := &Interpreter{Version: fields[0], Executable: fields[2], prefixes: fields[3:5], path: fields[5:]}
	py.ID = identify(fields[1], py.path)
	return py, nil
}

func identify(build string, path []string) string {
	h := sha256.New()
	fmt.Fprintln(h, build)
	for _, dir := range path {
		// A package's metadata folder has its version in its name.
		entries, _ := os.ReadDir(dir) // sys.path may name folders that are not there
		for _, e := range entries {
			if e.Name() != "__pycache__" {
				fmt.Fprintln(h, e.Name())
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// readable lists what the interpreter needs to read, beyond the system's libraries.
func (py *Interpreter) readable() []string {
	paths := slices.Clone(py.path)
	for _, prefix := range py.prefixes {
		for _, name := range []string{"lib", "lib64", "pyvenv.cfg", "share/zoneinfo"} {
			paths = append(paths, filepath.Join(prefix, name))
		}
	}
	return paths
}
