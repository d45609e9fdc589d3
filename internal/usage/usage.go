// Package usage marks errors that the caller can mend: a wrong call or bad
// input, as opposed to a fault of the run. They end in exit status 2.
package usage

import (
	"errors"
	"fmt"
)

type mistake struct{ error }

func (m mistake) Unwrap() error { return m.error }

// Errorf is fmt.Errorf for a caller's mistake. The message should name the
// file and line where there is one, the cause, and the mend.
func Errorf(format string, args ...any) error {
	return mistake{fmt.Errorf(format, args...)}
}

// Is reports whether err is, or wraps, a caller's mistake.
func Is(err error) bool {
	return errors.As(err, new(mistake))
}
