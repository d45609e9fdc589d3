package inputgen

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/pyvalue"
	"semvote/internal/textfile"
)

// packs holds model-written inputs for HumanEval+ and MBPP+, and in entries.txt
// the function that each task's inputs were written for.
//
//go:embed packs
var packs embed.FS

var packEntries = sync.OnceValue(func() map[string]string {
	text, _ := packs.ReadFile("packs/entries.txt") // embedded, so it cannot fail
	entries := map[string]string{}
	for line := range strings.Lines(string(text)) {
		id, entry, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries[id] = entry
	}
	return entries
})

// openPack unzips a benchmark's pack only when one of its tasks is asked for.
func openPack(strategy string) (Strategy, error) {
	sum := xxh3.New()
	byPrefix := map[string]func() (map[string]textfile.Fields, error){}
	for _, prefix := range []string{"HumanEval", "Mbpp", "Starter"} {
		pack, err := readPack(prefix, strategy)
		if err != nil {
			return Strategy{}, err
		}
		sum.Write(pack)
		byPrefix[prefix] = sync.OnceValues(func() (map[string]textfile.Fields, error) { return indexPack(prefix+" "+strategy, pack) })
	}
	return Strategy{strategy, fmt.Sprintf("%016x", sum.Sum64()), func(p datasets.Problem) ([]aggregators.Input, error) {
		prefix, _, _ := strings.Cut(p.ID, "/")
		if byPrefix[prefix] == nil {
			return nil, nil
		}
		index, err := byPrefix[prefix]()
		record, ok := index[p.ID]
		if err != nil || !ok {
			return nil, err
		}
		// A user's own task may share a bundled task's id, and even a name as plain as "add".
		if entry, err := record.String("entry_point"); err != nil || p.Entry != cmp.Or(entry, packEntries()[p.ID]) {
			return nil, err
		}
		inputs, err := inputsOf(record)
		if err != nil {
			return nil, err
		}
		if args, _ := pyvalue.ParseLiteral(inputs[0].Args); !parseSignature(p.Prompt, p.Entry).takes(len(args.Items)) {
			return nil, nil
		}
		return inputs, nil
	}}, nil
}

func readPack(prefix, strategy string) ([]byte, error) {
	switch {
	case prefix != "Starter":
		return packs.ReadFile("packs/" + strings.ToLower(prefix) + "-" + strategy + ".jsonl.gz")
	case strategy == Sketch:
		return datasets.StarterFile(datasets.StarterInputs)
	}
	return nil, nil
}

func indexPack(name string, pack []byte) (map[string]textfile.Fields, error) {
	f, err := textfile.Decode(name, io.NopCloser(bytes.NewReader(pack)))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	index := map[string]textfile.Fields{}
	for record, err := range textfile.Scan(f.Name, f) {
		if err != nil {
			return nil, err
		}
		fields, err := record.Fields()
		if err != nil {
			return nil, err
		}
		id, err := fields.TaskID()
		if err != nil {
			return nil, err
		}
		index[id] = fields
	}
	return index, nil
}
