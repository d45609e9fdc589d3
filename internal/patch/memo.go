package patch

import (
	"regexp"
	"sync"
)

// A memo computes each value once, however many goroutines ask.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}

// pattern compiles an expression on first use, so that other commands do not wait for it.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
