package cellwise

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/nn"
)

// echo is a value that a number often takes from its own row: another cell, or the sum or
// difference of two, as a payment often equals the bill. It is an atom whose place moves.
type echo struct {
	First  int `json:"first"`
	Second int `json:"second"`
	Sign   int `json:"sign"` // of the second cell; 0 leaves it out
}

func (e echo) of(first, second float64) float64 { return first + float64(e.Sign)*second }

// in returns the echo's value in a row, if the cells that it needs are visible.
func (e echo) in(r *row) (value float64, known bool) {
	known = r.states[e.First] == visible && r.states[e.Second] == visible
	return e.of(r.cells[e.First].value, r.cells[e.Second].value), known
}

// sameShare allows for the rounding in a sum of decimals.
const sameShare = 1e-11

func same(a, b float64) bool { return math.Abs(a-b) <= sameShare*math.Abs(a) }

const (
	echoRows       = 2048 // searched
	mostEchoing    = 48   // columns searched, which are the bits of a word
	mostEchoes     = 64   // of one number
	leastEchoShare = 0.01
	leastEchoRows  = 8
)

// findEchoes gives each number at most so many echoes.
func findEchoes(columns []column, cells encoded.Cells, most int) {
	var numbers []int
	values, rows := make([][]float64, len(columns)), min(cells.Len(), echoRows)
	for j := range columns {
		if columns[j].Levels > 0 || len(numbers) == mostEchoing {
			continue
		}
		numbers = append(numbers, j)
		for i := range rows {
			values[j] = append(values[j], cells.Row(i * cells.Len() / rows)[j])
		}
	}
	likely := likelyEchoes(numbers, values, rows)
	for k, j := range numbers {
		c := &columns[j]
		if c.Scale != nil && c.Role == encoded.Value && most > 0 {
			search := echoSearch{values: values, target: slices.Clone(values[j])}
			for i, x := range search.target {
				if x == 0 {
					search.target[i] = math.NaN()
				}
			}
			c.Echoes = search.choose(likely[k], most)
		}
	}
}

// candidateEchoes lists copies first, so that they win ties.
func candidateEchoes(numbers []int) []echo {
	var copies, pairs []echo
	for _, a := range numbers {
		for _, b := range numbers {
			switch {
			case a == b:
				copies = append(copies, echo{a, a, 0})
			case a < b:
				pairs = append(pairs, echo{a, b, 1}, echo{a, b, -1})
			default:
				pairs = append(pairs, echo{a, b, -1})
			}
		}
	}
	return append(copies, pairs...)
}

// likelyEchoes lists, for each of the numbers, the candidates that may equal it in enough rows.
// A row's cells go in a hash table, so that one look-up tries a candidate on all of them.
func likelyEchoes(numbers []int, values [][]float64, rows int) [][]echo {
	candidates, row := candidateEchoes(numbers), make([]float64, len(values))
	hits := make([][mostEchoing]uint16, len(candidates))
	var holders [1 << slotBits]uint64 // a bit for each of the numbers
	for i := range rows {
		clear(holders[:])
		for k, j := range numbers {
			row[j] = values[j][i]
			if math.Abs(row[j]) > 0 {
				holders[slotOf(row[j]*(1-2*sameShare))] |= 1 << k
				holders[slotOf(row[j]*(1+2*sameShare))] |= 1 << k
			}
		}
		for n, e := range candidates {
			for found := holders[slotOf(e.of(row[e.First], row[e.Second]))]; found != 0; found &= found - 1 {
				hits[n][bits.TrailingZeros64(found)]++
			}
		}
	}
	likely := make([][]echo, len(numbers))
	for n, e := range candidates {
		for k, j := range numbers {
			if hits[n][k] >= leastEchoRows && e.First != j && e.Second != j {
				likely[k] = append(likely[k], e)
			}
		}
	}
	return likely
}

const slotBits = 12

// slotOf hashes the first nine digits or so of a number.
func slotOf(x float64) uint64 {
	return math.Float64bits(x) >> 22 * 0x9e3779b97f4a7c15 >> (64 - slotBits)
}

type echoSearch struct {
	values [][]float64 // by column
	target []float64   // NaN once a row is explained
}

// choose takes the echo that explains most rows, then the best for the rest, and so on.
func (s echoSearch) choose(candidates []echo, most int) []echo {
	var chosen []echo
	for len(chosen) < most {
		evidence := map[echo]int{}
		candidates = slices.DeleteFunc(candidates, func(e echo) bool {
			count := s.evidence(e)
			if count > 0 {
				evidence[e] = count
			}
			return count == 0
		})
		if len(candidates) == 0 {
			break
		}
		best := slices.MaxFunc(candidates, func(a, b echo) int { return cmp.Compare(evidence[a], evidence[b]) })
		chosen = append(chosen, best)
		for i := range s.target {
			if s.holds(best, i, i) {
				s.target[i] = math.NaN()
			}
		}
	}
	return chosen
}

// evidence counts the rows where an echo holds, or is 0 if they are few or it holds nearly as often across rows.
func (s echoSearch) evidence(e echo) int {
	var hits, comparable, chance int
	for i, x := range s.target {
		difference := x - e.of(s.values[e.First][i], s.values[e.Second][i])
		if !math.IsNaN(difference) {
			comparable++
			if s.holds(e, i, i) {
				hits++
			}
		}
	}
	if hits < leastEchoRows || float64(hits) < leastEchoShare*float64(comparable) {
		return 0
	}
	for i := range s.target {
		if s.holds(e, i, (i+len(s.target)/2)%len(s.target)) {
			chance++
		}
	}
	if hits < 3*chance+leastEchoRows {
		return 0
	}
	return hits
}

// holds compares the target in one row with the echo in another. A sum with zero is only a copy.
func (s echoSearch) holds(e echo, targetRow, row int) bool {
	first, second := s.values[e.First][row], s.values[e.Second][row]
	return same(s.target[targetRow], e.of(first, second)) && (e.Sign == 0 || second != 0 && (first != 0 || e.Sign < 0))
}

// withEchoes says, for each echo of a visible cell, whether it holds.
func (f features) withEchoes(n *network, r *row) features {
	for _, j := range n.sizes.echoing {
		c := &n.columns[j]
		for k, e := range c.Echoes {
			value, known := e.in(r)
			if known && r.states[j] == visible {
				weight := float32(-0.25)
				if same(r.cells[j].value, value) {
					weight = 1
				}
				f = f.with(c.echoInputs.start+k, weight)
			}
		}
	}
	return f
}

// placeEchoes sets the values and scores of the head's last components, and rules out those that have none.
func (h *head) placeEchoes() {
	const impossible = -1e4
	c, cases := h.column, len(h.cases)
	lowest, highest := c.Scale.Values[0], c.Scale.Values[len(c.Scale.Values)-1]
	h.Spikes = nn.Resized(h.Spikes, len(c.Echoes)*cases)
	for index, e := range c.Echoes {
		k := h.Gaussians + len(c.atoms) + index
		logits, scores, values := h.output.Row(k), h.Mean.Row(k), h.Spikes[index*cases:]
		for i, at := range h.cases {
			value, known := e.in(&h.rows[at])
			if known && value >= lowest && value <= highest {
				values[i] = c.Valid(value)
				scores[i] = float32(c.Scale.Score(values[i]))
			} else {
				logits[i], scores[i], values[i] = impossible, 0, lowest
			}
		}
	}
}
