package report

import (
	"fmt"
	"slices"

	"semvote/results"
	"semvote/results/report/document"
)

// A Verdict is what a run says of a claim.
type Verdict string

// The verdicts.
const (
	Holds       Verdict = "holds"
	DoesNotHold Verdict = "does not hold"
	CannotTest  Verdict = "this run cannot test it"
)

// A Claim is one of the paper's, checked against the run on one tier of tests.
type Claim struct {
	ID        string       `json:"id"`
	Statement string       `json:"claim"`
	Paper     string       `json:"paper"` // its figure
	Tier      results.Tier `json:"tier"`
	Finding
}

// A Finding is the run's side of a Claim.
type Finding struct {
	Run     string  `json:"run"` // its figure and interval; empty where it has none
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`

	behind query
}

// A trial tests claims on one tier.
type trial struct {
	*study
	tier results.Tier
}

func (s *study) claims() []Claim {
	var claims []Claim
	for _, tier := range tiers {
		for _, c := range paperClaims() {
			finding := untestable("The run made no picks.")
			if s.best != "" {
				finding = untestable("The run lacks some of the paper's rules.")
			}
			if len(s.having(semantic, weighted, mbrExec, majority, first)) == 5 {
				finding = c.test(&trial{s, tier})
			}
			finding.behind.tier = tier
			claims = append(claims, Claim{c.id, c.statement, c.figure, tier, finding})
		}
	}
	return claims
}

func untestable(reason string) Finding { return Finding{Verdict: CannotTest, Reason: reason} }

// atLeast judges the claim that a difference is above zero, and is least or
// more. A claim falls only when the interval rules it out, and stands only when
// the difference is significant, so that a small run settles little.
func atLeast(d results.Significance, least float64) Verdict {
	switch {
	case highest(d) < least:
		return DoesNotHold
	case d.Diff > 0 && d.Diff >= least && d.PTest < results.Alpha:
		return Holds
	}
	return CannotTest
}

// highest is the top of a difference's interval. The bootstrap cannot see what
// no task showed, so where few tasks differ it allows for three more that do.
func highest(d results.Significance) float64 {
	if d.Wins+d.Losses < 10 {
		return max(d.High, d.Diff+3/float64(max(1, d.Tasks)))
	}
	return d.High
}

// all is the verdict on a claim that needs every one of its parts.
func all(parts ...Verdict) Verdict {
	for _, v := range []Verdict{DoesNotHold, CannotTest} {
		if slices.Contains(parts, v) {
			return v
		}
	}
	return Holds
}

func countOf[T comparable](list []T, item T) (n int) {
	for _, x := range list {
		n += int(one(x == item))
	}
	return n
}

func (s *study) claimSection(claims []Claim) *document.Section {
	section := &document.Section{ID: "claims", Title: "The paper's claims"}
	section.Add(document.Paragraph("The claims are those of " + paperSource + ", taken from its abstract and from summaries of it. " +
		"It studied Gemini 3.1 Pro, 3 Flash and 3.1 Flash Lite. A verdict is about this run's models and inputs, and semvote's reading of the rules: " +
		"a claim that fails here may be true of the paper's."))
	for _, tier := range tiers {
		t := document.NewTable("claims-"+string(tier), fmt.Sprintf("The claims on the %s tests, %s", tier, s.basis()), "", "claim", "the paper", "this run", "verdict", "why")
		t.Prose, t.Folded = true, tier == results.Base
		for _, c := range claims {
			if c.Tier != tier {
				continue
			}
			figure := missing
			if c.Run != "" {
				figure = s.overall.cell(c.Run, c.behind)
			}
			tone := map[Verdict]document.Tone{Holds: document.Good, DoesNotHold: document.Bad, CannotTest: document.Muted}[c.Verdict]
			t.Add(plain(c.ID), plain(c.Statement), plain(c.Paper), figure, toned(plain(string(c.Verdict)), tone), plain(c.Reason))
		}
		t.Note("Differences are in points, and brackets hold 95% intervals.")
		section.Add(t)
	}
	return section
}
