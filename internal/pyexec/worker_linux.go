package pyexec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"semvote/internal/pyvalue"
	"semvote/internal/sandbox"
)

var errUnsupported error

// modules are the worker's, each after those that it imports.
var modules = []string{"wire", "plain", "loops", "calls", "tree", "facts", "parse", "server"}

// A worker is one warm parent process. The descriptors are used raw, since
// Go's poller would wake us for every result that a child writes.
type worker struct {
	cmd     *exec.Cmd
	wait    func() error
	scratch scratch
	owned   []int

	control, status, request, results int
	childResults                      int // the write end, which all children share

	buf []byte // what the present child has sent and we have not yet used
}

func startWorker(py *Interpreter, options Options) (*worker, error) {
	w := new(worker)
	if err := w.start(py, options); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start a Python worker: %w", err), w.stop())
	}
	return w, nil
}

func (w *worker) start(py *Interpreter, options Options) (err error) {
	if w.scratch, err = newScratch(); err != nil {
		return err
	}
	theirs, err := w.connect()
	defer func() {
		for _, f := range theirs {
			f.Close()
		}
	}()
	if err != nil {
		return err
	}
	boot, setup, err := startup(py, options)
	if err != nil {
		return err
	}
	if _, err := w.post(setup); err != nil {
		return err
	}

	var stderr bytes.Buffer
	w.cmd = exec.Command(py.Executable, "-S", "-B", "-X", "utf8", "-c", boot)
	w.cmd.Dir, w.cmd.Env = string(w.scratch), environment(w.scratch)
	w.cmd.ExtraFiles, w.cmd.Stderr = theirs, &stderr
	w.wait, err = sandbox.Start(w.cmd, sandbox.Policy{
		Read:   append(py.readable(), options.Paths...),
		Write:  []string{string(w.scratch)},
		Spawn:  true,
		Limits: sandbox.Limits{Memory: MaxMemory, FileSize: MaxFile, Files: 64},
		Off:    options.NoSandbox,
	})
	if err != nil {
		return err
	}
	theirs[1].Close() // or the parent's death would not end the status pipe
	if _, _, err := w.readStatus(); err != nil {
		exit := w.wait()
		w.wait = nil
		if stderr.Len() == 0 {
			return fmt.Errorf("%w (%v)", err, exit)
		}
		return fmt.Errorf("%s says: %s", py.Executable, bytes.TrimSpace(stderr.Bytes()))
	}
	return nil
}

// connect makes the four channels of doc.go, and returns the parent's ends.
func (w *worker) connect() (theirs []*os.File, err error) {
	var control, status, results [2]int
	for _, ends := range []*[2]int{&control, &status, &results} {
		if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
			return nil, err
		}
	}
	if w.request, err = unix.MemfdCreate("request", unix.MFD_CLOEXEC); err != nil {
		return nil, err
	}
	w.control, w.status, w.results, w.childResults = control[1], status[0], results[0], results[1]
	w.owned = []int{w.control, w.status, w.results, w.childResults, w.request}
	// A large pipe only saves wake-ups, so a refusal does no harm.
	unix.FcntlInt(uintptr(w.results), unix.F_SETPIPE_SZ, 1<<20)

	theirs = []*os.File{os.NewFile(uintptr(control[0]), "control"), os.NewFile(uintptr(status[1]), "status")}
	for _, fd := range []int{w.request, w.childResults} {
		dup, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		if err != nil {
			return theirs, err
		}
		theirs = append(theirs, os.NewFile(uintptr(dup), "shared"))
	}
	return theirs, unix.SetNonblock(w.results, true)
}

// startup returns the script that the interpreter starts with, and what that reads.
func startup(py *Interpreter, options Options) (boot string, setup pyvalue.Value, err error) {
	list := pyvalue.NewList()
	for _, name := range modules {
		text, err := sources.ReadFile("python/semvote_" + name + ".py")
		if err != nil {
			return "", setup, err
		}
		list.Items = append(list.Items, pyvalue.NewTuple(pyvalue.NewStr("semvote_"+name), pyBytes(text)))
	}
	var filter []byte
	if !options.NoSandbox {
		filter = sandbox.ChildFilter()
	}
	// The user's folders come last, so that none of their modules loads in the parent.
	path := pyStrings(slices.Concat(py.path, options.Paths))
	text, err := sources.ReadFile("python/semvote_boot.py")
	return string(text), pyvalue.NewTuple(path, list, pyvalue.NewTuple(pyBytes(filter), pyvalue.NewInt(MaxStack))), err
}

func environment(dir scratch) []string {
	return []string{
		"HOME=" + string(dir),
		"TMPDIR=" + string(dir),
		"TZ=UTC",
		"PYTHONHASHSEED=" + strconv.Itoa(Seed),
		"PYTHONIOENCODING=utf-8:backslashreplace", // printing never fails
		"PYTHONWARNINGS=ignore",
		"OPENBLAS_NUM_THREADS=1",
		"OMP_NUM_THREADS=1",
		"LD_BIND_NOW=1", // or every child would look up the same symbols again
		// Freed memory is kept for the next call, and threads reserve no arenas.
		"GLIBC_TUNABLES=glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456:glibc.malloc.arena_max=1",
	}
}

// post puts v in the request file, in place of all that was there.
func (w *worker) post(v pyvalue.Value) (size int, err error) {
	data := pyvalue.Marshal(v)
	for done := 0; done < len(data); {
		n, err := unix.Pwrite(w.request, data[done:], int64(done))
		if err != nil {
			return 0, fmt.Errorf("writing a request: %w", err)
		}
		done += n
	}
	return len(data), unix.Ftruncate(w.request, int64(len(data)))
}

// fork has the parent start a child on a request.
func (w *worker) fork(request pyvalue.Value) (pid int, err error) {
	size, err := w.post(request)
	if err != nil {
		return 0, err
	}
	// An earlier child may have changed the flags of the pipe.
	if _, err := unix.FcntlInt(uintptr(w.childResults), unix.F_SETFL, 0); err != nil {
		return 0, err
	}
	if _, err := unix.Write(w.control, binary.LittleEndian.AppendUint32(nil, uint32(size))); err != nil {
		return 0, errLost
	}
	pid, _, err = w.readStatus()
	return pid, err
}

func (w *worker) readStatus() (a, b int, err error) {
	var pair [8]byte
	n, err := unix.Read(w.status, pair[:])
	for err == unix.EINTR {
		n, err = unix.Read(w.status, pair[:])
	}
	if n != len(pair) {
		return 0, 0, errLost
	}
	return int(binary.LittleEndian.Uint32(pair[:])), int(binary.LittleEndian.Uint32(pair[4:])), nil
}

func (w *worker) stop() error {
	if w.wait != nil {
		w.cmd.Process.Kill()
		w.wait() // it reports the kill
	}
	for _, fd := range w.owned {
		unix.Close(fd)
	}
	return w.scratch.remove()
}
