package pyexec

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// maxEntries bounds the files and folders that a program may make.
const maxEntries = 1000

// A scratch is the one folder in which a worker's children may write.
type scratch string

func newScratch() (scratch, error) {
	dir, err := os.MkdirTemp("", "semvote-")
	if err != nil {
		return "", err
	}
	dir, err = filepath.Abs(dir)
	return scratch(dir), err
}

// overfull reports whether the folder is past its limits, or hides what it holds.
// It starts from size, the bytes that are no longer listed there.
func (s scratch) overfull(size int64) bool {
	var entries int
	err := filepath.WalkDir(string(s), func(_ string, e fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) { // the program is still at work
			return nil
		} else if err != nil {
			return err
		}
		if info, err := e.Info(); err == nil {
			size += info.Size()
		}
		if entries++; entries > maxEntries || size > MaxDisk {
			return fs.ErrInvalid
		}
		return nil
	})
	// Any other error, such as a lack of descriptors, is ours and not the program's.
	return err == fs.ErrInvalid || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG)
}

// empty removes all that a child left, so that the next one cannot see it.
func (s scratch) empty() error {
	left, err := os.ReadDir(string(s))
	if err != nil || len(left) == 0 {
		return err
	}
	root, err := os.OpenRoot(string(s))
	if err != nil {
		return err
	}
	defer root.Close()
	return emptyRoot(root)
}

// emptyRoot works by descriptor and unlocks each folder, since a program can
// nest folders past the longest path, and make ones that cannot be listed.
func emptyRoot(root *os.Root) error {
	entries, err := fs.ReadDir(root.FS(), ".")
	for _, e := range entries {
		if e.IsDir() {
			err = errors.Join(err, root.Chmod(e.Name(), 0o700))
			if sub, openErr := root.OpenRoot(e.Name()); openErr == nil {
				err = errors.Join(err, emptyRoot(sub), sub.Close())
			}
		}
		err = errors.Join(err, root.Remove(e.Name()))
	}
	return err
}

func (s scratch) remove() error {
	if s == "" {
		return nil
	}
	s.empty() // RemoveAll says what is left
	return os.RemoveAll(string(s))
}
