// Package doctor tries out what semvote needs of a machine. It downloads
// nothing and asks no model.
package doctor

import (
	"context"
	"os"
	"strings"
	"sync"

	"semvote/datasets"
	"semvote/internal/cachedir"
	"semvote/internal/patch"
)

// A Status is the outcome of a check.
type Status string

const (
	OK      Status = "ok"
	Absent  Status = "absent" // only some commands need it
	Failed  Status = "FAILED" // runs will stop or go wrong
	Skipped Status = "skipped"
)

// A Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"` // with the mend, unless all is well
}

// Examine makes every check.
func Examine(ctx context.Context, noSandbox bool) []Finding {
	var humaneval, mbpp, cxx Finding
	var wg sync.WaitGroup
	wg.Go(func() { humaneval = benchmark("humaneval+") })
	wg.Go(func() { mbpp = benchmark("mbpp+") })
	wg.Go(func() { cxx = compiler(ctx, noSandbox) })
	findings := interpreter(ctx, noSandbox)
	wg.Wait()
	return append(findings, cache(), humaneval, mbpp, cxx,
		key("Gemini key", "to sample from Gemini", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
		key("server key", "if another model server wants one", "SEMVOTE_API_KEY", "OPENAI_API_KEY"),
		key("worker token", "to share a run among machines", "SEMVOTE_TOKEN"),
	)
}

func cache() Finding {
	dir, err := cachedir.Dir("")
	if err != nil {
		return Finding{"cache", Failed, err.Error()}
	}
	file, err := os.CreateTemp(dir, "doctor-")
	if err == nil {
		_, err = file.WriteString("a full disk refuses this")
		file.Close()
		os.Remove(file.Name())
	}
	if err != nil {
		return Finding{"cache", Failed, err.Error() + "; name another folder in SEMVOTE_CACHE"}
	}
	return Finding{"cache", OK, dir}
}

func benchmark(name string) Finding {
	path, err := datasets.Locate(name)
	switch {
	case err != nil:
		return Finding{name, Failed, err.Error()}
	case path == "":
		return Finding{name, Absent, "its first run downloads it; offline, name its folder in SEMVOTE_DATA"}
	}
	return Finding{name, OK, path + " (checksum verified)"}
}

func compiler(ctx context.Context, noSandbox bool) Finding {
	version, err := patch.Probe(ctx, patch.Options{NoSandbox: noSandbox})
	if err != nil {
		return Finding{"C++", Absent, "only for semvote patch: " + err.Error()}
	}
	return Finding{"C++", OK, version + "; both sanitizers caught a planted bug"}
}

// key says only whether a secret is there, and never shows any of it.
func key(check, purpose string, variables ...string) Finding {
	var set []string
	for _, name := range variables {
		if strings.TrimSpace(os.Getenv(name)) != "" {
			set = append(set, name)
		}
	}
	if set == nil {
		return Finding{check, Absent, "set " + variables[0] + " " + purpose}
	}
	return Finding{check, OK, "found in " + strings.Join(set, " and ") + " (not tried)"}
}
