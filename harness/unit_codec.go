package harness

import (
	"bytes"
	"encoding/gob"
	"slices"

	"github.com/klauspost/compress/s2"

	"semvote/aggregators"
	"semvote/results"
)

// pack returns plain data as bytes that unpack of the same release reads.
func pack(v any) ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(v)
	return s2.Encode(nil, b.Bytes()), err
}

func unpack(data []byte, v any) error {
	data, err := s2.Decode(nil, data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(v)
}

// A storedUnit keeps each distinct row of outcomes once.
type storedUnit struct {
	Unit results.Unit // with no Outcomes in its probes
	Rows [][][]aggregators.Outcome
	Of   [][]int // by probe, then sample: the place in Rows, or -1
}

func encodeUnit(u *results.Unit) ([]byte, error) {
	s := storedUnit{Unit: *u}
	s.Unit.Probes = slices.Clone(u.Probes)
	for i, p := range u.Probes {
		var rows [][]aggregators.Outcome
		of, places := make([]int, len(p.Outcomes)), map[*aggregators.Outcome]int{}
		for sample, row := range p.Outcomes {
			if of[sample] = -1; len(row) == 0 {
				continue
			}
			if _, ok := places[&row[0]]; !ok {
				places[&row[0]], rows = len(rows), append(rows, row)
			}
			of[sample] = places[&row[0]]
		}
		s.Rows, s.Of, s.Unit.Probes[i].Outcomes = append(s.Rows, rows), append(s.Of, of), nil
	}
	return pack(s)
}

func decodeUnit(data []byte) (*results.Unit, error) {
	var s storedUnit
	if err := unpack(data, &s); err != nil {
		return nil, err
	}
	for i, of := range s.Of {
		outcomes := make([][]aggregators.Outcome, len(of))
		for sample, row := range of {
			if row >= 0 {
				outcomes[sample] = s.Rows[i][row]
			} else if s.Unit.Candidates[sample].Valid {
				outcomes[sample] = []aggregators.Outcome{}
			}
		}
		s.Unit.Probes[i].Outcomes = outcomes
	}
	return &s.Unit, nil
}
