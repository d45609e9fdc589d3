package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// lineEvery spaces the lines of progress in a log.
const lineEvery = 10 * time.Second

// A progress shows how far a run is: as a bar on a terminal, else in plain lines.
type progress struct {
	w        io.Writer
	bar      *progressbar.ProgressBar
	lastLine time.Time
}

func (p *progress) update(done, total int) {
	if f, ok := p.w.(*os.File); ok && p.bar == nil && term.IsTerminal(int(f.Fd())) {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.w),
			progressbar.OptionSetDescription("tasks"),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish())
	}
	switch {
	case p.bar != nil:
		p.bar.Set(done)
	case p.lastLine.IsZero():
		p.lastLine = time.Now()
	case time.Since(p.lastLine) >= lineEvery:
		p.lastLine = time.Now()
		fmt.Fprintf(p.w, "%d of %d tasks done\n", done, total)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Clear()
	}
}
