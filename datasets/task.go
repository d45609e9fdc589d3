package datasets

// A Problem is the public part of a task: all that a prompt, an input
// generator or an extractor may see.
type Problem struct {
	ID     string
	Prompt string // Python source: a signature and docstring, or a docstring alone
	Entry  string // the function to call
}

// An Oracle is the hidden part of a task. It is plain data, so that it can
// travel to another machine.
type Oracle struct {
	Reference string   // a whole program, whose results are the expected values
	Base      [][]byte // each a marshalled tuple of arguments
	Plus      [][]byte
	Atol      float64
	Match     string // names a special way to compare results; empty for the usual one

	// A task that is graded by assertions has these in place of inputs, and
	// perhaps no reference. Each is Python that calls the entry point by name,
	// and passes unless it raises. PlusScript may be empty.
	BaseScript, PlusScript string
}

// A Sample is one model output for a task.
type Sample struct {
	Text       string
	Completion bool   // Text continues the prompt, and is not a whole program
	Refusal    string // why a model gave no program: blocked, empty or truncated
}
