package datasets

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"semvote/internal/pyvalue"
)

func TestJudge(t *testing.T) {
	const match = `(..., "Match", None)`
	for _, c := range []struct {
		id         string
		atol       float64
		args, want string
		pass, fail []string
	}{
		{"any", 0, "()", "[1, 2]", []string{"[True, 2.0]"}, []string{"(1, 2)", "[1, 2.0000001]", "[2, 1]"}},
		{"any", 0, "()", "1.0", []string{"1", "1.000001"}, []string{"1.00001", "'1.0'"}},
		{"any", 0, "()", "[[1.0]]", []string{"[[1]]"}, []string{"[[1.0000001]]"}},
		{"any", 0.1, "()", "[[1]]", []string{"[[1.05]]"}, []string{"[[1.2]]"}},
		{"any", 0, "()", match, nil, []string{match}},
		{"Mbpp/137", 1e-4, "()", "1e999", []string{"1e999"}, []string{"1e308", "0.0"}},
		{"Mbpp/2", 0, "()", "(4, 5)", []string{"[5, 4, 4]", "{4, 5}", "{4: 0, 5: 0}"}, []string{"(4,)", "None", "[[4, 5]]"}},
		{"Mbpp/7", 0, "()", "[]", []string{"''"}, []string{"None", "0"}},
		{"Mbpp/737", 0, "()", match, []string{match, "True", "0", "'Valid'"}, []string{"False", "None"}},
		{"Mbpp/787", 0, "()", "None", []string{"None", "False"}, []string{match, "True", "0"}},
		{"Mbpp/581", 0, "(3, 4)", "33", []string{"33", "35", "35.0"}, []string{"34.632", "34"}},
		{"Mbpp/558", 0, "(12345, 9)", "8", []string{"8", "14"}, []string{"9", "None"}},
		{"HumanEval/32", 1e-4, "([-6, 11, -6, 1],)", "1.0", []string{"1.0", "2", "3.00001"}, []string{"1.5", "None", "1e300", "1+0j"}},
	} {
		expected := wire(t, c.want)
		judge := Oracle{Atol: c.atol, Match: specialMatch(c.id)}.Judge(wire(t, c.args), slices.IndexFunc(expected, pyvalue.IsFloats))
		for i, got := range append(c.pass, c.fail...) {
			if want := i < len(c.pass); judge.Accepts(0, wire(t, got)[0], expected[0]) != want {
				t.Errorf("%s, expecting %s: accepting %s is not %v", c.id, judge.Expected(expected[0], 99), got, want)
			}
		}
		if judge.Accepts(0, []byte("?"), expected[0]) {
			t.Errorf("%s accepts malformed bytes", c.id)
		}
	}
}

func TestToleranceStaysOnAfterAFloat(t *testing.T) {
	judge := Oracle{}.Judge(wire(t, "()", "()", "()"), 1)
	want := wire(t, "100000000")[0]
	if nearMiss := wire(t, "100000001")[0]; judge.Accepts(0, nearMiss, want) || !judge.Accepts(2, nearMiss, want) {
		t.Error("a near miss should fail before the float, and pass after it")
	}
}

func TestPowersAreRoundedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(8)))
		exact := big.NewFloat(1).SetPrec(2000)
		for i, got := range powers(x, 20) {
			if want, _ := exact.Float64(); got != want {
				t.Fatalf("%v ** %d = %v, want %v", x, i, got, want)
			}
			exact.Mul(exact, big.NewFloat(x))
		}
	}
}
