package datasets

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"

	"semvote/internal/pyvalue"
	"semvote/internal/textfile"
)

// Starter names the built-in starter set, both as a dataset and as a file of
// samples. It is model-written and illustrative: see starter/README.md.
const Starter = "starter"

// The parts of the starter set, for StarterFile.
const (
	StarterTasks = iota
	StarterSamples
	StarterInputs
)

//go:embed starter/*.txtar
var starterSources embed.FS

// StarterFile returns a part of the starter set as JSONL, in the form of a user's own file.
func StarterFile(part int) ([]byte, error) {
	files, err := starterFiles()
	return files[part].Bytes(), err
}

func openStarter(part int) (*textfile.File, error) {
	text, err := StarterFile(part)
	if err != nil {
		return nil, err
	}
	return textfile.Decode(Starter, io.NopCloser(bytes.NewReader(text)))
}

// records is textfile.Records, for which Starter names the starter set's samples.
func records(path string) iter.Seq2[textfile.Record, error] {
	if path != Starter {
		return textfile.Records(path)
	}
	f, err := openStarter(StarterSamples)
	if err != nil {
		return func(yield func(textfile.Record, error) bool) { yield(textfile.Record{}, err) }
	}
	return textfile.Scan(Starter, f)
}

var starterFiles = sync.OnceValues(func() (*[3]bytes.Buffer, error) {
	files := new([3]bytes.Buffer)
	paths, err := fs.Glob(starterSources, "starter/*.txtar")
	for i, path := range paths {
		if err := addStarterTask(files, fmt.Sprint("Starter/", i), path); err != nil {
			return files, fmt.Errorf("%s: %w", path, err)
		}
	}
	return files, err
})

func addStarterTask(files *[3]bytes.Buffer, id, path string) error {
	source, err := starterSources.ReadFile(path)
	if err != nil {
		return err
	}
	type record = map[string]any
	_, entry, _ := strings.Cut(strings.TrimSuffix(path, ".txtar"), "-")
	task := record{"task_id": id, "entry_point": entry}
	var samples, inputs []record
	repeats := regexp.MustCompile(`^\w+ x(\d+):`)
	for _, section := range txtar.Parse(source).Files {
		text := string(section.Data)
		switch section.Name {
		case "prompt":
			task["prompt"] = text
		case "reference":
			task["canonical_solution"] = text
		case "base", "plus":
			list, err := pyvalue.ParseLiteral(text)
			if err != nil {
				return err
			}
			var calls []string
			for _, args := range list.Items {
				calls = append(calls, pyvalue.Repr(args))
			}
			task[section.Name+"_input"] = calls
		case "sketches":
			dict, err := pyvalue.ParseLiteral(text)
			if err != nil {
				return err
			}
			for i := 0; i < len(dict.Items); i += 2 {
				for _, args := range dict.Items[i+1].Items {
					inputs = append(inputs, record{"args": pyvalue.Repr(args), "sketch": dict.Items[i].Str})
				}
			}
		default:
			field, n := "solution", 1
			if strings.HasPrefix(text, " ") {
				field = "completion"
			}
			if m := repeats.FindStringSubmatch(section.Name); m != nil {
				n, _ = strconv.Atoi(m[1])
			}
			for range n {
				samples = append(samples, record{"task_id": id, field: text})
			}
		}
	}
	for part, records := range [][]record{StarterTasks: {task}, StarterSamples: samples, StarterInputs: {{"task_id": id, "entry_point": entry, "inputs": inputs}}} {
		for _, r := range records {
			if err := json.NewEncoder(&files[part]).Encode(r); err != nil {
				return err
			}
		}
	}
	return nil
}
