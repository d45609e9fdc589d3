// Rule-go is a rule of your own, in Go. It reads a run and prints picks for
// semvote compare --picks:
//
//	go run ./examples/rule-go RUN > picks.jsonl
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"

	"semvote/aggregators"
	"semvote/results"
)

// steadiest picks, of the programs that fail on fewest inputs, one with the commonest outcomes.
func steadiest(e *aggregators.Evidence) aggregators.Choice {
	choice, most := aggregators.Choice{Pick: -1}, -1
	for _, c := range aggregators.Clusters(e) { // the largest comes first
		if c.Returned() > most {
			choice, most = aggregators.Choice{Pick: c.Samples[0], Tied: c.Samples}, c.Returned()
		}
	}
	return choice
}

func printPicks(w io.Writer, dir string) error {
	run, err := results.Open(dir)
	if err != nil {
		return err
	}
	defer run.Close()
	rules, out := []aggregators.Rule{{Name: "steadiest", Choose: steadiest}}, json.NewEncoder(w)
	for unit, err := range run.Units(nil) {
		if err != nil {
			return err
		}
		for _, pick := range unit.Picks(rules, 0, 0) {
			if err := out.Encode(pick); err != nil {
				return err
			}
		}
	}
	return nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: rule-go RUN")
	}
	if err := printPicks(os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
