package datasets

import (
	"fmt"
	"math"
	"strings"

	"semvote/internal/pyvalue"
)

// The values of Oracle.Match.
const (
	matchSet           = "set"
	matchNotNone       = "not-none"
	matchRoot          = "polynomial-root"
	matchPyramid       = "pyramid-height"
	matchDigitDistance = "padded-digits"
)

// floatAtol is the tolerance for floats in a task that states none.
const floatAtol = 1e-6

// specialMatch names EvalPlus's special oracle for a task, if it has one.
func specialMatch(id string) string {
	switch mbppNumber(id) {
	case 2, 7, 111, 140, 232, 579, 769:
		return matchSet
	case 737, 787, 794:
		return matchNotNone
	case 581:
		return matchPyramid
	case 558:
		return matchDigitDistance
	}
	if id == "HumanEval/32" {
		return matchRoot
	}
	return ""
}

// A Judge grades results on one suite. It is safe for concurrent use.
type Judge struct {
	match      string
	atol       float64
	args       [][]byte
	firstFloat int
}

// Judge returns the judge of one suite. args is o.Base or o.Plus, and firstFloat
// is its first test that expects floats (see pyvalue.IsFloats), or -1. The judge
// holds no expected values, since one suite's can take hundreds of megabytes.
func (o Oracle) Judge(args [][]byte, firstFloat int) Judge {
	return Judge{o.Match, o.Atol, args, firstFloat}
}

// IgnoresOrder reports whether results are compared as sets, so that any iterable will do.
func (o Oracle) IgnoresOrder() bool { return o.Match == matchSet }

// Accepts reports whether got passes the suite's test i, on which the reference
// returned want. Both are marshalled.
func (j Judge) Accepts(i int, got, want []byte) bool {
	switch j.match {
	case matchRoot:
		return isRoot(j.args[i], got, j.atol)
	case matchNotNone:
		found := pyvalue.KindOf(want) != pyvalue.None
		if pyvalue.KindOf(got) == pyvalue.Bool {
			return pyvalue.Equal(got, pyvalue.Marshal(pyvalue.NewBool(found)))
		}
		return pyvalue.Check(got) == nil && found == (pyvalue.KindOf(got) != pyvalue.None)
	}
	if pyvalue.Equal(got, want) || j.acceptsOtherwise(i, got, want) {
		return true
	}
	// As in EvalPlus, once a test expects floats the tolerance stays on.
	atol := j.atol
	if atol == 0 && 0 <= j.firstFloat && j.firstFloat <= i {
		atol = floatAtol
	}
	return atol != 0 && pyvalue.Close(got, want, atol)
}

func (j Judge) acceptsOtherwise(i int, got, want []byte) bool {
	switch j.match {
	case matchSet:
		gotSet, _ := pyvalue.ToSet(got)
		wantSet, _ := pyvalue.ToSet(want)
		return pyvalue.Equal(gotSet, wantSet)
	case matchPyramid:
		return pyvalue.Equal(got, pyramidArea(j.args[i]))
	case matchDigitDistance:
		return pyvalue.Equal(got, paddedDigitDistance(j.args[i]))
	}
	return false
}

// Expected says what a test accepts, showing at most maxLen bytes of a value.
func (j Judge) Expected(want []byte, maxLen int) string {
	value := pyvalue.Preview(want, maxLen)
	switch {
	case j.match == matchRoot:
		return fmt.Sprintf("an x with |polynomial(x)| <= %g, such as %s", j.atol, value)
	case j.match == matchSet:
		return value + ", as a set"
	case j.match == matchNotNone && value == "None":
		return "None or False"
	case j.match == matchNotNone:
		return "anything but None or False"
	}
	return value
}

// pair returns the items of a marshalled tuple of two.
func pair(args []byte) (a, b pyvalue.Value, ok bool) {
	v, _ := pyvalue.Unmarshal(args)
	if len(v.Items) != 2 {
		return a, b, false
	}
	return v.Items[0], v.Items[1], true
}

// toReal is NaN for what is no real number.
func toReal(v pyvalue.Value) float64 {
	if x, ok := pyvalue.Real(pyvalue.Marshal(v)); ok {
		return x
	}
	return math.NaN()
}

// isRoot sums term by term, as EvalPlus does: Horner's rule rounds otherwise.
func isRoot(args, got []byte, atol float64) bool {
	x, ok := pyvalue.Real(got)
	v, _ := pyvalue.Unmarshal(args)
	if !ok || len(v.Items) != 1 {
		return false
	}
	sum := 0.0
	for i, power := range powers(x, len(v.Items[0].Items)) {
		sum += float64(toReal(v.Items[0].Items[i]) * power) // the conversion forbids a fused multiply-add
	}
	return math.Abs(sum) <= atol
}

// powers returns x⁰ to xⁿ⁻¹, each rounded once as by C's pow. math.Pow is off
// by several last places, which decides verdicts where large terms cancel.
func powers(x float64, n int) []float64 {
	result := make([]float64, n)
	high, low := 1.0, 0.0 // their sum is the power, to twice a float's precision
	for i := range result {
		result[i] = high
		product := float64(high * x)
		low = math.FMA(high, x, -product) + float64(low*x)
		high = product + low
		low -= high - product
	}
	return result
}

// pyramidArea reads Mbpp/581's second argument as the vertical height.
func pyramidArea(args []byte) []byte {
	a, b, ok := pair(args)
	if !ok {
		return nil
	}
	edge, height := toReal(a), toReal(b)
	slant := math.Sqrt(float64(edge*edge/4) + float64(height*height))
	return pyvalue.Marshal(pyvalue.NewFloat(math.RoundToEven(float64(edge*edge) + float64(2*edge*slant))))
}

// paddedDigitDistance aligns Mbpp/558's numbers on the right.
func paddedDigitDistance(args []byte) []byte {
	a, b, ok := pair(args)
	x, y := pyvalue.Repr(a), pyvalue.Repr(b)
	if !ok || strings.Trim(x+y, "0123456789") != "" {
		return nil
	}
	x, y = strings.Repeat("0", max(len(y)-len(x), 0))+x, strings.Repeat("0", max(len(x)-len(y), 0))+y
	var distance int64
	for i := range len(x) {
		distance += int64(max(x[i], y[i]) - min(x[i], y[i]))
	}
	return pyvalue.Marshal(pyvalue.NewInt(distance))
}
