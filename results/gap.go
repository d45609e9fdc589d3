package results

import (
	"fmt"
	"slices"
	"strconv"

	"semvote/internal/table"
	"semvote/internal/usage"
)

// A Gap answers a Query about the oracle gap.
type Gap struct {
	Rows   []OracleGap `json:"oracle_gap"`
	Pooled []OracleGap `json:"pooled_oracle_gap,omitempty"`
	Notes  []string    `json:"notes,omitempty"`

	selection *selection
}

// OracleGap counts the tasks of each fate under the selected rules, at full size.
func (r *Run) OracleGap(q Query) (*Gap, error) {
	q.D, q.N = nil, nil
	s, err := r.selection(q)
	if err != nil {
		return nil, err
	}
	g := &Gap{selection: s, Notes: r.notes(s)}
	if len(s.own) > 0 {
		err = r.replay(s, func(_ string, rounds []round) { g.Rows = append(g.Rows, oracleGaps(rounds[0].picks)...) })
	} else {
		g.Rows, err = OracleGaps.where(r, func(row *OracleGap) bool {
			return s.has(row.Strategy, row.Aggregator) && slices.Contains(s.Configs, row.Config)
		})
	}
	switch {
	case err != nil:
		return nil, err
	case len(g.Rows) == 0 && s.gradeOnly():
		return nil, usage.Errorf("%s has no picks: make it with semvote run, not grade, or give your own with --picks", r.Dir)
	case len(g.Rows) == 0:
		return nil, usage.Errorf("the oracle gap is a rule's, and no selected rule has picks here: name others with --aggregators")
	case len(s.Configs) > 1:
		g.Pooled = PoolGaps(g.Rows, len(s.Configs))
	}
	return g, nil
}

// PoolGaps adds up the rows of each rule that all n configurations have.
func PoolGaps(rows []OracleGap, n int) []OracleGap {
	var pooled []OracleGap
	index, configs := map[OracleGap]int{}, map[int]int{}
	for _, row := range rows {
		key := OracleGap{Config: Pooled, Strategy: row.Strategy, Aggregator: row.Aggregator, Tier: row.Tier}
		if _, ok := index[key]; !ok {
			index[key], pooled = len(pooled), append(pooled, key)
		}
		pooled[index[key]].Add(&row)
		configs[index[key]]++
	}
	var common []OracleGap
	for i, row := range pooled {
		if configs[i] == n {
			common = append(common, row)
		}
	}
	return common
}

// Tables returns the gap of each rule, and that of the best in each configuration.
func (g *Gap) Tables() []*table.Table {
	s, headline := g.selection, g.Pooled
	if len(headline) == 0 && len(s.Configs) == 1 {
		headline = g.Rows
	}
	shown := func(rows []OracleGap) []OracleGap {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row OracleGap) bool { return row.Tier != s.Tier || row.Strategy != s.Strategies[0] })
		slices.SortStableFunc(rows, func(a, b OracleGap) int { return b.Solved - a.Solved })
		return rows
	}
	headline = shown(headline)
	about := fmt.Sprintf(": %s tests%s", s.Tier, s.inputs())
	t := gapTable("Oracle gap"+s.subject(nil)+about, "rule")
	for _, row := range headline {
		addGap(t, row.Aggregator, row)
	}
	t.Note("generation: no sample is right. selection: one is, but the rule abstained, the inputs were")
	t.Note("blind (a right sample has the picked one's fingerprint), or the right ones were outvoted.")
	tables := []*table.Table{t}

	if rows := shown(g.Rows); len(s.Configs) > 1 && len(rows) > 0 {
		rule := slices.Concat(headline, rows)[0].Aggregator
		t = gapTable("By configuration, for "+rule+about, "config")
		for _, config := range s.listed(t) {
			for _, row := range rows {
				if row.Config == config && row.Aggregator == rule {
					addGap(t, config, row)
				}
			}
		}
		if len(headline) > 0 {
			addGap(t, pooledRow, headline[0])
		}
		tables = append(tables, t)
	}
	t.Notes = append(t.Notes, g.Notes...)
	return tables
}

func gapTable(title, first string) *table.Table {
	return table.New(title, first).Figures("tasks", "solved", "generation", "selection", "abstained", "blind", "outvoted")
}

func addGap(t *table.Table, name string, g OracleGap) {
	share := func(n int) string {
		return fmt.Sprintf("%d %7s", n, "("+table.Percent(float64(n)/float64(g.Tasks))+"%)")
	}
	t.Add(name, strconv.Itoa(g.Tasks), share(g.Solved), share(g.GenerationFailures), share(g.SelectionFailures),
		strconv.Itoa(g.Abstained), strconv.Itoa(g.Blind), strconv.Itoa(g.Outvoted))
}
