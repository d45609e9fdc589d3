//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func landlockABI() (int, error) {
	return 0, unavailable("the sandbox needs Linux on amd64 or arm64, and this is "+runtime.GOOS+"/"+runtime.GOARCH,
		"use a Linux machine, virtual machine or container (compare, report, explain and export work anywhere)")
}

// ChildFilter is empty where there is no seccomp.
func ChildFilter() []byte { return nil }

func executable() (string, error) { return os.Executable() }

func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if cmd.Cancel != nil {
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	}
}

// Without waitid there is no safe moment for this; only cancelling ends the group.
func endGroupAfter(int) {}

func (l launch) become(program string, args []string) error {
	l.announce()
	if err := l.Limits.apply(); err != nil {
		return err
	}
	return syscall.Exec(program, args, os.Environ())
}
