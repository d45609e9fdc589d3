//go:build amd64 || arm64

package sandbox

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// What any dynamically linked program reads. Never add /proc: it holds other
// processes' memory and environment.
var systemFiles = []string{
	"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/nix/store",
	"/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom",
}

const (
	mayRead  = ll.AccessFSReadFile | ll.AccessFSReadDir
	mayExec  = mayRead | ll.AccessFSExecute
	mayWrite = mayRead | ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSRefer |
		ll.AccessFSMakeReg | ll.AccessFSMakeDir | ll.AccessFSRemoveFile | ll.AccessFSRemoveDir
	// The kernel refuses other rights on anything but a folder.
	fileRights = ll.AccessFSReadFile | ll.AccessFSExecute | ll.AccessFSWriteFile | ll.AccessFSTruncate
)

// landlockABI returns the kernel's Landlock version. SEMVOTE_LANDLOCK_ABI can
// lower it, to try out what an older kernel gives.
func landlockABI() (int, error) {
	abi, err := ll.LandlockGetABIVersion()
	if most, unset := strconv.Atoi(os.Getenv("SEMVOTE_LANDLOCK_ABI")); unset == nil {
		abi = min(abi, most)
	}
	switch {
	case err == unix.EOPNOTSUPP:
		return 0, unavailable("Landlock is switched off in this kernel", "add landlock to the lsm= boot option")
	case err != nil || abi < 1:
		return 0, unavailable("this kernel or container offers no Landlock",
			"use Linux 5.13 or later, in a container that lets the landlock system calls through")
	}
	return abi, nil
}

// restrictions returns all that a Landlock version can deny.
func restrictions(abi int) ll.RulesetAttr {
	attr := ll.RulesetAttr{HandledAccessFS: ll.AccessFSMakeSym<<1 - 1}
	if abi >= 2 {
		attr.HandledAccessFS |= ll.AccessFSRefer
	}
	if abi >= 3 {
		attr.HandledAccessFS |= ll.AccessFSTruncate
	}
	if abi >= 4 {
		attr.HandledAccessNet = ll.AccessNetBindTCP | ll.AccessNetConnectTCP
	}
	if abi >= 5 {
		attr.HandledAccessFS |= ll.AccessFSIoctlDev
	}
	if abi >= 6 {
		attr.Scoped = ll.ScopeAbstractUnixSocket | ll.ScopeSignal
	}
	return attr
}

// restrictFiles confines the calling thread to the policy's paths.
func restrictFiles(p Policy, program string, abi int) error {
	attr := restrictions(abi)
	ruleset, err := ll.LandlockCreateRuleset(&attr, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	for rights, paths := range map[uint64][]string{
		mayRead:  slices.Concat(p.Read, systemFiles),
		mayExec:  slices.Concat(p.Exec, withLoader(program)),
		mayWrite: slices.Concat(p.Write, []string{os.DevNull}),
	} {
		for _, path := range paths {
			err := grant(ruleset, path, rights&attr.HandledAccessFS)
			unreachable := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || err == unix.ENOTDIR
			if err != nil && (rights == mayWrite || !unreachable) {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return ll.LandlockRestrictSelf(ruleset, 0)
}

func grant(ruleset int, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	return ll.LandlockAddPathBeneathRule(ruleset, &ll.PathBeneathAttr{AllowedAccess: rights, ParentFd: fd}, 0)
}

// withLoader returns the program and the dynamic loader that it names, if any.
func withLoader(program string) []string {
	paths := []string{program}
	file, err := elf.Open(program)
	if err != nil {
		return paths // the exec will say what is wrong
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(io.LimitReader(segment.Open(), unix.PathMax))
			return append(paths, strings.TrimRight(string(name), "\x00"))
		}
	}
	return paths
}
