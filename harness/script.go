package harness

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"slices"

	"semvote/datasets"
	"semvote/internal/memo"
	"semvote/internal/pyexec"
	"semvote/internal/pyvalue"
	"semvote/internal/usage"
)

//go:embed script.py
var playerSource string

// A script is one suite of a task's assertions. It is played in a child of its
// own, against a record of a candidate's results; see script.py.
type script struct {
	x       *execution
	player  *pyexec.Program
	helpers string // defines what the assertions use besides the entry point
	text    string
}

// A move is one call that a script makes, and what a candidate did on it.
type move struct {
	call string // pickled
	pyexec.Result
}

// A playing is how far a script came on a record of moves.
type playing struct {
	used       int      // moves that answered its calls
	wanted     []string // the call that it made next, then guesses at later ones
	ending     string   // the exception that ended it, unless it wanted calls
	candidates bool     // that exception is the candidate's
	statement  string   // where it failed, or made the first wanted call
	args       string   // of that call, or else of the last one
}

// openScripts returns the base suite, and the plus suite if there is one. The
// reference is nil if the task has none.
func (x *execution) openScripts(ctx context.Context, oracle datasets.Oracle) (suites []*script, reference *pyexec.Program, err error) {
	helpers := []string{oracle.Reference}
	if oracle.Reference == "" {
		helpers = []string{x.Problem.Prompt, x.Problem.Prompt + "\n    pass", ""}
	}
	texts := slices.DeleteFunc([]string{oracle.BaseScript, oracle.PlusScript}, func(s string) bool { return s == "" })
	parsed := map[string]*pyexec.Program{}
	if err := x.parse(ctx, parsed, slices.Concat(helpers, texts)); err != nil {
		return nil, nil, err
	}
	if x.player.Load() == nil {
		programs, err := x.pool.Parse(ctx, []string{playerSource})
		if err != nil {
			return nil, nil, err
		}
		x.player.Store(programs[0])
	}
	at := slices.IndexFunc(helpers, func(text string) bool { return parsed[text].Valid })
	if at < 0 {
		return nil, nil, usage.Errorf("the reference solution does not compile (%s): mend the task", parsed[oracle.Reference].Error)
	}
	if oracle.Reference != "" {
		reference = parsed[oracle.Reference]
	}
	for _, text := range texts {
		if !parsed[text].Valid {
			return nil, nil, usage.Errorf("the assertions do not compile (%s): mend the task", parsed[text].Error)
		}
		// The worker seeds the random modules among a program's imports.
		player := *x.player.Load()
		player.Imports = slices.Concat(player.Imports, parsed[helpers[at]].Imports, parsed[text].Imports)
		suites = append(suites, &script{x: x, player: &player, helpers: helpers[at], text: text})
	}
	return suites, reference, nil
}

func (s *script) play(ctx context.Context, record []move) (playing, error) {
	outcomes := make([]pyvalue.Value, len(record))
	for i, m := range record {
		outcomes[i] = pyvalue.NewTuple(pyBytes(m.call), pyBytes(string(m.Value)), pyvalue.NewStr(m.Type), pyvalue.NewStr(m.Message))
	}
	args := pyvalue.Marshal(pyvalue.NewTuple(
		pyvalue.NewStr(s.helpers), pyvalue.NewStr(s.text), pyvalue.NewStr(s.x.Problem.Entry), pyvalue.NewList(outcomes...)))
	// Candidates that answer alike share a playing, within a run and between runs.
	key := s.x.key("playing", playerSource, args)
	defer s.x.lock(key)()
	fields, stored, err := memo.Load(s.x.cache, key)
	if err != nil {
		return playing{}, cacheError(err)
	}
	if !stored {
		r, err := s.run(ctx, args)
		switch {
		case err != nil:
			return playing{}, err
		case r.Status != pyexec.Returned && len(record) > 0: // a result may keep the script busy for ever
			return playing{used: len(record), ending: r.String()}, nil
		case r.Status != pyexec.Returned:
			return playing{}, scriptMistake(r.String())
		}
		fields = r.Value
		if err := memo.Store(s.x.cache, key, fields); err != nil {
			return playing{}, cacheError(err)
		}
	}
	return readPlaying(fields)
}

func (s *script) run(ctx context.Context, args []byte) (result pyexec.Result, err error) {
	req := pyexec.Request{Program: s.player, Entry: "play", LoadLimit: suiteLimit, Calls: []pyexec.Call{{Args: args, Limit: suiteLimit}}}
	err = s.x.pool.Run(ctx, req, func(_ int, r pyexec.Result) bool {
		result = r
		result.Value = bytes.Clone(r.Value)
		return true
	})
	if err == nil && (result.Status == pyexec.Raised || result.AtLoad) {
		err = fmt.Errorf("playing the assertions: %s", result)
	}
	return result, err
}

func readPlaying(fields []byte) (playing, error) {
	v, _ := pyvalue.Unmarshal(fields)
	f := v.Items
	if len(f) != 7 {
		return playing{}, fmt.Errorf("playing the assertions gave %s", pyvalue.Preview(fields, previewSize))
	}
	if fault := f[0].Str; fault != "" {
		return playing{}, scriptMistake(fault)
	}
	p := playing{used: int(f[1].Int), ending: f[3].Str, candidates: f[4].Int != 0, statement: f[5].Str, args: f[6].Str}
	for _, call := range f[2].Items {
		p.wanted = append(p.wanted, call.Str)
	}
	return p, nil
}

func scriptMistake(cause string) error {
	return usage.Errorf("the assertions cannot run (%s): mend the task", clip(cause))
}

func pyBytes(s string) pyvalue.Value { return pyvalue.Value{Kind: pyvalue.Bytes, Str: s} }
