package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"semvote/datasets"
	"semvote/internal/memo"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
)

// A value above this size stays on disk. One task's can add up to a gigabyte.
const largeValue = 16 << 10

// An answer is the reference solution's result on one test.
type answer struct {
	CPU    time.Duration
	Floats bool   // see pyvalue.IsFloats
	Value  []byte // marshalled; nil if it is large

	// A large value is in the spill file.
	Offset, Size int64
	Hash         xxh3.Uint128
	Reflexive    bool // it equals itself, as NaN does not
}

// answers are the expected values of a task's base tests, then its plus tests.
type answers struct {
	tests []answer
	spill *os.File // nil if no value is large
}

// answers returns what the oracle's reference returns, from the cache if it can.
func (x *execution) answers(ctx context.Context, oracle datasets.Oracle, oracleKey memo.Key) (*answers, error) {
	key := memo.KeyOf("expected", oracleKey)
	spillPath := filepath.Join(x.cache, key.String()+".large")
	stored, ok, err := memo.Load(x.cache, key)
	if err != nil {
		return nil, cacheError(err)
	}
	a := new(answers)
	if ok && unpack(stored, &a.tests) == nil && a.openSpill(spillPath) {
		return a, nil
	}

	if a, err = x.runReference(ctx, oracle, spillPath); err != nil {
		return nil, err
	}
	if stored, err = pack(a.tests); err != nil {
		return nil, errors.Join(err, a.close())
	}
	if err := memo.Store(x.cache, key, stored); err != nil {
		return nil, errors.Join(cacheError(err), a.close())
	}
	return a, nil
}

// openSpill reports whether the file at path has all the large values, undamaged.
func (a *answers) openSpill(path string) bool {
	for _, t := range a.tests {
		if t.Value != nil {
			continue
		}
		if a.spill == nil {
			var err error
			if a.spill, err = os.Open(path); err != nil {
				return false
			}
		}
		h := xxh3.New()
		if _, err := io.Copy(h, io.NewSectionReader(a.spill, t.Offset, t.Size)); err != nil || h.Sum128() != t.Hash {
			a.close()
			return false
		}
	}
	return true
}

func (x *execution) runReference(ctx context.Context, oracle datasets.Oracle, spillPath string) (*answers, error) {
	programs, err := x.pool.Parse(ctx, []string{oracle.Reference})
	if err != nil {
		return nil, err
	}
	if !programs[0].Valid {
		return nil, usage.Errorf("the reference solution does not compile (%s): mend the task", programs[0].Error)
	}
	req := pyexec.Request{Program: programs[0], Entry: x.Problem.Entry, LoadLimit: suiteLimit, Drain: oracle.IgnoresOrder(), Abridge: true}

	a := new(answers)
	var offset int64
	keep := func(i int, r pyexec.Result) (err error) {
		if r.Status != pyexec.Returned || pyvalue.KindOf(r.Value) == pyvalue.Invalid {
			return usage.Errorf("the reference solution fails on %s (%s): mend the task", pyvalue.Preview(req.Calls[i].Args, previewSize), r)
		}
		t := answer{CPU: r.CPU, Floats: pyvalue.IsFloats(r.Value)}
		if len(r.Value) <= largeValue {
			t.Value = bytes.Clone(r.Value)
		} else {
			if a.spill == nil {
				if a.spill, err = os.CreateTemp(x.cache, "partial-"); err != nil {
					return cacheError(err)
				}
			}
			t.Offset, t.Size, t.Hash, t.Reflexive = offset, int64(len(r.Value)), xxh3.Hash128(r.Value), pyvalue.Equal(r.Value, r.Value)
			offset += t.Size
			_, err = a.spill.Write(r.Value)
		}
		a.tests = append(a.tests, t)
		return cacheError(err)
	}
	// Like a candidate, the reference starts each suite afresh.
	for _, suite := range [][][]byte{oracle.Base, oracle.Plus} {
		req.Calls = make([]pyexec.Call, len(suite))
		for i, args := range suite {
			req.Calls[i] = pyexec.Call{Args: args, Limit: suiteLimit}
		}
		var failure error
		err = x.pool.Run(ctx, req, func(i int, r pyexec.Result) bool {
			failure = keep(i, r)
			return failure == nil
		})
		if err = errors.Join(err, failure); err != nil {
			break
		}
	}
	if a.spill == nil {
		return a, err
	}
	// No sync: openSpill finds any damage. The file stays open under its new name.
	if err == nil {
		err = cacheError(os.Rename(a.spill.Name(), spillPath))
	}
	if err != nil {
		a.close()
		os.Remove(a.spill.Name())
		return nil, err
	}
	return a, nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// with calls use with the expected value of a test, which use must not keep.
func (a *answers) with(test int, use func(want []byte)) error {
	t := &a.tests[test]
	if t.Value != nil {
		use(t.Value)
		return nil
	}
	buf := buffers.Get().(*[]byte)
	defer buffers.Put(buf)
	*buf = slices.Grow((*buf)[:0], int(t.Size))[:t.Size]
	if _, err := a.spill.ReadAt(*buf, t.Offset); err != nil || xxh3.Hash128(*buf) != t.Hash {
		return fmt.Errorf("the cache changed while it was in use (%s): repeat the command", a.spill.Name())
	}
	use(*buf)
	return nil
}

func (a *answers) close() error {
	if a.spill == nil {
		return nil
	}
	return a.spill.Close()
}
