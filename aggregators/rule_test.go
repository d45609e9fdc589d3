package aggregators

import (
	"math"
	"slices"
	"testing"
)

func TestWorkedExamples(t *testing.T) {
	for _, test := range []struct {
		rule, why  string
		e          *Evidence
		pick       int
		tied       []int
		confidence float64
	}{
		{"first", "skips what does not compile", evidence("!", "E", "a"), 1, []int{1}, 0},

		{"ast", "counts trees, not outputs", evidence("a x", "b y", "a z", "b Y"), 1, []int{1, 3}, 2. / 4},

		{"semantic", "a clean pair beats a failing three", evidence("aE", "aE", "aE", "ab long", "ab s", "cd"), 4, []int{4}, 2. / 6},
		{"semantic", "the largest if all fail", evidence("aF", "aE", "aE", "!"), 1, []int{1, 2}, 2. / 4},
		{"semantic", "a tie goes to the earliest cluster", evidence("a long", "b s", "b long", "a mid"), 3, []int{1, 3}, 2. / 4},
		{"semantic", "length is in characters", evidence("a abc", "a éé"), 1, []int{1}, 1},

		{"majority", "one failure drops a candidate", evidence("aT", "aT", "aT", "cd", "ab", "ab"), 4, []int{4, 5}, 2. / 6},
		{"majority", "no survivor", evidence("aE", "Eb"), -1, nil, 0},
		{"majority-fallback", "no survivor", evidence("!", "aE", "Eb", "Eb"), 1, []int{1}, 0},
		{"majority-fallback", "a survivor", evidence("aE", "ab"), 1, []int{1}, 1. / 2},

		// 3 × 3/4 against 2 × 4/4.
		{"weighted", "failures are alike", evidence("abcd", "abcd", "abcE", "abcF", "abcT"), 2, []int{2, 3, 4}, 9. / 20},
		// 3 × 1/2 against 2 × 2/2.
		{"weighted", "failures cost", evidence("aE", "aE", "aE", "ab", "ab"), 3, []int{3, 4}, 4. / 10},

		// abc scores 2+2+2; each other 2+1+1, or for xyz twice, 2+2+2.
		{"mbr-exec", "part agreement counts", evidence("adE", "abc", "fbg", "hic", "xyz", "xyz"), 1, []int{1, 4, 5}, 6. / 18},
		{"mbr-exec", "exceptions agree by type", evidence("a", "F", "E", "E"), 2, []int{2, 3}, 2. / 4},

		{"alphacode", "examples filter", evidence("a", "a", "a", "b", "c", "c").withExamples(check('y', 1, "nnnyyy"), check('y', 1, "yyyyyy")), 4, []int{4, 5}, 2. / 6},
		{"alphacode", "none passes all", evidence("b", "a", "a").withExamples(check('y', 1, "ynn"), check('y', 1, "nnn")), 1, []int{1, 2}, 2. / 3},

		{"consensus", "an example beats a majority", evidence("ab", "ab", "ab", "cd").withExamples(check('y', 1, "nnny")), 3, []int{3}, 1. / 2},
		{"consensus", "most examples, if none meets all", evidence("ab", "ab", "cd").withExamples(check('y', 1, "nny"), check('y', 1, "nnn")), 2, []int{2}, 1. / 2 * 2 / 3},
		{"consensus-no-examples", "ignores them", evidence("ab", "ab", "cd").withExamples(check('y', 1, "nny")), 0, []int{0, 1}, 2. / 4},
		// abc has 2+2+2 votes, and each other 2+1+1.
		{"consensus", "part agreement counts", evidence("ade", "fbg", "hic", "abc"), 3, []int{3}, 1. / 5},
		{"consensus", "stubs are set aside", evidence("nn", "nn", "nE", "ab", "ab", "cd"), 3, []int{3, 4}, 2. / 7},
		{"consensus", "unless most agree with them", evidence("ny", "nn", "nn"), 1, []int{1, 2}, 2. / 4},
		// Four copies have 4^0.75 = 2.83 votes.
		{"consensus", "copies vote less", evidence("ab x", "ab x", "ab x", "ab x", "cd", "cd", "cd"), 4, []int{4, 5, 6}, 3. / 8},
		{"consensus", "the commonest form", evidence("ab x", "ab y", "ab Y"), 1, []int{1, 2}, 3. / 4},
		{"consensus", "most reject an input", evidence("abc", "abE", "abF"), 1, []int{1, 2}, 1. / 4},
		{"consensus", "few reject an input", evidence("abE", "abE", "abc", "abd", "abe"), 2, []int{2, 3, 4}, 1. / 6},
		{"consensus", "timeouts never agree", evidence("abT", "abT", "abc"), 2, []int{2}, 1. / 4},
		{"consensus", "nothing returns", evidence("EE", "EE"), 0, []int{0, 1}, 0},
		// Two programs of merit 1 against one of merit 3.
		{"consensus-tests-only", "assertions weigh votes", evidence("a", "a", "b").withTests(check('c', 1, "aac"), check('d', 1, "bbd")), 2, []int{2}, 1. / 4},

		// √4 × 1 against √1 × 3, of at most √5 × 4.
		{"codet", "repeats count", evidence("", "", "", "", "").withTests(check('a', 1, "aaaab"), check('b', 3, "aaaab")), 4, []int{4}, 3 / (4 * math.Sqrt(5))},
		// √4 × 1 against √1 × 2.
		{"codet", "a tie", evidence("", "", "", "", "").withTests(check('a', 1, "aaaab"), check('b', 2, "aaaab")), 0, []int{0, 1, 2, 3, 4}, 2 / (3 * math.Sqrt(5))},
		{"codet", "nothing passes", evidence("!", "", "").withTests(check('a', 1, "Ebc")), 1, []int{1, 2}, 0},

		// Rows ab, ac, dc and the constant aa; a and c are expected. Weights are
		// 1/3 × (1/2, 1, 1/2), and ac overlaps each other by 1/2: 1/3 + 2 × 1/12.
		{"srank", "overlap", evidence("", "", "", "").withTests(check('a', 1, "aada"), check('c', 1, "bcca")), 1, []int{1}, 1. / 2},
		// Three copies are one program of three: 1/3 × 1/2 against 2/3 × 1/2.
		{"srank", "copies count once", evidence(" x", " x", " x", " y", " z").withTests(check('a', 1, "aaabb"), check('c', 1, "dddcc")), 3, []int{3, 4}, 1. / 3},

		// Were the three right, the fourth would pass two wrong assertions, at about 1/β each.
		{"b4", "wrong code rarely passes wrong tests", evidence("", "", "", "").withTests(check('a', 1, "aaaa"), check('a', 1, "bbba"), check('a', 1, "bbba")), 3, []int{3}, 1. / 4},
		{"b4", "copies count once", evidence(" x", " x", " x", " y", " z").withTests(check('a', 9, "aaabb"), check('b', 1, "aaabb")), 3, []int{3, 4}, 2. / 5},
	} {
		rule, ok := Named(test.rule)
		if !ok {
			t.Fatalf("no rule %s", test.rule)
		}
		got := rule.Choose(test.e)
		if got.Pick != test.pick || !slices.Equal(got.Tied, test.tied) || math.Abs(got.Confidence-test.confidence) > 1e-9 {
			t.Errorf("%s, %s: got %+v, want %+v", test.rule, test.why, got, Choice{test.pick, test.tied, test.confidence})
		}
	}
}

func TestWithoutInputsRulesFallBackToFirst(t *testing.T) {
	e := evidence("!", " long", " s", " s")
	e.Outcomes = nil
	for _, name := range []string{"semantic", "majority", "majority-fallback", "weighted", "mbr-exec"} {
		rule, _ := Named(name)
		if got := rule.Choose(e); !slices.Equal(got.Tied, []int{1}) {
			t.Errorf("%s: got %+v, want sample 1 alone", name, got)
		}
	}
}

func TestApplies(t *testing.T) {
	var skipped []string
	for _, rule := range All() {
		if !rule.Applies(evidence("a")) {
			skipped = append(skipped, rule.Name)
		}
		if !rule.Applies(evidence("a").withTests(check('a', 1, "a"))) {
			t.Errorf("%s does not apply to full evidence", rule.Name)
		}
	}
	if want := []string{"consensus-tests-only", "codet", "srank", "b4"}; !slices.Equal(skipped, want) {
		t.Errorf("skipped without assertions: %v, want %v", skipped, want)
	}
}

func TestAtLeast(t *testing.T) {
	c := Semantic(evidence("a", "a", "b", "c"))
	if c.AtLeast(0.5).Abstained() || !c.AtLeast(0.51).Abstained() {
		t.Errorf("a choice of confidence %v must stand at 0.5 and fall at 0.51", c.Confidence)
	}
}
