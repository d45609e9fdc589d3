package harness

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"

	"semvote/aggregators"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
)

// loadLimit bounds a program's top level, outside grading.
const loadLimit = 5 * time.Second

const outcomePreviewSize = 60

// An observation is what a program did on one call, reduced to what is worth keeping.
type observation struct {
	aggregators.Outcome
	preview string
	cpu     time.Duration
	slow    bool // it timed out, and more time might help
}

// observe returns each program's observations on the calls, which a program
// gets in order in a child of its own. With inspect, a value includes the
// arguments as the call left them.
func (x *execution) observe(ctx context.Context, programs []*pyexec.Program, calls []pyexec.Call, inspect bool) ([][]observation, error) {
	rows := make([][]observation, len(programs))
	if len(calls) == 0 {
		return rows, nil
	}
	key := x.key("observations", x.Problem.Entry, calls, inspect)
	stored, err := x.remembered(ctx, key, programs, func(ctx context.Context, p *pyexec.Program) (row []byte, err error) {
		req := x.request(p, loadLimit)
		req.Calls, req.Inspect = calls, inspect
		err = x.run(ctx, req, func(_ int, r pyexec.Result) bool {
			row = reduce(r).append(row)
			return true
		})
		return row, err
	})
	if err != nil {
		return nil, err
	}
	for i, data := range stored {
		text := string(data)
		rows[i] = make([]observation, len(calls))
		for j := range calls {
			size := rows[i][j].read(data, text)
			data, text = data[size:], text[size:]
		}
	}
	return rows, nil
}

func reduce(r pyexec.Result) observation {
	o := observation{cpu: r.CPU, slow: r.Status == pyexec.TimedOut && !r.Endless && !r.AtLoad}
	switch r.Status {
	case pyexec.Returned:
		if digest, err := pyvalue.Digest(r.Value); err == nil {
			o.Outcome = aggregators.Outcome{Status: aggregators.Returned, Digest: digest}
			o.preview = pyvalue.Preview(r.Value, outcomePreviewSize)
			return o
		}
		fallthrough // the bytes are no value
	case pyexec.Crashed:
		o.Status, o.preview = aggregators.Crashed, "crash"
	case pyexec.TimedOut:
		o.Status, o.preview = aggregators.TimedOut, "timeout"
	case pyexec.Raised:
		o.Status, o.preview = aggregators.Raised, r.Type
	}
	o.Digest = xxh3.HashStringSeed(o.preview, uint64(o.Status))
	return o
}

// An observation is stored as its status, slow, digest, cpu, and the preview's length and text.
const observationHeader = 1 + 1 + 8 + 8 + 2

func (o observation) append(b []byte) []byte {
	var slow byte
	if o.slow {
		slow = 1
	}
	b = binary.LittleEndian.AppendUint64(append(b, byte(o.Status), slow), o.Digest)
	b = binary.LittleEndian.AppendUint64(b, uint64(o.cpu))
	return append(binary.LittleEndian.AppendUint16(b, uint16(len(o.preview))), o.preview...)
}

// read fills o from the start of b, whose copy as a string is text, and returns the bytes used.
func (o *observation) read(b []byte, text string) int {
	o.Status, o.slow = aggregators.Status(b[0]), b[1] == 1
	o.Digest, o.cpu = binary.LittleEndian.Uint64(b[2:]), time.Duration(binary.LittleEndian.Uint64(b[10:]))
	size := observationHeader + int(binary.LittleEndian.Uint16(b[18:]))
	o.preview = text[observationHeader:size]
	return size
}
