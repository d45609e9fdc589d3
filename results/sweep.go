package results

import (
	"math"

	"semvote/aggregators"
)

var (
	axes       = [...]string{AxisD, AxisN}
	sweepSizes = [...]int{1, 2, 5, 10, 20, 30, 50, 100, 200, math.MaxInt}
)

// A curve is a rule's scores at each size of each axis.
type curve [len(axes)][len(sweepSizes)]score

// extent returns how many inputs and samples a probe has.
func (u *Unit) extent(p *Probe) [len(axes)]int { return [...]int{len(p.Inputs), len(u.Candidates)} }

// curves returns each rule's curve under one probe. full is each rule's pick on all of it.
func (u *Unit) curves(p *Probe, rules []aggregators.Rule, full []Pick) []curve {
	curves := make([]curve, len(rules))
	e := u.Evidence(p)
	for axis, extent := range u.extent(p) {
		for i, size := range sweepSizes {
			if size >= extent {
				for r := range rules {
					curves[r][axis][i] = full[r].score()
				}
				continue
			}
			var limit [len(axes)]int
			limit[axis] = size
			prefix := e.Prefix(limit[0], limit[1])
			for r, rule := range rules {
				curves[r][axis][i] = u.score(rule.Choose(prefix))
			}
		}
	}
	return curves
}

// A sweepSum adds up the curves of one series.
type sweepSum struct {
	curve  curve
	extent [len(axes)]int // the most that any task has
	failed [len(axes)][len(sweepSizes)][len(Tiers)][]string
}

func (s *sweepSum) add(c *curve, extent [len(axes)]int) {
	for axis := range c {
		s.extent[axis] = max(s.extent[axis], extent[axis])
		for i := range c[axis] {
			s.curve[axis][i].add(c[axis][i])
		}
	}
}

// noteFailures lists the task wherever its curve has a wrong pick.
func (s *sweepSum) noteFailures(c *curve, task string) {
	for axis := range c {
		for i, at := range c[axis] {
			for t, tier := range Tiers {
				if of(tier, at.base, at.plus) == 0 {
					s.failed[axis][i][t] = append(s.failed[axis][i][t], task)
				}
			}
		}
	}
}

// rows ends each axis at the size that holds all of every task.
func (s *sweepSum) rows(config string, key series) []Sweep {
	var rows []Sweep
	for axis, extent := range s.extent {
		for i, size := range sweepSizes {
			at, failed := &s.curve[axis][i], s.failed[axis][i]
			rows = append(rows, Sweep{
				Config: config, Strategy: key.strategy, Aggregator: key.aggregator,
				Axis: axes[axis], Size: min(size, extent), Tasks: at.picks,
				Base: at.share(at.base), Plus: at.share(at.plus),
				ExpectedBase: at.share(at.expectedBase), ExpectedPlus: at.share(at.expectedPlus),
				Abstained: at.abstained, BaseFailed: failed[0], PlusFailed: failed[1],
			})
			if size >= extent {
				break
			}
		}
	}
	return rows
}

// sweepSums holds a sweepSum for each series.
type sweepSums map[series]*sweepSum

func (m sweepSums) at(key series) *sweepSum {
	if m[key] == nil {
		m[key] = new(sweepSum)
	}
	return m[key]
}

func (m sweepSums) rows(config string, keys []series) []Sweep {
	var rows []Sweep
	for _, key := range keys {
		if sum := m[key]; sum != nil {
			rows = append(rows, sum.rows(config, key)...)
		}
	}
	return rows
}
