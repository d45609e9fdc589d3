package pyexec

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"semvote/internal/pyvalue"
)

// Limits on every child.
const (
	MaxMemory = 4 << 30   // address space, in bytes
	MaxStack  = 256 << 20 // right code may recurse 50,000 deep through C
	MaxResult = 256 << 20 // one marshalled result
	MaxFile   = 16 << 20  // one file in the scratch folder
	MaxDisk   = 64 << 20  // the whole scratch folder

	MaxThreads = 500 // each takes a process id, which the whole machine shares
)

// Seed seeds hashing, random and numpy.random in every child.
const Seed = 0

// A Request asks for calls on one program.
type Request struct {
	Program *Program
	Entry   string // the function to call; may be empty if all Calls are statements
	Calls   []Call

	// Limits count CPU time and time asleep, but not time waiting for a core.
	LoadLimit  time.Duration // on the program's top level
	TotalLimit time.Duration // on one child, loading included; 0 for none

	// Inspect makes each value the pair (result, arguments after the call),
	// with an iterator run to its end.
	Inspect bool
	// Drain makes a list of a result that is an iterator, a view or a range.
	Drain bool
	// Abridge puts a string with its hash in place of a result over MaxResult.
	// Only a program that has the same bytes can give the same string.
	Abridge bool
	// Suspect says that an endless loop is likely, so that the child looks for
	// a proof of one. It does so by itself after a call has timed out.
	Suspect bool

	// Used, if set, has the nanoseconds of CPU time that the program spent in
	// its own code added to it. Forking and encoding results are left out.
	Used *atomic.Int64
}

// A Call is either arguments for the entry point or a statement, which runs in
// the program's globals and gives None.
type Call struct {
	Args      []byte // a marshalled tuple; or marshalled bytes, the pickle of (arguments, keywords)
	Statement string
	Limit     time.Duration
}

// A Status says how a call ended.
type Status uint8

// The ways a call can end.
const (
	Returned Status = iota
	Raised
	TimedOut
	Crashed // the process ended, broke the protocol, or passed a limit on size
)

// A Result is what a program did on one call.
type Result struct {
	Status  Status
	Value   []byte // marshalled, and not yet checked; valid only during the callback
	Type    string // of the exception
	Message string // of the exception, or how it crashed
	AtLoad  bool   // the program failed before any call
	Endless bool   // it TimedOut, and would under any limit
	CPU     time.Duration
}

// Abridged reports whether a marshalled value stands for one that was too large to send.
func Abridged(value []byte) bool {
	const stringHeader = 5
	return bytes.HasPrefix(value[min(len(value), stringHeader):], []byte("too large to send; its SHA-256 is "))
}

// String describes r in a few words.
func (r Result) String() string {
	switch {
	case r.Status == Returned:
		return pyvalue.Preview(r.Value, 200)
	case r.Status == TimedOut:
		return "timeout"
	case r.Status == Crashed:
		return "crash: " + r.Message
	case r.Message == "":
		return r.Type
	}
	return r.Type + ": " + r.Message
}

// Run makes the calls in order in a fresh child, and gives each result to each
// until that returns false. After a timeout or a crash, the remaining calls go
// to another fresh child. A failure to load is the result of every call.
func (p *Pool) Run(ctx context.Context, req Request, each func(call int, r Result) bool) error {
	if !req.Program.Valid {
		return errors.New("pyexec: cannot run a program that does not compile")
	}
	return p.run(ctx, &batch{
		size:       len(req.Calls),
		used:       req.Used,
		loadLimit:  req.LoadLimit,
		totalLimit: req.TotalLimit,
		limit:      func(i int) time.Duration { return req.Calls[i].Limit },
		request:    req.from,
		each: func(i int, r Result) bool {
			req.Suspect = req.Suspect || r.Status == TimedOut
			return each(i, r)
		},
	})
}

// from returns the request for the calls from first on.
func (req *Request) from(first int) pyvalue.Value {
	calls := make([]pyvalue.Value, 0, len(req.Calls)-first)
	statements := false
	for _, c := range req.Calls[first:] {
		if c.Args == nil {
			statements = true
			calls = append(calls, pyvalue.NewStr(c.Statement))
		} else {
			calls = append(calls, pyBytes(c.Args))
		}
	}
	var options []string
	if req.Inspect {
		options = append(options, "inspect")
	}
	if req.Abridge {
		options = append(options, "abridge")
	}
	if req.Drain {
		options = append(options, "drain")
	}
	// A statement could give state to a program that has none of its own.
	if req.Suspect && req.Program.Stateless && !statements {
		options = append(options, "prove")
	}
	return pyvalue.NewTuple(pyvalue.NewStr("calls"), pyvalue.NewTuple(
		pyBytes(req.Program.code), pyStrings(req.Program.Imports), pyvalue.NewStr(req.Entry),
		pyvalue.NewList(calls...), pyStrings(options)))
}
