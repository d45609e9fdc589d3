package main

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"semvote/harness"
)

func TestEveryCommandHasExamplesWithRealFlags(t *testing.T) {
	root := newRoot(&app{stdout: io.Discard, stderr: io.Discard})
	commandLine := regexp.MustCompile(`(?:^|[ (])semvote ([^|)<>#\n]*)`)
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || !strings.Contains(cmd.UsageString(), cmd.Example) {
			t.Errorf("the help of %q has no example of it", cmd.CommandPath())
		}
		for _, line := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(cmd.Example, "\\\n", " "), -1) {
			named, args, err := root.Find(strings.Fields(line[1]))
			if err == nil {
				err = named.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("example %q: %v", line[0], err)
			}
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(root)
}

func TestVersionAndCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"--version":                          "semvote version " + harness.Version + " (",
		"completion bash":                    "__start_semvote",
		"__complete doc":                     "doctor\t",
		"__complete run --inputs sketch,f":   "sketch,fuzz\n:0\n",
		"__complete compare --aggregators s": "semantic\n",
	} {
		var out bytes.Buffer
		if exit := semvote(t.Context(), strings.Fields(args), &out, io.Discard); exit != 0 || !strings.Contains(out.String(), want) {
			t.Errorf("%s: exit %d, and no %q in:\n%s", args, exit, want, &out)
		}
	}
}
