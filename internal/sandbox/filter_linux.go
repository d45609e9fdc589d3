//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// ChildFilter returns a seccomp program (an array of struct sock_filter) for a
// forked child of a Spawn process. It takes away all that Spawn adds, so the
// child must set its death signal first. The child should put its process id,
// as four little-endian bytes, in place of each "PID!"; if it does not, it
// cannot signal itself either.
//
// The child also loses the means to bring SIGKILL on itself, so that an end by
// that signal is always another's doing.
func ChildFilter() []byte {
	pid := binary.LittleEndian.Uint32([]byte("PID!"))
	toSelf := argument(0).is(pid, allow, deny)
	onlyReads := argument(2).is(0, upperHalf(2).is(0, allow, deny), deny)
	rules := append([]rule{
		on(argument(1).is(uint32(unix.SIGKILL), deny, toSelf), unix.SYS_KILL),
		on(argument(2).is(uint32(unix.SIGKILL), deny, toSelf), unix.SYS_TGKILL),
		on(argument(0).is(unix.RLIMIT_CPU, deny, allow), unix.SYS_SETRLIMIT),
		on(argument(1).is(unix.RLIMIT_CPU, onlyReads, allow), unix.SYS_PRLIMIT64),
	}, loneRules(pid)...)
	// The first filter stays in force, and has dealt with foreign architectures.
	encoded, _ := binary.Append(nil, binary.LittleEndian, assemble(firstOf(rules, allow)))
	return encoded
}

// commandFilter denies every call that it does not name. Without spawn, the
// only exec that passes is the launcher's: it carries key in two arguments
// that execve does not use, and the new program has no way to learn it.
func commandFilter(spawn bool, pid uint32, key uint64) verdict {
	var rules []rule
	if !spawn {
		keyed := argument(3).is(uint32(key), argument(4).is(uint32(key>>32), allow, deny), deny)
		rules = append([]rule{on(keyed, unix.SYS_EXECVE)}, loneRules(pid)...)
	}
	// The C library falls back from a recent call, such as clone3, only on ENOSYS.
	recent := bpf.JumpIf{Cond: bpf.JumpGreaterOrEqual, Val: unix.SYS_CLONE3, SkipFalse: 1}
	otherwise := slices.Concat(verdict{recent}, fail(unix.ENOSYS), deny)

	native := verdict{bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch, SkipTrue: 1}}
	return slices.Concat(verdict(architecture()), native, fail(unix.ENOSYS), firstOf(append(rules, spawnRules()...), otherwise))
}

// spawnOnly lists the calls that only a trusted tool may make.
func spawnOnly() []uint32 {
	return append([]uint32{
		unix.SYS_EXECVE, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_SENDMSG,
		unix.SYS_PRCTL, unix.SYS_SECCOMP, unix.SYS_PIDFD_OPEN, unix.SYS_PIDFD_SEND_SIGNAL,
		unix.SYS_LANDLOCK_CREATE_RULESET, unix.SYS_LANDLOCK_ADD_RULE, unix.SYS_LANDLOCK_RESTRICT_SELF,
	}, legacySpawnCalls...)
}

// loneRules narrow spawnRules to one process that keeps to itself.
func loneRules(pid uint32) []rule {
	const sharedMemory = unix.MAP_SHARED | unix.MAP_ANONYMOUS
	return []rule{
		on(deny, spawnOnly()...),
		on(argument(0).masked(unix.CLONE_THREAD|namespaceFlags).is(unix.CLONE_THREAD, allow, deny), unix.SYS_CLONE),
		on(argument(0).is(pid, allow, deny), unix.SYS_KILL, unix.SYS_TGKILL),
		// Shared pages stay allocated after they are unmapped, out of sight of the memory limit.
		on(argument(3).masked(sharedMemory).is(sharedMemory, deny, allow), unix.SYS_MMAP),
	}
}

const namespaceFlags = unix.CLONE_NEWCGROUP | unix.CLONE_NEWIPC | unix.CLONE_NEWNET | unix.CLONE_NEWNS |
	unix.CLONE_NEWPID | unix.CLONE_NEWUSER | unix.CLONE_NEWUTS

func spawnRules() []rule {
	// Before version 3, Landlock lets O_TRUNC empty a file that is not opened for
	// writing. No version checks an open for neither reading nor writing. O_DSYNC
	// is an fsync after each write.
	open := func(flags field) verdict {
		return flags.masked(unix.O_ACCMODE|unix.O_TRUNC).among(
			[]uint32{unix.O_TRUNC, unix.O_ACCMODE, unix.O_ACCMODE | unix.O_TRUNC}, fail(unix.EACCES),
			flags.masked(unix.O_DSYNC).is(0, allow, deny))
	}
	// A datagram pair could send to any named socket; a stream pair cannot.
	streamPair := argument(0).is(unix.AF_UNIX,
		argument(1).masked(^uint32(unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)).is(unix.SOCK_STREAM, allow, deny), deny)
	// F_SETOWN, F_SETLEASE, F_SETPIPE_SZ and their kin would signal or stall other processes.
	fcntls := []uint32{
		unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
		unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW,
	}
	return []rule{
		on(allow, harmlessCalls()...),
		on(allow, append(spawnOnly(), unix.SYS_KILL, unix.SYS_TGKILL, unix.SYS_MMAP)...),
		on(argument(0).masked(namespaceFlags).is(0, allow, deny), unix.SYS_CLONE),
		on(open(argument(2)), unix.SYS_OPENAT),
		on(open(argument(1)), legacyOpenCalls...),
		on(argument(0).is(0, allow, deny), unix.SYS_PRLIMIT64),
		on(streamPair, unix.SYS_SOCKETPAIR),
		on(argument(1).among(fcntls, allow, deny), unix.SYS_FCNTL),
		on(argument(1).among(harmlessIoctls(), allow, fail(unix.ENOTTY)), unix.SYS_IOCTL),
		// It can reserve a whole disk at once. On this error callers write instead.
		on(fail(unix.EOPNOTSUPP), unix.SYS_FALLOCATE),
		// These succeed and do nothing: no limit counts a wait for the disk.
		on(fail(0), unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_MSYNC),
	}
}
