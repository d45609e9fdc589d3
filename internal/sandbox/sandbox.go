// Package sandbox confines a process with Landlock, a default-deny seccomp
// filter and resource limits. It needs no root, container or namespace.
//
// Go cannot run code between fork and exec, so Start runs the calling program
// again under a special name. This package's init function recognises the
// name, confines that process and replaces it with the command. The process id
// stays the same, and the command never runs for a moment without its limits.
package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// A Policy says what a command may do. Every command may also run itself, read
// the system's shared libraries and time zones, and use /dev/null.
type Policy struct {
	Read  []string // files and folders to read; absent ones are skipped
	Exec  []string // the same, and to execute
	Write []string // folders to read and write, which must exist

	// Spawn is for trusted tools that handle untrusted code, such as a compiler.
	// It allows fork, exec, chmod and signals. ChildFilter takes these away again.
	Spawn bool

	Limits Limits

	// Off leaves only the limits, the environment and the process group.
	Off bool
}

// Limits hold for each process by itself. Zero leaves a limit as it is.
type Limits struct {
	CPU      time.Duration // rounded up to seconds; then SIGXCPU, and SIGKILL a second later
	Memory   uint64        // bytes of address space; AddressSanitizer cannot start under this
	Stack    uint64        // bytes; the program may raise it
	FileSize uint64        // bytes in any one file
	Files    uint64        // open descriptors
}

// Start starts cmd under p, in a process group of its own and with no
// environment but cmd.Env. If the confinement cannot be set up, the command
// does not run and the error says why.
//
// Call wait in place of cmd.Wait. Once the command has ended, or has been
// killed through cmd.Process or its context, the rest of its group is killed.
func Start(cmd *exec.Cmd, p Policy) (wait func() error, err error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	plan := launch{Policy: p, Report: 3 + len(cmd.ExtraFiles)}
	if !p.Off {
		if plan.ABI, err = landlockABI(); err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	self, err := executable()
	if err != nil {
		return nil, err
	}
	failures, report, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer failures.Close()

	program := cmd.Path
	cmd.Path, cmd.Args = self, append([]string{launcherName, string(encoded), program}, cmd.Args...)
	cmd.ExtraFiles = append(slices.Clip(cmd.ExtraFiles), report)
	if cmd.Env == nil {
		cmd.Env = []string{}
	}
	wait, err = startGroup(cmd)
	report.Close()
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	if said, err := io.ReadAll(failures); err != nil || string(said) != launched {
		cmd.Process.Kill()
		return nil, fmt.Errorf("cannot start %s: %w", program, errors.Join(launchError(said, wait()), err))
	}
	return wait, nil
}

// startGroup starts cmd from a thread that lives as long as the process does,
// because the kernel sends the death signal when the parent thread ends.
func startGroup(cmd *exec.Cmd) (wait func() error, err error) {
	started, ended := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(ended)
		ownGroup(cmd)
		err := cmd.Start()
		started <- err
		if err == nil {
			endGroupAfter(cmd.Process.Pid)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return func() error {
		<-ended
		return cmd.Wait()
	}, nil
}

// Describe names the confinement that Start applies on this machine. Where
// there is none, the error names the ways forward.
func Describe() (string, error) {
	abi, err := landlockABI()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Landlock ABI %d, seccomp, resource limits", abi), nil
}

// ErrUnavailable is wrapped by the error for a system that cannot confine.
var ErrUnavailable = errors.New("code cannot be confined here")

func unavailable(cause, mend string) error {
	if runtime.GOOS == "linux" {
		mend += ", or pass --no-sandbox if you trust the code or this machine is disposable"
	}
	return fmt.Errorf("%w: %s; %s", ErrUnavailable, cause, mend)
}
