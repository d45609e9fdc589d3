package datasets

import (
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// An Index finds tasks by any spelling where only their ids are known, as in a stored run.
type Index struct{ set *Dataset }

// NewIndex indexes ids, which may repeat.
func NewIndex(ids []string) Index {
	d := &Dataset{records: map[string]textfile.Record{}, spellings: map[string][]string{}}
	for _, id := range ids {
		if _, ok := d.records[id]; !ok {
			d.records[id] = textfile.Record{}
			d.learnSpellings(id, false)
		}
	}
	return Index{d}
}

// Find returns the id that a spelling names.
func (x Index) Find(spelling string) (string, error) {
	d, id, err := Resolve([]*Dataset{x.set}, spelling)
	if d == nil && err == nil {
		err = usage.Errorf("this run has no task %.60q; semvote export --table tasks lists its tasks", spelling)
	}
	return id, err
}
