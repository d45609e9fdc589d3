package patch

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// A checkout is the tree on disk, with a change made to it.
type checkout struct {
	change
	dir       string // public files alone
	hiddenDir string // the same, and the hidden test's own headers
}

// checkOut writes the tree to a new folder in work. The hidden test itself is
// left out even of hiddenDir, so that no #include or .incbin can name it.
func (t *tree) checkOut(work string) (*checkout, error) {
	dir, err := os.MkdirTemp(work, "")
	if err != nil {
		return nil, err
	}
	co := &checkout{dir: filepath.Join(dir, "public"), hiddenDir: filepath.Join(dir, "hidden")}
	if err := t.public.write(co.dir); err != nil {
		return nil, err
	}
	if len(t.secret) == 1 {
		co.hiddenDir = co.dir
	} else {
		content := maps.Clone(t.public)
		maps.Copy(content, t.secret)
		delete(content, t.hidden.path)
		if err := content.write(co.hiddenDir); err != nil {
			return nil, err
		}
	}
	// The hidden test may include "../src/x.h" by way of its own folder.
	return co, os.MkdirAll(filepath.Join(co.hiddenDir, path.Dir(t.hidden.path)), 0o700)
}

// switchTo undoes the checkout's change, and makes another.
func (co *checkout) switchTo(c change, unpatched files) error {
	write, remove := files{}, slices.Clone(c.deleted)
	for _, name := range append(co.written.names(), co.deleted...) {
		if text, ok := unpatched[name]; ok {
			write[name] = text
		} else {
			remove = append(remove, name)
		}
	}
	maps.Copy(write, c.written)
	co.change = c
	for _, dir := range slices.Compact([]string{co.dir, co.hiddenDir}) {
		if err := write.write(dir); err != nil {
			return err
		}
		for _, name := range remove {
			if _, again := c.written[name]; !again {
				if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// borrow returns a checkout with c made to it. Checkouts are reused, so that a
// diff costs no more in a tree of thousands of headers.
func (g *Grader) borrow(c change) (co *checkout, err error) {
	select {
	case co = <-g.idle:
	default:
		if co, err = g.tree.checkOut(g.tools.work); err != nil {
			return nil, err
		}
	}
	return co, co.switchTo(c, g.tree.public)
}

func (g *Grader) giveBack(co *checkout) {
	select {
	case g.idle <- co:
	default: // Close removes it
	}
}
