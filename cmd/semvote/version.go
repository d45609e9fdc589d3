package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"semvote/harness"
)

// version says what a bug report needs: the release, the commit if known, and the platform.
func version() string {
	commit := ""
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, s := range build.Settings {
			switch {
			case s.Key == "vcs.revision":
				commit = fmt.Sprintf("commit %.12s, ", s.Value) + commit
			case s.Key == "vcs.modified" && s.Value == "true":
				commit += "modified, "
			}
		}
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)", harness.Version, commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
