//go:build unix

package report

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"semvote/internal/testenv"
	"semvote/results"
)

// browse opens a page in headless Chromium with testdata/click.js added, and
// decodes what that logs into seen.
func browse(t *testing.T, html string, seen any) {
	t.Helper()
	chromium := testenv.Program(t, "chromium")
	script := read(t, "testdata", "click.js")
	hash := sha256.Sum256([]byte(script))
	html = strings.Replace(html, "script-src ", "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"' ", 1)
	dir, err := os.MkdirTemp("", "browser") // not t.TempDir: a dying browser may still write
	check(t, err)
	defer os.RemoveAll(dir)
	page := filepath.Join(dir, "page.html")
	check(t, os.WriteFile(page, []byte(html+"<script>"+script+"</script>"), 0o666))

	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--enable-logging=stderr", "--user-data-dir=" + dir}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(args, "file://"+page)...)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	stderr, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	defer func() {
		cancel()
		cmd.Wait()
	}()

	var log string
	result := regexp.MustCompile(`SEEN (\S+) `)
	lines := bufio.NewScanner(stderr)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		if m := result.FindStringSubmatch(lines.Text()); m != nil {
			text, err := url.PathUnescape(m[1])
			check(t, err)
			check(t, json.Unmarshal([]byte(text), seen))
			return
		}
		if log += lines.Text() + "\n"; strings.Contains(lines.Text(), ":CONSOLE") {
			break // an error in the page
		}
	}
	t.Fatalf("the page gave no result:\n%s", log)
}

func TestClickThrough(t *testing.T) {
	a, b := ordinary("a"+markup), ordinary("b")
	a.text, a.sloppy, b.samples = markup, 0.6, 4
	report := written(t, results.Manifest{}, a, b)
	var seen struct {
		Links, Recounted, Injected int
		Wrong                      []string
		Task, OtherStrategy, Back  string
		Open                       bool
	}
	browse(t, read(t, report.run.Dir, HTMLFile), &seen)

	if len(seen.Wrong) > 0 || seen.Recounted < 300 {
		t.Fatalf("of %d links, %d were recounted, and these are wrong:\n%s", seen.Links, seen.Recounted, strings.Join(seen.Wrong, "\n"))
	}
	contains(t, "the task", seen.Task, "Each rule's pick", "outvoted", "Cluster 2", "return 2 * x + 0", "(2,)", "expected 2", "--inputs sketch", `<b id="injected">`, `\u202e`)
	contains(t, "the task's other strategy", seen.OtherStrategy, "--inputs fuzz")
	contains(t, "the list after Back", seen.Back, "outvoted (", "right samples")
	if !seen.Open || seen.Injected > 0 {
		t.Errorf("panel open: %v; elements made of a model's text: %d", seen.Open, seen.Injected)
	}
}
