package explain

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"semvote/internal/table"
	"semvote/results"
)

// FateText says in a few words what became of a pick.
func FateText(f results.Fate) string {
	switch f {
	case results.Solved:
		return "right"
	case results.GenerationFailure:
		return "no right sample"
	case results.Blind:
		return "blind inputs"
	}
	return string(f)
}

// Text writes t for a terminal. It prints the programs that stand for a
// cluster or a verdict, and those of the samples in more.
func (t *Task) Text(w io.Writer, more []int) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s in %s\n", table.Line(t.TaskID), table.Line(t.Config))
	fmt.Fprintf(&b, "Samples: %d. Compile: %d. Pass the base tests: %d. Pass the plus tests: %d.\n\n", t.Samples, t.Valid, t.BasePasses, t.PlusPasses)
	b.WriteString(indent(t.Prompt))

	shown := slices.Clone(more)
	for _, s := range t.Strategies {
		b.WriteByte('\n')
		table.Print(&b, s.pickTable(), s.clusterTable()) // a builder never fails
		s.writeInputs(&b)
		for _, c := range s.Clusters {
			shown = append(shown, c.Shown...)
		}
	}
	b.WriteString("\nHidden tests\n")
	for _, v := range t.Verdicts {
		fmt.Fprintf(&b, "%s: %s\n", table.Line(strings.TrimSpace(string(v.Label)+" "+v.Kind)), ranges(v.Samples))
		for _, field := range [][2]string{{"input", v.Input}, {"expected", v.Expected}, {"got", v.Got}} {
			if field[1] != "" {
				fmt.Fprintf(&b, "    %-8s  %s\n", field[0], table.Line(field[1]))
			}
		}
		if v.Shown {
			shown = append(shown, v.Samples[0])
		}
	}
	for _, p := range t.Programs {
		if slices.Contains(shown, p.Sample) {
			fmt.Fprintf(&b, "\n%s\n%s", table.Line(t.heading(p)), indent(p.Code))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (t *Task) heading(p Program) string {
	facts := []string{string(t.Verdicts[p.Verdict].Label)}
	for _, s := range t.Strategies {
		for _, c := range s.Clusters {
			if slices.Contains(c.Samples, p.Sample) {
				facts = append(facts, fmt.Sprintf("%s cluster %d", s.Name, c.Number))
			}
		}
	}
	if t.Examples > 0 {
		facts = append(facts, fmt.Sprintf("meets %d of %d examples", p.Examples, t.Examples))
	}
	if t.Assertions > 0 {
		facts = append(facts, fmt.Sprintf("meets %d of %d assertions", p.Assertions, t.Assertions))
	}
	return fmt.Sprintf("Sample %d: %s", p.Sample, strings.Join(facts, ", "))
}

func (s *Strategy) pickTable() *table.Table {
	t := table.New("Picks on "+s.Name+" inputs", "rule", "plus", "base").Figures("sample", "cluster", "confidence")
	for _, p := range s.Picks {
		row := []string{p.Rule, FateText(p.PlusFate), FateText(p.BaseFate), "-", "-", "-"}
		if p.Sample != results.Abstained {
			row[3], row[4], row[5] = strconv.Itoa(int(p.Sample)), strconv.Itoa(p.Cluster), fmt.Sprintf("%.2f", p.Confidence)
		}
		t.Add(row...)
	}
	return t
}

func (s *Strategy) clusterTable() *table.Table {
	t := table.New(fmt.Sprintf("Clusters on %d %s inputs", s.InputCount, s.Name)).
		Figures("cluster", "size", "pass plus", "pass base", "returns on")
	t.Columns = append(t.Columns, table.Column{Name: "samples"})
	for _, c := range s.Clusters {
		t.Add(strconv.Itoa(c.Number), strconv.Itoa(len(c.Samples)), strconv.Itoa(c.PlusPasses), strconv.Itoa(c.BasePasses),
			fmt.Sprintf("%d of %d", c.Returned, s.InputCount), ranges(c.Samples))
	}
	if left := s.ClusterCount - len(s.Clusters); left > 0 {
		t.Note(fmt.Sprintf("Smaller clusters left out: %d. --all shows them.", left))
	}
	return t
}

func (s *Strategy) writeInputs(b *strings.Builder) {
	if len(s.Inputs) > 0 {
		b.WriteString("\nInputs that split the clusters\n")
	}
	for _, in := range s.Inputs {
		line := in.Args
		if in.Sketch != "" {
			line += "  # " + in.Sketch
		}
		if in.AllFail {
			line += "  # no candidate returns a value"
		}
		b.WriteString(table.Line(line) + "\n")
		for i, outcome := range in.Outcomes {
			fmt.Fprintf(b, "    cluster %-3d %s\n", s.Clusters[i].Number, table.Line(outcome))
		}
	}
}

// indent sets code off behind a bar, so that none of it can pass for our own lines.
func indent(code string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(strings.Trim(table.Block(code), "\n"), "\n") {
		b.WriteString(strings.TrimRight("  | "+line, " ") + "\n")
	}
	return b.String()
}

// ranges writes sorted numbers as 0-3, 7.
func ranges(numbers []int) string {
	var parts []string
	for from, to := 0, 0; from < len(numbers); from = to + 1 {
		for to = from; to+1 < len(numbers) && numbers[to+1] == numbers[to]+1; {
			to++
		}
		part := strconv.Itoa(numbers[from])
		if to > from {
			part += "-" + strconv.Itoa(numbers[to])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
