package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"semvote/internal/patch"
	"semvote/internal/table"
	"semvote/internal/usage"
	"semvote/results"
)

func newPatch(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "patch",
		Short:   "Grade C++ patches against visible tests and a hidden oracle",
		Example: "  semvote patch init queue\n  semvote patch check queue/task.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usage.Errorf("patch needs a command: init, check, grade or solve; see semvote patch --help")
		},
	}
	cmd.AddCommand(newPatchInit(a), newPatchCheck(a), newPatchGrade(a), newPatchSolve(a))
	return cmd
}

// openGrader returns a grader that the caller must close.
func (f *execFlags) openGrader(cmd *cobra.Command, manifest string) (*patch.Grader, error) {
	if err := f.check(cmd); err != nil {
		return nil, err
	}
	task, err := patch.Load(manifest)
	if err != nil {
		return nil, err
	}
	return patch.NewGrader(cmd.Context(), task, patch.Options{Jobs: f.jobs, NoSandbox: f.noSandbox})
}

// printGrade prints a line that starts with the label.
func printGrade(w io.Writer, r patch.Result) {
	line := fmt.Sprintf("%-12s %s", r.Label, r.Patch)
	if why := r.Why(); why != "" {
		line += "  " + why
	}
	fmt.Fprintln(w, table.Line(line))
}

// A patchLog is the table behind --out. Without that flag, it writes nothing.
type patchLog struct {
	table results.PatchTable
	task  string
	rows  []results.PatchRow
}

func openPatchLog(out, manifest string) (log *patchLog, err error) {
	log = &patchLog{task: manifest}
	if out != "" {
		log.table, err = results.ClaimPatchTable(out)
	}
	return log, err
}

func (l *patchLog) add(r patch.Result, tokens int64) {
	l.rows = append(l.rows, results.PatchRow{
		Task: l.task, Patch: r.Patch, Label: r.Label, Seconds: r.Seconds, Tokens: tokens,
		Visible: r.Visible.Passed, VisibleReason: string(r.Visible.Reason), VisibleDetail: r.Visible.Detail,
		Hidden: r.Hidden.Passed, HiddenReason: string(r.Hidden.Reason), HiddenDetail: r.Hidden.Detail,
	})
}

func (l *patchLog) write() error {
	if l.table == "" {
		return nil
	}
	return l.table.Write(l.rows)
}
