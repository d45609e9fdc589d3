// Package memo remembers results on disk under hashes of what they depend on.
//
// Every record carries a checksum, so a damaged or half-written one reads as
// absent and is simply computed again. That is why nothing here needs a sync or
// a lock, even between processes.
package memo

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/zeebo/xxh3"
)

// A Key is a hash of all that a result depends on.
type Key [sha256.Size]byte

// KeyOf hashes values of plain data.
func KeyOf(parts ...any) Key {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(parts); err != nil {
		panic("memo: a key from something that is not plain data: " + err.Error())
	}
	return Key(h.Sum(nil))
}

// String returns enough of k to name a file.
func (k Key) String() string { return hex.EncodeToString(k[:16]) }

// A record is the mark, a checksum of the rest, the value's length, the key and the value.
const (
	mark       = "\xffsv1"
	sumEnd     = len(mark) + 8
	lengthEnd  = sumEnd + 4
	headerSize = lengthEnd + len(Key{})
)

// A Log is a file of records that only grows. It is safe for concurrent use.
type Log struct {
	path   string
	seed   uint64 // ties each record to this file
	values map[Key][]byte

	mu   sync.Mutex
	file *os.File
}

// Open reads the log of that name in dir. There need not be one yet.
func Open(dir string, name Key) (*Log, error) {
	l := &Log{path: filepath.Join(dir, name.String()), seed: binary.LittleEndian.Uint64(name[16:]), values: map[Key][]byte{}}
	data, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l.scan(data)
	return l, nil
}

func (l *Log) scan(data []byte) {
	for {
		at := bytes.Index(data, []byte(mark))
		if at < 0 || len(data)-at < headerSize {
			return
		}
		data = data[at:]
		end := headerSize + int(binary.LittleEndian.Uint32(data[sumEnd:]))
		if end > len(data) || xxh3.HashSeed(data[sumEnd:end], l.seed) != binary.LittleEndian.Uint64(data[len(mark):]) {
			data = data[len(mark):]
			continue
		}
		// The first record wins, so that a result stays what it once was.
		if key := Key(data[lengthEnd:headerSize]); l.values[key] == nil {
			l.values[key] = data[headerSize:end]
		}
		data = data[end:]
	}
}

// Get returns the value that key had when the log was opened.
func (l *Log) Get(key Key) (value []byte, ok bool) {
	value, ok = l.values[key]
	return value, ok
}

// Put appends a record.
func (l *Log) Put(key Key, value []byte) (err error) {
	record := make([]byte, sumEnd, headerSize+len(value))
	copy(record, mark)
	record = binary.LittleEndian.AppendUint32(record, uint32(len(value)))
	record = append(append(record, key[:]...), value...)
	binary.LittleEndian.PutUint64(record[len(mark):], xxh3.HashSeed(record[sumEnd:], l.seed))

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		if l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err != nil {
			return err
		}
	}
	_, err = l.file.Write(record)
	return err
}

// Close closes the file.
func (l *Log) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// Load returns the one value that Store kept under key.
func Load(dir string, key Key) (value []byte, ok bool, err error) {
	l, err := Open(dir, key)
	if err != nil {
		return nil, false, err
	}
	value, ok = l.Get(key)
	return value, ok, nil
}

// Store keeps a value in a log of its own.
func Store(dir string, key Key, value []byte) error {
	l, err := Open(dir, key)
	if err != nil {
		return err
	}
	return errors.Join(l.Put(key, value), l.Close())
}
