package aggregators

// AlphaCode picks from the largest cluster among the candidates that pass all
// the prompt's examples, or among all candidates if none does.
func AlphaCode(e *Evidence) Choice {
	kept := prefer(e.valid(), func(s int) bool { return passed(e.Examples, s) == written(e.Examples) })
	if len(e.Inputs) == 0 {
		return guess(kept)
	}
	return e.earliest(largest(cluster(kept, e.Outcomes)))
}
