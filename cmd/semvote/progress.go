package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"semvote/harness"
	"semvote/internal/table"
)

// lineEvery spaces the lines of progress in a log.
const lineEvery = 10 * time.Second

// A progress shows how far a run is: as a bar on a terminal, else in plain lines.
type progress struct {
	w        io.Writer
	bar      *progressbar.ProgressBar
	lastLine time.Time

	mu          sync.Mutex
	done, total int
	workers     string // in a fleet
}

func (p *progress) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
	p.draw()
}

// showWorkers adds each worker's rate, or their sum where there are many.
func (p *progress) showWorkers(workers []harness.Worker) {
	const mostNamed = 3
	var rates []string
	var sum float64
	for _, w := range workers {
		rate := float64(w.Done) / max(time.Since(w.Since).Seconds(), 1)
		rates, sum = append(rates, fmt.Sprintf("%s %.1f/s", table.Line(w.Name), rate)), sum+rate
	}
	text := strings.Join(rates, ", ")
	if len(workers) == 0 {
		text = "waiting for a worker"
	} else if len(workers) > mostNamed && isTerminal(p.w) {
		text = fmt.Sprintf("%d workers, %.1f/s in all", len(workers), sum)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workers = " (" + text + ")"
	if p.bar != nil {
		p.bar.Describe("tasks" + p.workers)
	}
	p.draw()
}

func (p *progress) draw() {
	done, total := p.done, p.total
	if p.bar == nil && total > 0 && isTerminal(p.w) {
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
		fmt.Fprintf(p.w, "%d of %d tasks done%s\n", done, total, p.workers)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Clear()
	}
}
