package prompts

import (
	"encoding/json"
	"strings"

	"semvote/datasets"
)

const testsSchema = `{"type": "object", "required": ["tests"], "additionalProperties": false, "properties": {
	"tests": {"type": "array", "minItems": 5, "maxItems": 5, "items": {"type": "string"}}}}`

// Assertions reads the reply to a Tests request. It keeps the first few
// assertions that name the function, and those before a cut in the JSON.
func Assertions(p datasets.Problem, reply string) []string {
	start := strings.LastIndex(reply, `"tests"`) // any earlier one is in the model's thinking
	if start < 0 {
		return nil
	}
	var tests []string
	tokens := json.NewDecoder(strings.NewReader("{" + reply[start:]))
	for len(tests) < datasets.AssertionsPerSample {
		token, err := tokens.Token()
		if err != nil || token == json.Delim(']') {
			break
		}
		text, _ := token.(string)
		if text = strings.TrimSpace(text); strings.HasPrefix(text, "assert") && strings.Contains(text, p.Entry) {
			tests = append(tests, text)
		}
	}
	return tests
}
