package live

import "sync"

// A budget keeps spending under a cap. What a reply will cost is not known
// until it is paid, so each request first sets aside the most that it could.
type budget struct {
	limit *float64 // dollars; nil for none
	store *store   // knows what was spent

	mu       sync.Mutex
	released sync.Cond
	aside    money
}

func newBudget(limit *float64, st *store) *budget {
	b := &budget{limit: limit, store: st}
	b.released.L = &b.mu
	return b
}

// reserve sets amount aside if it fits under the cap, beside a further sum
// that is promised elsewhere. It waits for as long as a release could help.
func (b *budget) reserve(amount, promised money) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for !b.fits(amount, b.aside+promised) {
		if b.aside == 0 {
			return false
		}
		b.released.Wait()
	}
	b.aside += amount
	return true
}

// release undoes reserve, once the reply is in the store or has failed.
func (b *budget) release(amount money) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.aside -= amount
	b.released.Broadcast()
}

// fits reports whether amount may be spent on top of what was, and is promised.
func (b *budget) fits(amount, promised money) bool {
	_, spent := b.store.totals()
	return b.limit == nil || amount == 0 || (spent+promised+amount).dollars() <= *b.limit
}
