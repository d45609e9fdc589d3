package patch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"semvote/internal/sandbox"
)

// A process is one confined command.
type process struct {
	args   []string
	dir    string
	env    []string
	stdin  string
	policy sandbox.Policy
	memory int // resident bytes; 0 leaves it to the policy
	stdout int // if not 0, keep standard output apart, up to this many bytes
}

// An ending is how a process ended.
type ending struct {
	state          *os.ProcessState
	stopped        Reason // the limit that it broke, if any
	output, stdout string
}

func (e ending) ok() bool { return e.stopped == "" && e.state.Success() }

const maxOutput = 16 << 20

type limitBroken Reason

func (l limitBroken) Error() string { return string(l) }

// execute runs p once a core is free.
func (c *toolchain) execute(ctx context.Context, p process) (ending, error) {
	if err := c.cores.Acquire(ctx, 1); err != nil {
		return ending{}, err
	}
	defer c.cores.Release(1)
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	output, stdout := &capped{limit: maxOutput, stop: stop}, &capped{limit: p.stdout, stop: stop}
	cmd := exec.CommandContext(running, p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader(p.stdin)
	cmd.Stdout, cmd.Stderr = output, output
	if p.stdout > 0 {
		cmd.Stdout = stdout
	}
	p.policy.Off = c.unconfined
	wait, err := sandbox.Start(cmd, p.policy)
	if err != nil {
		return ending{}, errors.Join(err, ctx.Err())
	}
	go watch(running, cmd.Process.Pid, p, stop)
	if err := wait(); cmd.ProcessState == nil || ctx.Err() != nil {
		return ending{}, errors.Join(ctx.Err(), err)
	}
	e := ending{state: cmd.ProcessState, output: output.text.String(), stdout: stdout.text.String()}
	var broken limitBroken
	if errors.As(context.Cause(running), &broken) {
		e.stopped = Reason(broken)
	}
	if e.signal() == syscall.SIGXCPU || e.state.UserTime()+e.state.SystemTime() >= p.policy.Limits.CPU {
		e.stopped = Timeout
	}
	return e, nil
}

// signal returns the signal that killed the process, or -1.
func (e ending) signal() syscall.Signal { return e.state.Sys().(syscall.WaitStatus).Signal() }

// capped keeps output up to a limit, and stops the process beyond it.
type capped struct {
	text  bytes.Buffer
	limit int
	stop  context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > c.limit {
		c.stop(limitBroken(OutputLimit))
		return len(p), nil
	}
	return c.text.Write(p)
}

// watch enforces what resource limits cannot. AddressSanitizer reserves
// terabytes, so only resident memory means anything; and a sleeper uses no CPU
// time. Time spent waiting for a core is not held against the process.
func watch(ctx context.Context, pid int, p process, stop context.CancelCauseFunc) {
	const tick = 20 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var asleep time.Duration
	var last procStat
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := readProcStat(pid)
		if now.state != "R" && now.cpu == last.cpu {
			asleep += tick
		}
		last = now
		switch {
		case p.memory > 0 && now.resident > p.memory:
			stop(limitBroken(MemoryLimit))
		case asleep > p.policy.Limits.CPU:
			stop(limitBroken(Timeout))
		}
	}
}

type procStat struct {
	state, cpu string
	resident   int
}

// readProcStat returns the zero value once the process is gone. See proc_pid_stat(5).
func readProcStat(pid int) procStat {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) < 22 {
		return procStat{}
	}
	pages, _ := strconv.Atoi(fields[21])
	return procStat{state: fields[0], cpu: fields[11] + " " + fields[12], resident: pages * os.Getpagesize()}
}
