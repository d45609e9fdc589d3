package aggregators

// Majority picks from the largest group of equal outputs among the candidates
// that return a value on every input. It abstains if there is none.
func Majority(e *Evidence) Choice {
	if len(e.Inputs) == 0 {
		return First(e)
	}
	return e.earliest(largest(keep(cluster(e.valid(), e.Outcomes), e.neverFails)))
}

// MajorityFallback is Majority, or First where that would abstain.
func MajorityFallback(e *Evidence) Choice {
	if c := Majority(e); !c.Abstained() {
		return c
	}
	return First(e)
}
