package extract

import (
	"regexp"
	"strings"
)

// thinkingTag matches a tag that opens (group 1) or closes a model's reasoning.
var thinkingTag = regexp.MustCompile(`(<(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis)` +
	`|</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>`)

// dropThinking removes reasoning. A closing tag alone ends reasoning that the
// chat template opened, and reasoning that never closes leaves no answer.
func dropThinking(reply string) string {
	if !strings.ContainsAny(reply, "<[") {
		return reply
	}
	var answer strings.Builder
	from, thinking := 0, false
	for _, m := range thinkingTag.FindAllStringSubmatchIndex(reply, -1) {
		before, after := strings.TrimRight(reply[from:m[0]], " \t"), strings.TrimLeft(reply[m[1]:], " \t")
		startsLine := before == "" || strings.HasSuffix(before, "\n")
		endsLine := after == "" || after[0] == '\n' || strings.HasPrefix(after, "```")
		quoted := after != "" && strings.ContainsRune(`"'`, rune(after[0]))
		switch opens := m[2] >= 0; {
		case opens && !thinking && startsLine:
			answer.WriteString(reply[from:m[0]])
			from, thinking = m[1], true
		case !opens && thinking && !quoted:
			from, thinking = m[1], false
		case !opens && !thinking && (startsLine || endsLine):
			answer.Reset()
			from = m[1]
		}
	}
	if !thinking {
		answer.WriteString(reply[from:])
	}
	return answer.String()
}
