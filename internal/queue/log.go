package queue

import (
	"fmt"
	"sync/atomic"
)

// A fatalLog keeps the embedded server's reason for not starting, and drops all else.
type fatalLog struct{ first atomic.Pointer[error] }

func (l *fatalLog) Fatalf(format string, v ...any) {
	err := fmt.Errorf(format, v...)
	l.first.CompareAndSwap(nil, &err)
}

func (l *fatalLog) err() error {
	if err := l.first.Load(); err != nil {
		return *err
	}
	return nil
}

func (*fatalLog) Noticef(string, ...any) {}
func (*fatalLog) Warnf(string, ...any)   {}
func (*fatalLog) Errorf(string, ...any)  {}
func (*fatalLog) Debugf(string, ...any)  {}
func (*fatalLog) Tracef(string, ...any)  {}
