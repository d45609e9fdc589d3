package studyfile

import (
	"cmp"
	"slices"
	"strings"

	"semvote/datasets"
	"semvote/internal/usage"
)

func (m Model) name() string { return cmp.Or(m.Name, m.Model) }

func (p Pool) name() string { return cmp.Or(p.Name, datasets.Stem(p.Samples)) }

// Narrow keeps only the named models, and of their thinking levels only the
// given ones. An empty list keeps all.
func (f *File) Narrow(models, levels []string) error {
	var known []string
	drops := func(wanted []string, names ...string) bool {
		known = append(known, names...)
		return len(wanted) > 0 && !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
	}
	f.Models = slices.DeleteFunc(f.Models, func(m Model) bool { return drops(models, m.name(), m.Model) })
	f.Pools = slices.DeleteFunc(f.Pools, func(p Pool) bool { return drops(models, p.name(), p.Model) })
	if err := f.allKnown("model", models, known); err != nil || len(levels) == 0 {
		return err
	}

	known = nil
	for i := range f.Models {
		f.Models[i].Thinking = slices.DeleteFunc(f.Models[i].Thinking, func(level string) bool { return drops(levels, level) })
	}
	f.Models = slices.DeleteFunc(f.Models, func(m Model) bool { return len(m.Thinking) == 0 })
	f.Pools = slices.DeleteFunc(f.Pools, func(p Pool) bool { return drops(levels, p.Thinking) })
	return f.allKnown("thinking level", levels, known)
}

func (f *File) allKnown(what string, wanted, known []string) error {
	known = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(known))), func(name string) bool { return name == "" })
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return usage.Errorf("%s has no %s %q: it has %s", f.name, what, name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return nil
}
