package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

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
	if err := r.write(dir, taskRoom); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func (r *Report) write(dir string, room int) error {
	var html []byte
	var g errgroup.Group
	g.Go(func() (err error) {
		html, err = r.html(room)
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
	for name, data := range map[string][]byte{HTMLFile: html, MarkdownFile: r.Document.Markdown(), LaTeXFile: r.Document.LaTeX()} {
		g.Go(func() error { return renameio.WriteFile(filepath.Join(dir, name), data, 0o666) })
	}
	return g.Wait()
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
	return page.HTML(&d, configs)
}

// parts returns the files of the figures and the LaTeX tables, by path.
func (r *Report) parts() (parts map[string][]byte, err error) {
	parts = map[string][]byte{}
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
