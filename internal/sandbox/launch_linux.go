//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The link works even after the binary has been replaced or deleted.
func executable() (string, error) { return "/proc/self/exe", nil }

func ownGroup(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setpgid = true
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}

// endGroupAfter leaves the leader unreaped, so that its id cannot have passed
// to another group by the time of the kill.
func endGroupAfter(pid int) {
	var err error = unix.EINTR
	for err == unix.EINTR {
		err = unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
	if err == nil {
		unix.Kill(-pid, unix.SIGKILL)
	}
}

// become confines this thread and executes the program. It returns only on failure.
func (l launch) become(program string, args []string) error {
	path, pathErr := syscall.BytePtrFromString(program)
	argv, argsErr := syscall.SlicePtrFromStrings(args)
	env, envErr := syscall.SlicePtrFromStrings(os.Environ())
	if err := errors.Join(pathErr, argsErr, envErr); err != nil {
		return err
	}
	key := rand.Uint64()
	if !l.Off {
		if err := l.confine(program, key); err != nil {
			return err
		}
	}
	l.announce()
	if err := l.Limits.apply(); err != nil {
		return err
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&env[0])),
		uintptr(uint32(key)), uintptr(key>>32), 0)
	return errno
}

func (l launch) confine(program string, key uint64) error {
	// Go passes on whatever descriptors the user's shell left open.
	if err := unix.CloseRange(uint(l.Report), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("closing inherited descriptors: %w", err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	if err := restrictFiles(l.Policy, program, l.ABI); err != nil {
		return fmt.Errorf("restricting files with Landlock: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	if err := install(commandFilter(l.Spawn, uint32(os.Getpid()), key)); err != nil {
		return fmt.Errorf("installing the seccomp filter: %w", err)
	}
	return nil
}

// dropCapabilities keeps only root's right to pass file permissions, which it
// needs for a Python in another user's home. Landlock still bounds that.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	keep := held[0].Effective & (1 << unix.CAP_DAC_OVERRIDE)
	kept := [2]unix.CapUserData{{Effective: keep, Permitted: keep}}
	return unix.Capset(&header, &kept[0])
}
