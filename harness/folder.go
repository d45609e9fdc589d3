package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"semvote/internal/memo"
	"semvote/internal/usage"
	"semvote/results"
)

// lockFile also marks a folder as a run's before it has a manifest.
const lockFile = "semvote.lock"

// A folder is a run folder that this process alone may write.
type folder struct {
	dir, work string
	lock      *os.File
}

// claimFolder locks dir, which must be new, empty, or a run's.
func claimFolder(dir string) (*folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, usage.Errorf("cannot use %s as the run folder: %w; name another with --out", dir, err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if _, err := results.ReadManifest(dir); errors.Is(err, results.ErrNewerFormat) {
		return nil, err
	} else if err != nil && len(entries) > 0 && !has(lockFile) {
		return nil, usage.Errorf("%s holds files that are not a run's: name a new or empty folder with --out", dir)
	}

	f := &folder{dir: dir, work: filepath.Join(dir, "work")}
	if err = os.MkdirAll(dir, 0o777); err == nil {
		f.lock, err = os.OpenFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE, 0o666)
	}
	if err != nil {
		return nil, usage.Errorf("cannot write the run folder: %w; name another with --out", err)
	}
	if err = syscall.Flock(int(f.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == syscall.EWOULDBLOCK {
		err = fmt.Errorf("another run is writing %s: wait for it, or name another folder with --out", dir)
	} else if err == nil {
		err = os.MkdirAll(f.work, 0o777)
	}
	if err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *folder) release() { f.lock.Close() }

// checkSameRun refuses to replace finished tables by ones that lack a part of them.
func (f *folder) checkSameRun(configs []results.Config, votes bool) error {
	old, err := results.Open(f.dir)
	if err != nil {
		return nil // no finished tables, so none to lose
	}
	defer old.Close()
	if len(old.Manifest.Strategies) > 0 && !votes {
		return usage.Errorf("%s holds a run with fingerprints, which grading alone would drop: name another folder with --out", f.dir)
	}
	rows, _ := results.Configs.Read(old)
	for _, row := range rows {
		at := slices.IndexFunc(configs, func(c results.Config) bool { return c.Name == row.Config })
		if at < 0 && !old.Manifest.Partial {
			return usage.Errorf("%s holds another run, with the configuration %q: name another folder with --out, or include that configuration", f.dir, row.Config)
		}
		// Many unrelated files are called samples.jsonl.
		for dataset := range strings.SplitSeq(row.Dataset, ",") {
			if at >= 0 && !slices.Contains(strings.Split(configs[at].Dataset, ","), dataset) {
				return usage.Errorf("%s holds another run, of %q on %s: name another folder with --out", f.dir, row.Config, dataset)
			}
		}
	}
	return nil
}

func (f *folder) has(key memo.Key) (bool, error) {
	_, ok, err := memo.Load(f.work, key)
	return ok, err
}

func (f *folder) store(key memo.Key, u *results.Unit) error {
	data, err := encodeUnit(u)
	if err != nil {
		return err
	}
	return memo.Store(f.work, key, data)
}

func (f *folder) load(key memo.Key) (*results.Unit, error) {
	data, ok, err := memo.Load(f.work, key)
	if err != nil {
		return nil, err
	} else if !ok {
		return nil, fmt.Errorf("%s changed during the run: repeat the command", f.work)
	}
	return decodeUnit(data)
}
