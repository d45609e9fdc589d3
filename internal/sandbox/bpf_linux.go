//go:build amd64 || arm64

package sandbox

import (
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A verdict is a piece of a seccomp filter that returns on every path.
type verdict []bpf.Instruction

var allow = verdict{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}

var deny = fail(unix.EPERM)

func fail(errno unix.Errno) verdict {
	return verdict{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}}
}

// A field computes a word from struct seccomp_data.
type field []bpf.Instruction

func word(offset uint32) field { return field{bpf.LoadAbsolute{Off: offset, Size: 4}} }

func callNumber() field   { return word(0) }
func architecture() field { return word(4) }

// argument is the lower half of an argument, on a little-endian machine. The
// kernel ignores the upper half of an int, so a filter must too.
func argument(i uint32) field  { return word(16 + 8*i) }
func upperHalf(i uint32) field { return word(20 + 8*i) }

func (f field) masked(bits uint32) field {
	return append(slices.Clip(f), bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: bits})
}

// among gives yes if the field has one of the values, and otherwise no.
func (f field) among(values []uint32, yes, no verdict) verdict {
	return slices.Concat(verdict(f), branch(values, yes), no)
}

func (f field) is(value uint32, yes, no verdict) verdict {
	return f.among([]uint32{value}, yes, no)
}

// branch gives then if the loaded word is one of the values. Otherwise it
// falls through, with the word still loaded.
func branch(values []uint32, then verdict) []bpf.Instruction {
	if len(values) == 0 {
		return nil
	}
	if len(values) > 255 || len(then) > 255 {
		panic("sandbox: a jump is too long for BPF")
	}
	var code []bpf.Instruction
	for i, value := range values {
		jump := bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipTrue: uint8(len(values) - 1 - i)}
		if i == len(values)-1 {
			jump.SkipFalse = uint8(len(then))
		}
		code = append(code, jump)
	}
	return append(code, then...)
}

// A rule gives a verdict on some system calls.
type rule struct {
	verdict verdict
	calls   []uint32
}

func on(v verdict, calls ...uint32) rule { return rule{v, calls} }

// firstOf gives the verdict of the first rule that names the call.
func firstOf(rules []rule, otherwise verdict) verdict {
	code := verdict(callNumber())
	for _, r := range rules {
		code = append(code, branch(r.calls, r.verdict)...)
	}
	return append(code, otherwise...)
}

func assemble(filter verdict) []bpf.RawInstruction {
	raw, err := bpf.Assemble(filter)
	if err != nil {
		panic(err) // only a mistake in this package can cause it
	}
	return raw
}

// install puts the filter on the calling thread.
func install(filter verdict) error {
	raw := assemble(filter)
	program := unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}
	if _, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
