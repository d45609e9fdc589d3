package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The launcher's arguments are this name, a launch as JSON, the program's path
// and the program's own arguments.
const launcherName = "semvote-sandbox"

// launched is what the launcher reports just before the exec, which closes the
// pipe. Any other report, or none, is a failure.
const launched = "\x00"

type launch struct {
	Policy
	ABI    int // the Landlock version to use
	Report int // descriptor of the pipe to Start
}

func init() {
	if len(os.Args) < 3 || os.Args[0] != launcherName {
		return
	}
	// Init functions run on the main thread alone, so what is set on this
	// thread is what the exec passes on.
	var l launch
	if err := json.Unmarshal([]byte(os.Args[1]), &l); err == nil {
		syscall.CloseOnExec(l.Report)
		err = l.become(os.Args[2], os.Args[3:])
		syscall.Write(l.Report, []byte(err.Error()))
	}
	syscall.Exit(127)
}

func (l launch) announce() {
	syscall.Write(l.Report, []byte(launched))
}

func launchError(said []byte, exit error) error {
	if cause := strings.TrimPrefix(string(said), launched); cause != "" {
		return errors.New(cause)
	}
	return fmt.Errorf("the launcher ended early (%v)", exit)
}

// apply sets the limits on this process. Memory comes last, since the Go
// runtime may be unable to grow after it.
func (l Limits) apply() error {
	seconds := uint64((l.CPU + time.Second - 1) / time.Second)
	if runtime.GOOS != "linux" {
		l.Memory, l.Stack = 0, 0 // macOS refuses useful values of both
	}
	var core, stack unix.Rlimit
	if err := errors.Join(unix.Getrlimit(unix.RLIMIT_CORE, &core), unix.Getrlimit(unix.RLIMIT_STACK, &stack)); err != nil {
		return err
	}
	// One byte, unlike none, also stops dumps that are piped to a crash reporter.
	noDump := min(1, core.Max)
	for _, limit := range []struct {
		name, flag string
		resource   int
		soft, hard uint64
	}{
		{"core dumps", "c", unix.RLIMIT_CORE, noDump, noDump},
		{"CPU seconds", "t", unix.RLIMIT_CPU, seconds, seconds + 1},
		{"file size", "f", unix.RLIMIT_FSIZE, l.FileSize, l.FileSize},
		{"open files", "n", unix.RLIMIT_NOFILE, l.Files, l.Files},
		{"stack size", "s", unix.RLIMIT_STACK, l.Stack, stack.Max},
		{"memory", "v", unix.RLIMIT_AS, l.Memory, l.Memory},
	} {
		if limit.soft == 0 {
			continue
		}
		if err := unix.Setrlimit(limit.resource, &unix.Rlimit{Cur: limit.soft, Max: limit.hard}); err != nil {
			return fmt.Errorf("the limit on %s cannot be set to %d (%w); use a shell where `ulimit -H -%s` is higher",
				limit.name, limit.soft, err, limit.flag)
		}
	}
	return nil
}
