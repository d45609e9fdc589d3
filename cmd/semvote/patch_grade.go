package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"semvote/internal/label"
	"semvote/internal/patch"
	"semvote/internal/table"
)

func newPatchGrade(a *app) *cobra.Command {
	var (
		f       execFlags
		out     string
		verbose bool
	)
	cmd := &cobra.Command{
		Use:   "grade MANIFEST DIFF...",
		Short: "Label each diff PASS, OVERFIT, FAIL_BOTH or FAIL_VISIBLE",
		Long: "Label each diff PASS, OVERFIT, FAIL_BOTH or FAIL_VISIBLE. The exit status is 0 only if all pass.\n" +
			"A diff of - is standard input. The reasons may quote the oracle: keep them from the model.",
		Example: "  semvote patch grade queue/task.json queue/patches/*.diff",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			diffs, err := patch.ReadDiffs(args[1:])
			if err != nil {
				return err
			}
			g, err := f.openGrader(cmd, args[0])
			if err != nil {
				return err
			}
			defer g.Close()
			log, err := openPatchLog(out, args[0])
			if err != nil {
				return err
			}
			var all []patch.Result
			var status error
			err = g.GradeAll(cmd.Context(), diffs, func(r patch.Result) error {
				log.add(r, 0)
				if r.Label != label.Pass {
					status = exitStatus(exitFault)
				}
				if f.json {
					all = append(all, r)
				} else {
					printGrade(a.stdout, r)
				}
				if verbose {
					a.printOutputs(r)
				}
				return nil
			})
			if err == nil {
				err = log.write()
			}
			if err == nil && f.json {
				err = a.printJSON(all)
			}
			if err != nil {
				return err
			}
			return status
		},
	}
	f.register(cmd)
	cmd.Flags().StringVar(&out, "out", "", "write an Arrow table: tables/patches.arrow in this `folder`, or this file if it ends in .arrow")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "print what failed builds and tests printed")
	return cmd
}

func (a *app) printOutputs(r patch.Result) {
	if r.Visible.Output != "" {
		fmt.Fprintf(a.stderr, "visible:\n%s\n", table.Block(r.Visible.Output))
	}
	if r.Hidden.Output != "" && r.Hidden != r.Visible {
		fmt.Fprintf(a.stderr, "hidden:\n%s\n", table.Block(r.Hidden.Output))
	}
}
