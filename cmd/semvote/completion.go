package main

import (
	"strings"

	"github.com/spf13/cobra"

	"semvote/aggregators"
	"semvote/internal/usage"
)

// addCompletion gives cobra's own commands their examples, and teaches shells the flags' values.
func addCompletion(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for path, example := range map[string]string{
		"help":                  "semvote help run",
		"completion":            "source <(semvote completion bash)",
		"completion bash":       "source <(semvote completion bash)",
		"completion zsh":        "source <(semvote completion zsh)",
		"completion fish":       "semvote completion fish | source",
		"completion powershell": "semvote completion powershell | Out-String | Invoke-Expression",
	} {
		cmd, _, _ := root.Find(strings.Fields(path))
		cmd.Example = "  " + example
		if path == "completion" {
			cmd.RunE = func(*cobra.Command, []string) error {
				return usage.Errorf("name a shell: bash, zsh, fish or powershell")
			}
		}
	}

	var rules []string
	for _, rule := range aggregators.All() {
		rules = append(rules, rule.Name)
	}
	completeFlag(root, "aggregators", rules...)
	completeFlag(root, "dataset", "humaneval+", "mbpp+", "starter")
	completeFlag(root, "inputs", "sketch", "direct", "fuzz", "examples")
	completeFlag(root, "extract", "auto", "never", "always")
	completeFlag(root, "format", "jsonl", "csv", "parquet")
	completeFlag(root, "tier", "base", "plus")
}

// completeFlag offers values for the flag in every command that has it. Where
// none matches, the shell goes on to file names.
func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	if cmd.Flags().Lookup(flag) != nil {
		cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
			earlier := typed[:strings.LastIndexByte(typed, ',')+1]
			for _, value := range values {
				if strings.HasPrefix(earlier+value, typed) {
					offers = append(offers, earlier+value)
				}
			}
			return offers, cobra.ShellCompDirectiveDefault
		})
	}
	for _, sub := range cmd.Commands() {
		completeFlag(sub, flag, values...)
	}
}
