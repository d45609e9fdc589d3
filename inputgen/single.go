package inputgen

import (
	"regexp"
	"slices"
	"strings"

	"semvote/internal/pyvalue"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// ReadInputs reads the inputs of one function, for which there is no dataset:
// a tuple of arguments on each line, or the records of a file of inputs.
func ReadInputs(path string) ([]string, error) {
	return readSingle(path, "inputs", func(fields textfile.Fields) (args []string, err error) {
		inputs, err := inputsOf(fields)
		for _, in := range inputs {
			args = append(args, in.Args)
		}
		return args, err
	}, func(lines []string) (args []string, err error) {
		for i, line := range lines {
			if isRemark(line) {
				continue
			}
			in, err := inputOf(pyvalue.NewStr(line))
			if err != nil {
				return nil, usage.Errorf(`%s:%d: %w; write a tuple of Python literals on each line, such as ([1, 2], 'a') or (7,)`, textfile.Name(path), i+1, err)
			}
			args = append(args, in.Args)
		}
		return args, nil
	})
}

var (
	jsonRecords = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*"`)
	assertStart = regexp.MustCompile(`^assert\b`)
	importStart = regexp.MustCompile(`^(?:import|from) `)
	separator   = regexp.MustCompile(`[\s,()]+`)
)

const maxStatementLines = 1000

// ReadAssertions reads the assertions of one function: Python source made of
// imports and assert statements, or the records of a file of generated tests.
func ReadAssertions(path, entry string) ([]string, error) {
	return readSingle(path, "assertions", func(fields textfile.Fields) ([]string, error) {
		return fields.Strings("tests")
	}, func(lines []string) (tests []string, err error) {
		var imports string
		for i := 0; i < len(lines); i++ {
			first, statement := i, lines[i]
			if isRemark(statement) {
				continue
			}
			for i+1 < min(len(lines), first+maxStatementLines) && (strings.HasSuffix(statement, `\`) || !balanced(statement)) {
				i++
				statement += "\n" + lines[i]
			}
			switch _, plain := SplitAssertion(statement, entry); {
			case !balanced(statement):
				return nil, usage.Errorf("%s:%d: the brackets of this statement do not match; mend them", textfile.Name(path), first+1)
			case plain:
				tests = append(tests, statement)
			case assertStart.MatchString(statement):
				tests = append(tests, imports+statement)
			case importStart.MatchString(statement) && !slices.Contains(separator.Split(statement, -1), entry):
				imports += statement + "\n"
			default:
				return nil, usage.Errorf("%s:%d: %.60q is no assertion; keep only unindented assert statements, and imports other than of %s", textfile.Name(path), first+1, lines[first], entry)
			}
		}
		return tests, nil
	})
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// readSingle reads a file that is either JSON records of one task, or lines of text.
func readSingle(path, what string, ofRecord func(textfile.Fields) ([]string, error), ofLines func([]string) ([]string, error)) (items []string, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if jsonRecords.Match(text) {
		items, err = recordsOfOneTask(path, ofRecord)
	} else {
		items, err = ofLines(strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"))
	}
	if err == nil && len(items) == 0 {
		err = usage.Errorf("%s: there are no %s in it", textfile.Name(path), what)
	}
	return items, err
}

func recordsOfOneTask(path string, ofRecord func(textfile.Fields) ([]string, error)) (items []string, err error) {
	task := ""
	for record, err := range textfile.Records(path) {
		if err != nil {
			return nil, err
		}
		fields, err := record.Fields()
		if err != nil {
			return nil, err
		}
		if id, err := fields.TaskID(); err == nil && task == "" {
			task = id
		} else if err == nil && id != task {
			return nil, record.Errorf("the task %.60q follows %.60q; keep the records of one task", id, task)
		}
		more, err := ofRecord(fields)
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	return items, nil
}
