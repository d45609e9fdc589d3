package extract

import (
	"slices"
	"strings"
)

// assemble builds a program around the final definition: what it needs from its
// own block, from other blocks and from the prompt, and, with withSetup, the
// statements of its block that may prepare something without being named.
func assemble(given, answer []*statement, final *statement, entry string, withSetup bool) string {
	var own, before, after []*statement
	for _, s := range withoutDemos(answer, final, entry) {
		switch {
		case s.block == final.block:
			own = append(own, s)
		case s.block < final.block:
			before = append(before, s)
		default:
			after = append(after, s)
		}
	}
	p := program{providers: map[string][]*statement{}, kept: map[*statement]bool{}}
	for _, source := range [][]*statement{given, after, before, own} {
		p.offer(source)
	}
	corrections := p.correct(after, entry)
	p.keep(final)
	p.need(entry)
	for _, s := range slices.Concat(given, before, own) {
		if s.kind == importing && (s.has("import", "*") || s.has("__future__")) {
			p.keep(s)
		}
	}
	if withSetup {
		p.keepSetup(own, answer, final)
	}

	var future, rest strings.Builder
	for _, s := range slices.Concat(given, before, after, own) {
		if fixed := corrections[s]; p.kept[fixed] {
			s = fixed
		} else if !p.kept[s] || p.moved[s] {
			continue
		}
		if s.kind == importing && s.has("__future__") {
			s.write(&future)
		} else {
			s.write(&rest)
		}
	}
	return future.String() + rest.String()
}

// A program is a growing choice of statements.
type program struct {
	providers map[string][]*statement // for each name not yet needed, the statements that give it its value
	kept      map[*statement]bool
	moved     map[*statement]bool // corrections, which are written in the place of what they correct
}

// offer makes source the provider of the names that it binds, in place of earlier
// offers. Within source, the last block to bind a name provides it.
func (p *program) offer(source []*statement) {
	home := map[string]int{}
	for _, s := range source {
		for _, name := range s.binds {
			if block, ok := home[name]; !ok || block != s.block || s.kind == definition && s.lines[0].token(0) != "@" {
				home[name], p.providers[name] = s.block, nil
			}
			p.providers[name] = append(p.providers[name], s)
		}
		for _, name := range s.changes {
			if block, ok := home[name]; ok && block == s.block && p.providers[name][0].kind != importing {
				p.providers[name] = append(p.providers[name], s)
			}
		}
	}
}

// correct lets a helper that a later block defines anew replace the earlier one.
// It maps each replaced definition to its replacement.
func (p *program) correct(after []*statement, entry string) map[*statement]*statement {
	latest := map[string]*statement{}
	for _, s := range after {
		if s.kind != definition || s.binds[0] == entry {
			continue
		}
		if old := p.providers[s.binds[0]][0]; old.kind == definition && old.block < s.block && !s.quotes(old) {
			latest[s.binds[0]] = s
		}
	}
	corrections := map[*statement]*statement{}
	p.moved = map[*statement]bool{}
	for name, s := range latest {
		corrections[p.providers[name][0]], p.moved[s] = s, true
		p.providers[name][0] = s
	}
	return corrections
}

func (p *program) need(name string) {
	providers := p.providers[name]
	delete(p.providers, name)
	for _, s := range providers {
		p.keep(s)
	}
}

func (p *program) keep(s *statement) {
	if !p.kept[s] {
		p.kept[s] = true
		for _, name := range s.uses {
			p.need(name)
		}
	}
}

// keepSetup keeps imports, unless they serve only what was dropped, and statements
// that act on something, such as sys.setrecursionlimit(...) or fill_table().
func (p *program) keepSetup(own, answer []*statement, final *statement) {
	used, known := map[string]bool{}, map[string]bool{}
	for _, s := range answer {
		mark(used, s.uses)
	}
	afterFinal := false
	for _, s := range own {
		afterFinal = afterFinal || s == final
		switch s.kind {
		case importing:
			if !anyOf(used, s.binds) {
				p.keep(s)
			}
		case compound, effect:
			if !afterFinal || anyOf(known, s.uses) {
				p.keep(s)
			}
		case definition:
			if s.lines[0].token(0) == "@" && s.lines[0].token(3) == "register" {
				p.keep(s)
			}
		}
		if p.kept[s] || s.kind == importing || s.kind == definition {
			mark(known, s.binds)
		}
	}
}

// withoutDemos drops drafts of the entry point, and statements that try it out,
// talk to a user, or depend on others that do.
func withoutDemos(answer []*statement, final *statement, entry string) []*statement {
	interactive := map[string]bool{"input": true}
	tainted := map[string]bool{}
	var kept []*statement
	afterFinal := false
	for _, s := range answer {
		afterFinal = afterFinal || s == final
		bindsEntry := slices.Contains(s.binds, entry)
		demo := false
		switch {
		case s == final:
		case s.kind == definition:
			// Helpers may call the entry point. Calling one of those at the top level is a demo.
			tainted[s.binds[0]] = anyOf(tainted, s.uses) || anyOf(interactive, s.uses) || slices.Contains(s.uses, entry)
			demo = bindsEntry
		case s.kind == importing:
			demo = bindsEntry && (afterFinal || s.block != final.block)
		case bindsEntry && (!afterFinal || s.block != final.block && !slices.Contains(s.uses, entry)):
			demo = true
		case s.wraps(entry):
		default:
			demo = s.showsOff() || anyOf(tainted, s.uses) || anyOf(interactive, s.uses) || afterFinal && slices.Contains(s.uses, entry)
			for _, name := range s.binds {
				tainted[name] = demo && name != entry
			}
		}
		if !demo {
			kept = append(kept, s)
		}
	}
	return kept
}

// wraps reports whether s builds on the entry point without calling it, as
// f = cache(f) and f.memo = {} do.
func (s *statement) wraps(entry string) bool {
	l := s.lines[0]
	assigns := s.kind == assignment || l.token(0) == entry && l.token(3) == "="
	return assigns && slices.Contains(s.uses, entry) && !s.has(entry, "(")
}

// showsOff reports whether s prints, checks, or runs a script's main part.
func (s *statement) showsOff() bool {
	l := s.lines[0]
	return slices.Contains([]string{"print", "pprint", "assert", "return", "raise", "exit", "quit", "del", "unittest", "doctest", "pytest"}, l.token(0)) ||
		slices.Contains(l.tokens, "__name__") && s.kind == compound || s.has("sys", ".", "stdin") || s.has("sys", ".", "argv") ||
		s.kind == effect && s.has("sys", ".", "exit")
}

func mark(set map[string]bool, names []string) {
	for _, name := range names {
		set[name] = true
	}
}

func anyOf(set map[string]bool, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return set[name] })
}
