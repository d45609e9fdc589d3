package patch

import "sync"

// A memo computes each value once, however many goroutines ask.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}
