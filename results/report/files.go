package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"semvote/results"
	"semvote/results/report/document"
	"semvote/results/report/figure"
	"semvote/results/report/page"
)

// The report's main files. Figures are under figures/, and LaTeX tables under latex/.
const (
	HTMLFile     = "report.html"
	MarkdownFile = "report.md"
	LaTeXFile    = "report.tex"
)

// taskRoom is the part of the page's 25 MB that the tasks may fill.
const taskRoom = 18 << 20

// Write writes the report's files into dir, in place of an earlier report's.
func (r *Report) Write(dir string) error {
	if err := r.write(dir); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func (r *Report) write(dir string) error {
	var html []byte
	var g errgroup.Group
	g.Go(func() (err error) {
		html, err = r.html(taskRoom)
		return err
	})
	parts, err := r.parts()
	if err := errors.Join(err, g.Wait()); err != nil {
		return err
	}

	if err := removeOldParts(dir); err != nil {
		return err
	}
	for name, data := range parts {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	// The page comes last and whole, since its stamp vouches for all the files.
	return renameio.WriteFile(filepath.Join(dir, HTMLFile), html, 0o666)
}

// stamp is a page's last line, which names the run that it shows.
func stamp(r *results.Run) []byte {
	manifest, _ := json.Marshal(r.Manifest) // it came from JSON
	return fmt.Appendf(nil, "<!-- run %x -->\n", sha256.Sum256(manifest))
}

// Current reports whether r's folder has the report of r, and not of an earlier run.
func Current(r *results.Run) bool {
	for _, name := range []string{MarkdownFile, LaTeXFile} {
		if _, err := os.Stat(filepath.Join(r.Dir, name)); err != nil {
			return false
		}
	}
	html, err := os.ReadFile(filepath.Join(r.Dir, HTMLFile))
	return err == nil && bytes.HasSuffix(html, stamp(r))
}

func (r *Report) html(room int) ([]byte, error) {
	configs, left, err := r.study.pageData(r.run, room)
	if err != nil {
		return nil, err
	}
	// What follows is true of the page alone.
	d := *r.Document
	d.Sections = slices.Clone(d.Sections)
	if len(configs) > 0 {
		d.Subtitle += ". Click an underlined number for the tasks behind it."
	}
	if left > 0 {
		about := *d.Sections[len(d.Sections)-1]
		warning := document.Warning(fmt.Sprintf("To keep this page small, it leaves the programs of %s to semvote explain, starting with those whose samples are all right.", counted(left, "task")))
		about.Blocks = slices.Concat([]document.Block{warning}, about.Blocks)
		d.Sections[len(d.Sections)-1] = &about
	}
	html, err := page.HTML(&d, configs)
	return append(html, stamp(r.run)...), err
}

// parts returns every file but the page, by path.
func (r *Report) parts() (parts map[string][]byte, err error) {
	parts = map[string][]byte{MarkdownFile: r.Document.Markdown(), LaTeXFile: r.Document.LaTeX()}
	for block := range r.Document.Blocks() {
		switch block := block.(type) {
		case *document.Table:
			parts["latex/"+block.ID+".tex"] = block.LaTeX()
		case document.Figures:
			for _, f := range block {
				if parts["figures/"+f.ID+".svg"], err = figure.SVG(f.Chart); err != nil {
					return nil, err
				}
				if parts["figures/"+f.ID+".pdf"], err = figure.PDF(f.Chart); err != nil {
					return nil, err
				}
			}
		}
	}
	return parts, nil
}

// removeOldParts removes the files that an earlier report.tex names, so that no
// figure of another run stays behind, and no file of the user's is touched.
func removeOldParts(dir string) error {
	old, err := os.ReadFile(filepath.Join(dir, LaTeXFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, match := range regexp.MustCompile(`\{((?:figures|latex)/[a-z-]+)(\.pdf|\.tex)\}`).FindAllSubmatch(old, -1) {
		for _, extension := range []string{string(match[2]), ".svg"} {
			if err := os.Remove(filepath.Join(dir, string(match[1])+extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
