package results

import (
	"math"
	"math/rand/v2"
	"testing"

	"semvote/results/stats"
)

// A world draws studies whose truth is known. A task is easy, hopeless or open;
// on an open one rule r is right with probability chance[r], and its luck there
// carries over to most configurations, as a real task's quirks do.
type world struct {
	name           string
	tasks, configs int
	open           float64 // the share of such tasks; a tenth are hopeless
	chance         []float64
}

func (w world) truth(rule int) float64 { return 0.9 - w.open*(1-w.chance[rule]) }

func (w world) study(rng *rand.Rand) *scoreboard {
	picks := make([][]Pick, w.configs)
	for task := range w.tasks {
		kind, id := rng.Float64(), taskName(task)
		for rule, chance := range w.chance {
			luck := rng.Float64()
			for config := range picks {
				mine := luck
				if rng.IntN(4) == 0 {
					mine = rng.Float64()
				}
				right := kind >= 0.1 && (kind >= 0.1+w.open || mine < chance)
				picks[config] = append(picks[config], Pick{Config: configName(config), TaskID: id, Aggregator: string(rune('a' + rule)), Base: right, Plus: right})
			}
		}
	}
	board := new(scoreboard)
	for _, p := range picks {
		board.add(p, nil, []string{""})
	}
	return board
}

func TestNoTrueDifferenceIsRarelyMarked(t *testing.T) {
	same := []float64{0.6, 0.6, 0.6, 0.6}
	for _, sim := range []struct {
		world
		studies int
	}{
		{world{"few tasks differ", 150, 1, 0.04, same}, 500},
		{world{"many tasks differ", 150, 1, 0.4, same}, 500},
		{world{"pooled", 100, 3, 0.15, same[:3]}, 300},
	} {
		rng, b, marked := rand.New(rand.NewPCG(1, 1)), stats.NewBootstrap(1), 0
		for range sim.studies {
			board, found := sim.study(rng), false
			for _, s := range significance(board.matches(board.order, nil), b) {
				found = found || s.Tier == Plus && s.Significant()
			}
			marked += int(one(found))
		}
		share := float64(marked) / float64(sim.studies)
		t.Logf("%s: %.1f%% of %d families marked", sim.name, 100*share, sim.studies)
		if share > Alpha {
			t.Errorf("%s: too many families are marked", sim.name)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, sim := range []struct {
		world
		studies int
	}{
		{world{"one configuration", 150, 1, 0.4, []float64{0.8, 0.3}}, 1000},
		{world{"pooled", 100, 3, 0.4, []float64{0.9, 0.3}}, 300},
	} {
		rng, b := rand.New(rand.NewPCG(2, 2)), stats.NewBootstrap(1)
		var score, diff, found float64
		for range sim.studies {
			board := sim.study(rng)
			x, y := board.tallies[board.order[0]], board.tallies[board.order[1]]
			a, s, truth := x.Accuracy(b), x.Versus(y, Plus, b), sim.truth(0)-sim.truth(1)
			score += one(a.PlusLow <= sim.truth(0)+1e-9 && sim.truth(0)-1e-9 <= a.PlusHigh) / float64(sim.studies)
			diff += one(s.Low <= truth+1e-9 && truth-1e-9 <= s.High) / float64(sim.studies)
			found += one(s.Significant()) / float64(sim.studies)
		}
		t.Logf("%s, %d studies: intervals cover %.1f%% of scores and %.1f%% of differences; %.1f%% of the differences are found", sim.name, sim.studies, 100*score, 100*diff, 100*found)
		if math.Abs(score-0.95) > 0.03 || math.Abs(diff-0.95) > 0.03 || found < 0.9 {
			t.Errorf("%s: want about 95%% covered, and most found", sim.name)
		}
	}
}
