// Semvote picks one of a model's many programs by running them all, and
// measures how well each way of picking does. See the README for a tour.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"semvote/harness"
	"semvote/internal/llm"
	"semvote/internal/table"
	"semvote/internal/usage"
)

// Exit statuses.
const (
	exitFault       = 1
	exitUsage       = 2
	exitPaused      = 75 // EX_TEMPFAIL
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(semvote(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// An app is what all commands share. Results go to stdout, all else to stderr.
type app struct {
	stdout, stderr io.Writer
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "semvote",
		Short:         "Pick among a model's programs by running them, and measure which way of picking works best",
		Example:       "  semvote demo",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddCommand(
		newDemo(a),
		newRun(a),
		newGrade(a),
		newWorker(a),
		newSelect(a),
		newInit(a),
		newCompare(a),
		newOracleGap(a),
		newReport(a),
		newExplain(a),
		newExport(a),
		newDoctor(a),
		newPatch(a),
	)
	addCompletion(root)
	return root
}

// semvote runs one command line and returns its exit status.
func semvote(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot(&app{stdout, stderr})
	root.SetArgs(args)
	started := false
	onStart(root, func() { started = true })
	cmd, err := root.ExecuteContextC(ctx)

	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case !started: // cobra refused the command, its flags or its arguments
		status, err = exitUsage, fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	case ctx.Err() != nil:
		status, err = exitInterrupted, errors.New("interrupted; finished work is kept, and the same command goes on from there")
	case errors.Is(err, harness.ErrPaused), errors.As(err, new(*llm.QuotaError)):
		status = exitPaused
	case usage.Is(err):
		status = exitUsage
	default:
		status = exitFault
	}
	fmt.Fprintln(stderr, "semvote:", table.Block(err.Error()))
	return int(status)
}

// onStart has every command call f once cobra has accepted the command line.
func onStart(cmd *cobra.Command, f func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			f()
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onStart(sub, f)
	}
}

// An exitStatus is the error of a command that has said all it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func (a *app) printJSON(v any) error {
	enc := json.NewEncoder(a.stdout)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
