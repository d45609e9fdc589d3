package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"semvote/internal/pyexec"
	"semvote/internal/sandbox"
)

// interpreter checks Python, the sandbox and Python's modules, each of which needs the one before.
func interpreter(ctx context.Context, noSandbox bool) []Finding {
	python := Finding{"Python", OK, ""}
	confinement := Finding{"sandbox", Skipped, "the probe needs Python"}
	modules := Finding{"modules", Skipped, "no program could be run"}

	py, pyErr := pyexec.FindInterpreter(ctx)
	if pyErr != nil {
		python.Status, python.Detail = Failed, pyErr.Error()
	} else {
		python.Detail = py.Version + " at " + py.Executable
	}
	if _, err := sandbox.Describe(); err != nil && !noSandbox {
		confinement.Status, confinement.Detail = Failed, err.Error()
	} else if pyErr == nil {
		if confinement, modules, err = tryPrograms(ctx, noSandbox); err != nil {
			confinement = Finding{"sandbox", Failed, err.Error()}
			modules = Finding{"modules", Skipped, "no program could be run"}
		}
	}
	return []Finding{python, confinement, modules}
}

func tryPrograms(ctx context.Context, noSandbox bool) (confinement, modules Finding, err error) {
	pool, err := pyexec.Start(ctx, pyexec.Options{Jobs: 1, NoSandbox: noSandbox})
	if err != nil {
		return confinement, modules, err
	}
	defer pool.Close()
	confinement, probeErr := probe(ctx, pool)
	modules, err = imports(ctx, pool)
	if probeErr != nil {
		err = probeErr
	}
	return confinement, modules, err
}

// probe has a program try what the sandbox forbids, on a file and a listener made for it.
func probe(ctx context.Context, pool *pyexec.Pool) (Finding, error) {
	canary, err := os.CreateTemp("", "semvote-doctor-")
	if err != nil {
		return Finding{}, fmt.Errorf("%w; name a writable folder in TMPDIR", err)
	}
	canary.Close()
	defer os.Remove(canary.Name())
	connect := "socket.socket()" // where there is no loopback, making one is proof enough
	if listener, err := net.Listen("tcp4", "127.0.0.1:0"); err == nil {
		defer listener.Close()
		connect += fmt.Sprintf(".connect(('127.0.0.1', %d))", listener.Addr().(*net.TCPAddr).Port)
	}
	path := fmt.Sprintf("bytes.fromhex('%x')", canary.Name())
	attempts := []struct{ action, code string }{
		{"read your files", "open(" + path + ")"},
		{"write to them", "open(" + path + ", 'w')"},
		{"use the network", "import socket; " + connect},
		{"signal a process", "import os; os.kill(os.getppid(), 0)"},
		{"start one", "import os; os.fork() or os._exit(0)"},
	}
	var statements []string
	for _, a := range attempts {
		statements = append(statements, a.code)
	}
	results, err := run(ctx, pool, statements)
	if err != nil {
		return Finding{}, err
	}
	var allowed, refused []string
	for i, r := range results {
		switch {
		case r.Status == pyexec.Returned:
			allowed = append(allowed, attempts[i].action)
		case r.Type == "PermissionError":
			refused = append(refused, attempts[i].action)
		default:
			return Finding{}, fmt.Errorf("the probe's attempt to %s ended in %s; try another Python in SEMVOTE_PYTHON", attempts[i].action, r)
		}
	}
	if allowed != nil {
		return Finding{"sandbox", Failed, fmt.Sprintf("%s; a probe could %s; run only code that you trust", pool.Sandbox, strings.Join(allowed, ", "))}, nil
	}
	return Finding{"sandbox", OK, fmt.Sprintf("%s; a probe could not %s", pool.Sandbox, strings.Join(refused, ", "))}, nil
}

// imports tries, confined, the modules that candidates import most.
func imports(ctx context.Context, pool *pyexec.Pool) (Finding, error) {
	const standard = "import cmath, datetime, decimal, fractions, hashlib, json, random, statistics, unicodedata"
	results, err := run(ctx, pool, []string{standard, "import numpy"})
	switch {
	case err != nil:
		return Finding{}, err
	case results[0].Status != pyexec.Returned:
		return Finding{"modules", Failed, fmt.Sprintf("the standard library gave %s; name a complete Python in SEMVOTE_PYTHON", results[0])}, nil
	case results[1].Status != pyexec.Returned:
		return Finding{"modules", Absent, fmt.Sprintf("candidates that import numpy will fail (%s); run: %s -m pip install numpy", results[1], pool.Python.Executable)}, nil
	}
	return Finding{"modules", OK, "the standard library and numpy import"}, nil
}

func run(ctx context.Context, pool *pyexec.Pool, statements []string) (results []pyexec.Result, err error) {
	const limit = 20 * time.Second
	programs, err := pool.Parse(ctx, []string{"pass"})
	if err != nil {
		return nil, err
	}
	if !programs[0].Valid {
		return nil, errors.New("this Python cannot compile an empty program: " + programs[0].Error)
	}
	request := pyexec.Request{Program: programs[0], LoadLimit: limit}
	for _, s := range statements {
		request.Calls = append(request.Calls, pyexec.Call{Statement: s, Limit: limit})
	}
	err = pool.Run(ctx, request, func(_ int, r pyexec.Result) bool {
		r.Value = nil
		results = append(results, r)
		return true
	})
	return results, err
}
