package extract

import "slices"

// analyse works out the kind of s, and the names that it binds, changes and uses.
func (s *statement) analyse() {
	var bound []string
	global := map[string]bool{}
	for _, l := range s.lines {
		bound = append(bound, l.bound()...)
		if l.token(1) == "." || l.token(1) == "[" {
			s.changes = append(s.changes, l.token(0))
		}
		if l.token(0) == "global" {
			for _, name := range l.tokens[1:] {
				global[name] = true
			}
		}
	}
	header := s.lines[max(0, slices.IndexFunc(s.lines, func(l line) bool { return len(l.tokens) > 0 && l.token(0) != "@" }))]
	local := map[string]bool{}
	s.binds = bound
	switch first := header.token(0); {
	case header.defines() != "":
		s.kind, s.binds, s.changes = definition, []string{header.defines()}, nil
		for _, name := range bound {
			local[name] = !global[name]
		}
	case first == "import" || first == "from":
		s.kind = importing
		return
	case header.opensBlock() || slices.Contains([]string{"if", "for", "while", "try", "with"}, first):
		s.kind = compound
	case len(header.targets()) > 0:
		s.kind, s.binds = assignment, header.targets()
	default:
		s.kind, s.binds = effect, nil
	}
	for _, l := range s.lines {
		for i, t := range l.tokens {
			attribute, target := l.token(i-1) == ".", l.token(i+1) == "="
			if isName(t) && !attribute && !target && !local[t] {
				s.uses = append(s.uses, t)
			}
		}
		for _, name := range l.fields {
			if !local[name] {
				s.uses = append(s.uses, name)
			}
		}
	}
}

// defines returns the name of the function or class that l starts, if any.
func (l line) defines() string {
	switch l.token(0) {
	case "def", "class":
		return l.token(1)
	case "async":
		return l.token(2)
	}
	return ""
}

// bound returns the names that l gives a value, parameters and loop variables included.
func (l line) bound() []string {
	var names []string
	if name := l.defines(); name != "" {
		names = append(names, name)
	}
	depth, imports, loop := 0, false, false
	for i, t := range l.tokens {
		depth += nesting(t)
		imports = imports || t == "import"
		loop = t == "for" || loop && t != "in"
		before := l.token(i - 1)
		listed := before == "," || before == "("
		parameter := l.token(0) == "def" && depth == 1 && (listed || before == "*")
		imported := imports && (listed || before == "import") && l.token(i+1) != "as"
		if isName(t) && (parameter || imported || loop || before == "as" || l.token(i+1) == ":=") {
			names = append(names, t)
		}
	}
	return append(names, l.targets()...)
}

// targets returns the plain names that l assigns to.
func (l line) targets() []string {
	if isKeyword(l.token(0)) {
		return nil
	}
	var names, pending []string
	depth, annotation := 0, false
	unpacks := l.token(0) == "(" || l.token(0) == "["
	for i, t := range l.tokens {
		depth += nesting(t)
		switch {
		case t == "lambda":
			return names
		case depth == 0 && isAssign(t):
			names, pending = append(names, pending...), nil
			annotation, unpacks = false, false
		case depth == 0 && t == ":":
			annotation = true
		case isName(t) && (depth == 0 || unpacks) && !annotation && l.token(i-1) != "." && !slices.Contains([]string{".", "[", "("}, l.token(i+1)):
			pending = append(pending, t)
		}
	}
	return names
}
