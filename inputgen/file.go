package inputgen

import (
	"fmt"
	"strings"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/pyvalue"
	"semvote/internal/textfile"
	"semvote/internal/usage"
)

// MaxInputs bounds the inputs that a file may give one task.
const MaxInputs = 10_000

// openFile reads and checks a whole file of inputs. A task's records add up.
func openFile(path string, sets []*datasets.Dataset) (Strategy, error) {
	byTask := map[string][]aggregators.Input{}
	first := ""
	for record, err := range textfile.Records(path) {
		if err != nil {
			return Strategy{}, err
		}
		fields, err := record.Fields()
		if err != nil {
			return Strategy{}, err
		}
		id, err := fields.TaskID()
		if err != nil {
			return Strategy{}, err
		}
		inputs, err := inputsOf(fields)
		if err != nil {
			return Strategy{}, err
		}
		if first == "" && len(inputs) > 0 {
			first = id
		}
		if len(sets) > 0 {
			var d *datasets.Dataset
			if d, id, err = datasets.Resolve(sets, id); err != nil {
				return Strategy{}, record.Errorf("%w", err)
			} else if d == nil {
				continue
			}
		}
		if byTask[id] = append(byTask[id], inputs...); len(byTask[id]) > MaxInputs {
			return Strategy{}, record.Errorf("more than %d inputs for %s, which is the limit; keep fewer", MaxInputs, id)
		}
	}
	if first == "" {
		return Strategy{}, usage.Errorf("%s: there are no inputs in it", textfile.Name(path))
	}
	if len(byTask) == 0 {
		return Strategy{}, usage.Errorf("%s: none of its task ids, such as %.60q, is in the dataset; check the dataset", textfile.Name(path), first)
	}
	hash, err := datasets.HashSamples(path)
	return Strategy{datasets.Stem(path), hash, func(p datasets.Problem) ([]aggregators.Input, error) { return byTask[p.ID], nil }}, err
}

func inputsOf(fields textfile.Fields) ([]aggregators.Input, error) {
	list, err := fields.Value("inputs")
	if err != nil {
		return nil, err
	}
	if list.Kind != pyvalue.List {
		return nil, fields.Errorf(`the record has no list named "inputs" (its fields are %s); add one, such as [{"args": "([1, 2], 'a')"}]`, fields.List())
	}
	inputs := make([]aggregators.Input, len(list.Items))
	for i, item := range list.Items {
		if inputs[i], err = inputOf(item); err != nil {
			return nil, fields.Errorf(`input %d: %w; write the arguments as a tuple of Python literals, such as "([1, 2], 'a')" or "(7,)"`, i+1, err)
		}
	}
	return inputs, nil
}

// inputOf reads {"args": ARGS, "sketch": ...} or ARGS alone. As in a task's
// base_input, ARGS is a string that holds a tuple, or a list of arguments.
func inputOf(item pyvalue.Value) (in aggregators.Input, err error) {
	args := item
	for i := 0; item.Kind == pyvalue.Dict && i < len(item.Items); i += 2 {
		switch strings.ToLower(strings.TrimSpace(item.Items[i].Str)) {
		case "args":
			args = item.Items[i+1]
		case "sketch":
			if in.Sketch = item.Items[i+1].Str; item.Items[i+1].Kind == pyvalue.Int {
				in.Sketch = pyvalue.Repr(item.Items[i+1])
			}
		}
	}
	switch args.Kind {
	case pyvalue.List:
		in.Args = tuple(args.Items)
	case pyvalue.Str:
		in.Args = strings.TrimSpace(args.Str)
	default:
		return in, fmt.Errorf(`%.60s has no "args"`, pyvalue.Repr(item))
	}
	if args, err = pyvalue.ParseLiteral(in.Args); err != nil {
		return in, fmt.Errorf("%.60q: %w", in.Args, err)
	} else if args.Kind != pyvalue.Tuple {
		return in, fmt.Errorf("%.60q is no tuple", in.Args)
	}
	return in, nil
}
