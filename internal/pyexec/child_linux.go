package pyexec

import (
	"context"
	"fmt"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// We look at a child on a timer and not at each result: most calls take a
	// microsecond, and a wake-up takes ten.
	minTick, maxTick = 2 * time.Millisecond, 16 * time.Millisecond

	// A child that sends this much between two looks would soon fill the pipe.
	heavyFlow = 32 << 10

	// A child that sends less than this has not been held up by a full pipe.
	trickle = 4 << 10

	hogCheckEvery = 20 * time.Millisecond
	startLimit    = 30 * time.Second // on a child's own set-up
	keptBuffer    = 16 << 20
)

type stage int

const (
	starting stage = iota
	loading
	calling
	finished // we need nothing more from it
)

// A child is one forked process at work on a batch.
type child struct {
	*worker
	batch *batch
	meter meter

	stage     stage
	step      int
	stepBegan time.Duration // the meter's reading at the first look after the step began
	advanced  bool          // a step has ended since the last look
	own       time.Duration // the program's CPU time, for the record
	fault     error
}

// serve runs the batch from step first in one child, until the batch is done or
// the child cannot go on. It returns the CPU time of the program's own code.
func (w *worker) serve(ctx context.Context, b *batch, first int) (time.Duration, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	pid, err := w.fork(b.request(first))
	if err != nil {
		return 0, err
	}
	c := &child{worker: w, batch: b, step: first, meter: meter{pid: pid, read: time.Now()}}
	if err := c.watch(ctx); err != nil {
		return c.own, err
	}
	if w.buf = w.buf[:0]; cap(w.buf) > keptBuffer {
		w.buf = nil
	}
	return c.own, w.scratch.empty()
}

func (c *child) watch(ctx context.Context) error {
	fds := []unix.PollFd{{Fd: int32(c.status), Events: unix.POLLIN}, {Fd: int32(c.results), Events: unix.POLLIN}}
	tick, flow, hogChecked := minTick, 0, time.Now()
	for c.stage != finished {
		watched := fds[:1]
		if flow >= heavyFlow || len(c.buf) > 0 {
			watched = fds
		}
		if _, err := unix.Poll(watched, int(tick.Milliseconds())); err == unix.EINTR {
			continue
		} else if err != nil {
			return err
		}
		if fds[0].Revents != 0 {
			return c.ended()
		}
		// The meter is read first, so a step that ends meanwhile is not charged too much.
		c.meter.update(flow < trickle, tick)
		flow = c.receive()
		c.checkTime()
		if c.stage > starting && time.Since(hogChecked) > hogCheckEvery {
			hogChecked = time.Now()
			c.checkHogging()
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if tick = minTick; flow == 0 && c.stage == calling {
			tick = min(max(c.batch.limit(c.step)/64, minTick), maxTick)
		}
	}
	unix.Kill(c.meter.pid, unix.SIGKILL)
	return c.ended()
}

// checkTime fails the present step if it is past its limit. A step is timed
// from the first look after it began, so it never gets less than its limit.
func (c *child) checkTime() {
	if c.advanced {
		c.meter.update(false, 0)
		c.stepBegan, c.advanced = c.meter.spent(), false
	}
	spent, total := c.meter.spent(), c.batch.totalLimit
	switch {
	case c.stage == finished:
	case c.stage == starting:
		if spent > startLimit {
			c.stage, c.fault = finished, errLost
		}
	case spent-c.stepBegan > c.limit(), total > 0 && spent > total:
		c.fail(Result{Status: TimedOut})
	}
}

// checkHogging enforces the limits that the kernel has none for.
func (c *child) checkHogging() {
	switch {
	case c.scratch.overfull(namelessBytes(c.meter.pid)):
		c.fail(crash("it filled its scratch folder"))
	case threadCount(c.meter.pid) > MaxThreads:
		c.fail(crash("it started too many threads"))
	}
}

func (c *child) limit() time.Duration {
	if c.stage == loading {
		return c.batch.loadLimit
	}
	return c.batch.limit(c.step)
}

// receive handles what is in the pipe, and returns how many bytes that was.
func (c *child) receive() (total int) {
	// The bound keeps a child that never stops writing from holding up its meter.
	for total < 4<<20 {
		c.buf = slices.Grow(c.buf, 256<<10)
		n, _ := unix.Read(c.results, c.buf[len(c.buf):cap(c.buf)])
		if n <= 0 {
			break
		}
		total += n
		rest := c.buf[:len(c.buf)+n]
		for c.stage != finished {
			f, size, err := cutFrame(rest)
			if err != nil {
				c.fail(crash(err.Error()))
			}
			if size == 0 {
				break
			}
			c.handle(f)
			rest = rest[size:]
		}
		switch {
		case c.stage == finished:
			c.buf = c.buf[:0]
		case len(rest) == len(c.buf)+n:
			c.buf = rest
		default:
			c.buf = append(c.buf[:0], rest...)
		}
	}
	return total
}

func (c *child) handle(f frame) {
	c.advanced = true
	c.own += f.cpu
	switch {
	case c.stage == starting && f.tag == tagReady:
		c.stage = loading
	case c.stage == starting, c.batch.trusted && f.tag == tagFault:
		c.stage, c.fault = finished, fmt.Errorf("the Python worker failed: %s", f.data)
	case c.stage == loading && f.tag == tagLoaded:
		c.stage = calling
	case c.stage == loading && f.tag != tagError:
		c.fail(crash(errScribble.Error()))
	default:
		r := f.result()
		if c.stage == loading || r.Status == TimedOut || r.Status == Crashed {
			c.fail(r)
			return
		}
		if r.CPU > c.limit() { // it ended between two looks
			r = Result{Status: TimedOut, CPU: r.CPU}
		}
		if !c.batch.deliver(c.step, r) {
			c.stage = finished
		}
		c.step++
	}
}

// fail ends the child, with r as the result of its step, or of every step if it was loading.
func (c *child) fail(r Result) {
	if c.stage == finished {
		return
	}
	if r.Status != Raised {
		r.CPU = c.meter.spent() - c.stepBegan
		c.own += max(r.CPU-c.meter.slept, 0)
	}
	r.AtLoad = c.stage == loading
	for c.batch.deliver(c.step, r) && r.AtLoad {
		c.step++
		r.CPU = 0
	}
	c.stage = finished
}

// ended waits for the child's end, and accounts for it.
func (c *child) ended() error {
	killed, code, err := c.readStatus()
	if err != nil {
		return err
	}
	for c.receive() > 0 {
	}
	switch signal := syscall.Signal(code); {
	case c.stage == finished:
	case c.stage == starting:
		return errLost
	case killed == 0:
		c.fail(crash(fmt.Sprintf("it exited with status %d", code)))
	case signal == unix.SIGKILL && c.batch.losses < maxLosses-1, signal == unix.SIGKILL && c.batch.lostAt != c.step:
		// Most likely the kernel's or a person's doing. Only a program that
		// meets this end at the same step every time has brought it on itself.
		c.batch.lostAt = c.step
		return errLost
	default:
		c.fail(crash(signal.String()))
	}
	return c.fault
}
