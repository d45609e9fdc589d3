package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"semvote/harness/prompts"
	"semvote/internal/llm"
	"semvote/internal/usage"
)

// A label says which request a reply answers.
type label struct {
	Voice     string       `json:"model"`
	Task      string       `json:"task_id"`
	Kind      prompts.Kind `json:"kind"`
	Sample    int          `json:"sample"`
	Question  string       `json:"question"` // its hash
	MaxTokens int          `json:"max_tokens"`
}

// A slot is the place of one reply. The last reply stored in it counts.
type slot struct {
	question string
	sample   int
}

func (l label) slot() slot { return slot{l.Question, l.Sample} }

// A record is one line of the store.
type record struct {
	label
	Cost money `json:"nanodollars"`
	llm.Reply
}

// A store keeps replies in RUN/replies/MODEL/TASK.jsonl, and never changes or
// removes one. It is safe for concurrent use.
type store struct {
	dir string

	mu    sync.Mutex
	cutAt map[slot]int // for each filled slot, the token limit that its reply ran into, or 0
	spent money
}

// openStore takes stock of the replies in a run folder. It writes nothing.
func openStore(runDir string) (*store, error) {
	st := &store{dir: filepath.Join(runDir, "replies"), cutAt: map[slot]int{}}
	if runDir == "" {
		return st, nil
	}
	if _, err := os.Stat(st.dir); errors.Is(err, fs.ErrNotExist) {
		return st, nil
	}
	return st, fs.WalkDir(os.DirFS(st.dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		records, err := readRecords(filepath.Join(st.dir, path))
		st.count(records)
		return err
	})
}

func (st *store) count(records []record) {
	for _, r := range records {
		st.spent += r.Cost
		st.cutAt[r.slot()] = 0
		if r.Refusal == llm.Truncated {
			st.cutAt[r.slot()] = r.MaxTokens
		}
	}
}

// has reports whether the request is answered: by any reply but one that was
// cut off at a lower limit than the request's.
func (st *store) has(l label) bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	cutAt, ok := st.cutAt[l.slot()]
	return ok && (cutAt == 0 || l.MaxTokens != 0 && l.MaxTokens <= cutAt)
}

// totals returns the number of filled slots, and the cost of all replies.
func (st *store) totals() (int, money) {
	st.mu.Lock()
	defer st.mu.Unlock()
	return len(st.cutAt), st.spent
}

// path names a file after a voice and a task. Two may share one without harm,
// since each record says whose it is.
func (st *store) path(voice, task string) string {
	tame := func(name string) string {
		return fmt.Sprintf("%.60s", strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
				return r
			}
			return '_'
		}, name))
	}
	return filepath.Join(st.dir, tame(voice), tame(task)+".jsonl")
}

// add saves records of one voice and task, and returns once they are on disk.
func (st *store) add(records ...record) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, r := range records {
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	path := st.path(records[0].Voice, records[0].Task)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	st.mu.Lock()
	if err = endLine(f); err == nil {
		if _, err = f.Write(lines.Bytes()); err == nil {
			st.count(records)
		}
	}
	st.mu.Unlock()
	return errors.Join(err, f.Sync())
}

// endLine makes f end in a whole line, which after a crash it may not.
func endLine(f *os.File) error {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	var last [1]byte
	if _, err := f.ReadAt(last[:], info.Size()-1); err != nil || last[0] == '\n' {
		return err
	}
	data, err := os.ReadFile(f.Name())
	if err != nil {
		return err
	}
	whole := bytes.LastIndexByte(data, '\n') + 1
	if json.Valid(data[whole:]) {
		_, err = f.WriteString("\n")
		return err
	}
	return f.Truncate(int64(whole))
}

// readRecords passes over a last line that is still being written, or never was.
func readRecords(path string) ([]record, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []record
	number := 0
	for line := range bytes.Lines(data) {
		number++
		var r record
		if err := json.Unmarshal(line, &r); err == nil {
			records = append(records, r)
		} else if bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimSpace(line)) > 0 {
			return nil, usage.Errorf("%s:%d: a stored reply is damaged (%w): delete the line to buy it again", path, number, err)
		}
	}
	return records, err
}
