package pyexec

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A meter measures the time that counts against a child's limits: its CPU time
// and its sleep. Waiting for a core does not count, so load changes no result.
type meter struct {
	pid        int
	cpu, slept time.Duration
	read       time.Time
}

// update reads the child's clock. If the child has been silent since the last
// reading, and is asleep now, the time between counts as sleep.
func (m *meter) update(silent bool, tick time.Duration) {
	const cpuClockSched = 2 // the low bits of a process's clock id, as in clock_getcpuclockid
	var ts unix.Timespec
	if unix.ClockGettime(int32(^m.pid<<3|cpuClockSched), &ts) != nil {
		return // it is gone, and its parent will say how
	}
	now, cpu := time.Now(), time.Duration(ts.Nano())
	// A long gap is our own absence, as after Ctrl-Z.
	gap := min(now.Sub(m.read), 4*tick)
	if used := cpu - m.cpu; silent && used < gap/4 && asleep(m.pid) {
		m.slept += gap - used
	}
	m.cpu, m.read = cpu, now
}

func (m *meter) spent() time.Duration { return m.cpu + m.slept }

// asleep reports whether no thread of a process is running, waiting for a core,
// or waiting for the disk.
func asleep(pid int) bool {
	dir := fmt.Sprintf("/proc/%d/task/", pid)
	threads, _ := os.ReadDir(dir)
	for _, thread := range threads {
		stat, _ := os.ReadFile(dir + thread.Name() + "/stat")
		// The state follows the name, which is in brackets and may hold anything.
		state := stat[bytes.LastIndexByte(stat, ')')+1:]
		if bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
			return false
		}
	}
	return true
}

func threadCount(pid int) int {
	var stat unix.Stat_t
	unix.Stat(fmt.Sprintf("/proc/%d/task", pid), &stat)
	return int(stat.Nlink) - 2 // a folder has a link for each one inside, and two more
}

// namelessBytes adds up the files that a process has deleted but holds open.
func namelessBytes(pid int) (total int64) {
	dir := fmt.Sprintf("/proc/%d/fd/", pid)
	open, _ := os.ReadDir(dir)
	for _, fd := range open {
		var stat unix.Stat_t
		if unix.Stat(dir+fd.Name(), &stat) == nil && stat.Nlink == 0 {
			total += stat.Size
		}
	}
	return total
}
