package aggregators

// AST picks from the largest group of equal syntax trees. It runs nothing.
func AST(e *Evidence) Choice {
	return e.earliest(largest(groupBy(e.valid(), func(s int) string { return e.Candidates[s].ASTHash })))
}
