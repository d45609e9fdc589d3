package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"semvote/examples"
	"semvote/internal/table"
	"semvote/internal/usage"
)

func newPatchInit(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "init DIR",
		Short:   "Write out an example task, to use as a template",
		Example: "  semvote patch init queue",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			if entries, _ := os.ReadDir(dir); len(entries) > 0 || dir == "" {
				return usage.Errorf("%q is not an empty folder; name a new one", dir)
			}
			template, err := fs.Sub(examples.PatchTask, "bounded-queue")
			if err != nil {
				return err
			}
			if err := os.CopyFS(dir, template); err != nil {
				return usage.Errorf("cannot write the task: %w", err)
			}
			fmt.Fprintln(a.stderr, "wrote a task; try: semvote patch check", table.Line(filepath.Join(dir, "task.json")))
			return nil
		},
	}
}
