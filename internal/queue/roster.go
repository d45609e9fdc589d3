package queue

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// A hello is a worker's word about itself.
type hello struct {
	Name  string
	Cores int
}

// A Worker is what a run knows of one of its workers. No job's fate depends on it.
type Worker struct {
	Name  string
	Cores int
	Done  int // jobs
	Since time.Time

	heard time.Time
}

type roster struct {
	mu      sync.Mutex
	workers map[string]*Worker
}

func (r *roster) heard(h hello) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.workers == nil {
		r.workers = map[string]*Worker{}
	}
	if r.workers[h.Name] == nil {
		r.workers[h.Name] = &Worker{Name: h.Name, Cores: h.Cores, Since: time.Now()}
	}
	r.workers[h.Name].heard = time.Now()
}

func (r *roster) finished(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.workers[name]; w != nil {
		w.Done++
	}
}

func (r *roster) list() (workers []Worker) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(r.workers)) {
		if w := r.workers[name]; time.Since(w.heard) < ackWait {
			workers = append(workers, *w)
		}
	}
	return workers
}
