package results

import (
	"semvote/aggregators"
	"semvote/internal/label"
	"semvote/results/internal/columns"
)

// A unit's rows in each table. units.go puts them together again.

func (u *Unit) candidateRows() []CandidateRow {
	rows := make([]CandidateRow, len(u.Candidates))
	for s, c := range u.Candidates {
		rows[s] = CandidateRow{u.Config, u.TaskID, s, c.Code, c.Valid, c.ASTHash, c.Raw, c.Refusal, c.Missing}
	}
	return rows
}

func (u *Unit) verdictRows() []VerdictRow {
	rows := make([]VerdictRow, len(u.Verdicts))
	for s, v := range u.Verdicts {
		rows[s] = VerdictRow{u.Config, u.TaskID, s, v.Base, v.Plus, label.Of(v.Base, v.Plus), v.Kind, v.Input, v.Expected, v.Got}
	}
	return rows
}

func (u *Unit) inputRows() []InputRow {
	var rows []InputRow
	for _, p := range u.Probes {
		for i, in := range p.Inputs {
			rows = append(rows, InputRow{u.Config, u.TaskID, p.Strategy, i, in.Sketch, in.Args})
		}
	}
	return rows
}

func (u *Unit) clusterRows(p *Probe) []ClusterRow {
	var rows []ClusterRow
	for _, c := range aggregators.Clusters(u.Evidence(p)) {
		row := ClusterRow{Config: u.Config, TaskID: u.TaskID, Strategy: p.Strategy, Samples: c.Samples}
		row.Status, row.Digest = splitOutcomes(c.Outcomes)
		row.Preview = make([]string, len(row.Digest))
		for i, digest := range row.Digest {
			row.Preview[i] = columns.Text(p.Previews[digest])
		}
		rows = append(rows, row)
	}
	return rows
}

func (u *Unit) probeRow(p *Probe, clusters []ClusterRow) ProbeRow {
	row := ProbeRow{Config: u.Config, TaskID: u.TaskID, Strategy: p.Strategy, Inputs: len(p.Inputs), Dropped: p.Dropped, Clusters: len(clusters)}
	if len(clusters) > 0 {
		row.Largest = len(clusters[0].Samples)
	}
	return row
}

func (u *Unit) checkRows(checks []aggregators.Check) []CheckRow {
	rows := make([]CheckRow, len(checks))
	for i, c := range checks {
		rows[i] = CheckRow{Config: u.Config, TaskID: u.TaskID, Index: i, Source: c.Source, Count: c.Count, Passed: c.Passed}
		rows[i].Status, rows[i].Digest = splitOutcomes(c.Outcomes)
	}
	return rows
}

func splitOutcomes(outcomes []aggregators.Outcome) (status []string, digest []uint64) {
	status, digest = make([]string, len(outcomes)), make([]uint64, len(outcomes))
	for i, o := range outcomes {
		status[i], digest[i] = o.Status.String(), o.Digest
	}
	return status, digest
}

func joinOutcomes(status []string, digest []uint64) []aggregators.Outcome {
	if len(digest) == 0 {
		return nil
	}
	outcomes := make([]aggregators.Outcome, len(digest))
	for i := range outcomes {
		outcomes[i].Digest = digest[i]
		for _, s := range statuses {
			if s.String() == status[i] {
				outcomes[i].Status = s
				break
			}
		}
	}
	return outcomes
}
