package inputgen

import (
	"math"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"semvote/aggregators"
	"semvote/datasets"
	"semvote/internal/pyvalue"
)

const (
	fuzzCount  = 50
	fuzzLength = 8    // of the longest list
	fuzzItems  = 200  // in the lists of one input, however deep; also the peers that a value is modelled on
	fuzzLimit  = 1000 // of a number: larger ones mostly measure speed
)

// fuzzInputs is the strategy "fuzz": random values of the types that a prompt shows.
// They depend on the seed and the task alone, not on which other tasks are run.
func fuzzInputs(p datasets.Problem, seed uint64) []aggregators.Input {
	calls, shown := specimens(p)
	if len(calls) == 0 {
		return nil
	}
	f := &fuzzer{Rand: rand.New(rand.NewPCG(seed, xxh3.HashString(p.ID+" "+p.Entry)))}
	inputs := make([]aggregators.Input, fuzzCount)
	for i := range inputs {
		model := calls[f.IntN(len(calls))].Items
		f.lengths, f.room = map[int]int{}, fuzzItems
		args := make([]pyvalue.Value, len(model))
		for j, v := range model {
			if n, ok := f.lengths[int(v.Int)]; ok && v.Kind == pyvalue.Int && v.Int > 2 && len(model[0].Items) == int(v.Int) {
				args[j] = pyvalue.NewInt(int64(n)) // the example passes a list's length beside it
			} else {
				args[j] = f.like(v, column(calls, j), !shown)
			}
		}
		inputs[i].Args = tuple(args)
	}
	return inputs
}

type fuzzer struct {
	*rand.Rand
	room    int
	lengths map[int]int // lists of one length in the example get one length in this input, so that pairs and grids keep their shape
}

// like returns a random value of v's type. Its peers are all the values seen in
// its place, v among them. A number may be negative if signed, or if a peer is.
func (f *fuzzer) like(v pyvalue.Value, peers []pyvalue.Value, signed bool) pyvalue.Value {
	switch v.Kind {
	case pyvalue.Bool:
		return pyvalue.NewBool(f.IntN(2) == 0)
	case pyvalue.Int:
		return pyvalue.NewInt(int64(f.number(peers, signed)))
	case pyvalue.Float:
		return pyvalue.NewFloat(math.Round(f.number(peers, signed)*100) / 100)
	case pyvalue.Complex:
		return pyvalue.Value{Kind: v.Kind, Float: float64(f.IntN(11) - 5), Imag: float64(f.IntN(11) - 5)}
	case pyvalue.Str, pyvalue.Bytes:
		return pyvalue.Value{Kind: v.Kind, Str: f.text(v, peers)}
	case pyvalue.Dict:
		var keys, values []pyvalue.Value
		for _, peer := range ofKind(peers, v.Kind) {
			for i := 0; i < len(peer.Items); i += 2 {
				keys, values = append(keys, peer.Items[i]), append(values, peer.Items[i+1])
			}
		}
		dict := pyvalue.Value{Kind: v.Kind}
		if f.IntN(2) == 0 { // the keys may be a record's fields
			for i := 0; i < len(v.Items); i += 2 {
				dict.Items = append(dict.Items, v.Items[i], f.like(v.Items[i+1], values, true))
			}
			return dict
		}
		for range f.IntN(5) * min(1, len(keys)) {
			dict.Items = append(dict.Items, f.among(keys, false), f.among(values, true))
		}
		return dict.Distinct()
	case pyvalue.Set:
		return f.sequence(v, ofKind(peers, v.Kind)).Distinct()
	case pyvalue.List, pyvalue.Tuple:
		return f.sequence(v, ofKind(peers, v.Kind))
	}
	return v
}

func (f *fuzzer) among(peers []pyvalue.Value, signed bool) pyvalue.Value {
	return f.like(peers[f.IntN(len(peers))], peers, signed)
}

func (f *fuzzer) sequence(v pyvalue.Value, peers []pyvalue.Value) pyvalue.Value {
	out := pyvalue.Value{Kind: v.Kind}
	var elements []pyvalue.Value
	record := v.Kind == pyvalue.Tuple && len(v.Items) <= 3 || len(peers) >= 4 && len(v.Items) == 2
	for _, peer := range peers {
		elements = append(elements, peer.Items[:min(len(peer.Items), fuzzItems-len(elements))]...)
		record = record && len(peer.Items) == len(v.Items)
	}
	if record {
		for i, item := range v.Items {
			out.Items = append(out.Items, f.like(item, column(peers, i), true))
		}
		return out
	}
	if len(elements) == 0 {
		elements = []pyvalue.Value{pyvalue.NewInt(1)}
	}
	n, ok := f.lengths[len(v.Items)]
	if !ok {
		n = f.IntN(fuzzLength + 1)
		if depth(v) > 2 {
			n = min(n, 2) // sizes multiply
		}
		f.lengths[len(v.Items)] = n
	}
	n = min(n, f.room)
	f.room -= n
	for i := range n {
		if i > 0 && f.IntN(5) == 0 && depth(out.Items[0]) < 2 {
			out.Items = append(out.Items, out.Items[f.IntN(i)])
		} else {
			out.Items = append(out.Items, f.among(elements, true))
		}
	}
	return out
}

// number is small half of the time, since most edge cases are, and otherwise up to twice the largest peer.
func (f *fuzzer) number(peers []pyvalue.Value, signed bool) float64 {
	limit := 10.0
	for _, peer := range peers {
		x := float64(peer.Int) + peer.Float
		limit, signed = max(limit, min(2*math.Abs(x), fuzzLimit)), signed || x < 0
	}
	if f.IntN(2) == 0 {
		limit = 6
	}
	x := f.Float64() * limit
	if signed && f.IntN(5) == 0 {
		return -x
	}
	return x
}

// text draws on v's words or the peers' characters, or edits v, which keeps most of a format such as a date's.
func (f *fuzzer) text(v pyvalue.Value, peers []pyvalue.Value) string {
	var alphabet []rune
	longest := 1
	for _, peer := range ofKind(peers, v.Kind) {
		alphabet, longest = append(alphabet, []rune(peer.Str)...), max(longest, len(peer.Str))
	}
	if len(alphabet) == 0 {
		alphabet, longest = []rune("abc AB1"), 6
	}
	draw := func() rune { return alphabet[f.IntN(len(alphabet))] }
	if longest == 1 {
		return string(draw())
	}
	if words := strings.Fields(v.Str); len(words) > 1 && f.IntN(3) == 0 {
		picked := make([]string, f.IntN(len(words)+2))
		for i := range picked {
			picked[i] = words[f.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	if runes := []rune(v.Str); len(runes) > 0 && f.IntN(2) == 0 {
		for range 1 + f.IntN(3) {
			switch i, r := f.IntN(len(runes)), draw(); {
			case unicode.IsDigit(runes[i]) && strings.ContainsAny(string(alphabet), "23456789"):
				runes[i] = '0' + f.Int32N(10)
			case unicode.IsLetter(runes[i]) == unicode.IsLetter(r) || f.IntN(4) == 0:
				runes[i] = r
			}
		}
		return string(runes)
	}
	runes := make([]rune, f.IntN(min(longest+4, 20)))
	for i := range runes {
		runes[i] = draw()
	}
	return string(runes)
}

// column returns the i-th item of each row that has one.
func column(rows []pyvalue.Value, i int) (items []pyvalue.Value) {
	for _, row := range rows {
		if i < len(row.Items) {
			items = append(items, row.Items[i])
		}
	}
	return items
}

func ofKind(values []pyvalue.Value, kind pyvalue.Kind) (same []pyvalue.Value) {
	for _, v := range values {
		if v.Kind == kind {
			same = append(same, v)
		}
	}
	return same
}

func depth(v pyvalue.Value) int {
	deepest := 0
	for _, item := range v.Items {
		deepest = max(deepest, 1+depth(item))
	}
	return deepest
}
