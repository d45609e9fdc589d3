package live

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"semvote/internal/usage"
)

// A ticket is the claim to a batch. It is saved before the batch is created,
// and removed once the batch's replies are in the store.
type ticket struct {
	Name     string  `json:"name"` // the batch's display name, by which it is found if ID was lost
	ID       string  `json:"id"`
	Model    string  `json:"model"`
	Price    Price   `json:"price"`
	Worst    money   `json:"worst_nanodollars"`
	Requests []label `json:"requests"`
}

func (st *store) ticketPath(name string) string {
	return filepath.Join(st.dir, "batches", name+".json")
}

func (st *store) saveTicket(t *ticket) error {
	data, err := json.Marshal(t)
	if err != nil {
		return err
	}
	path := st.ticketPath(t.Name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o666)
}

func (st *store) tickets() ([]*ticket, error) {
	dir := filepath.Dir(st.ticketPath("any"))
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var tickets []*ticket
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		t := new(ticket)
		if json.Unmarshal(data, t) != nil || st.ticketPath(t.Name) != path {
			return nil, usage.Errorf("%s is damaged: delete it to buy that batch again", path)
		}
		tickets = append(tickets, t)
	}
	return tickets, err
}
