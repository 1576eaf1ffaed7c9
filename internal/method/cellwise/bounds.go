package cellwise

import (
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
)

// bounder reads the quantiles and chances of every gap of a row from one pass.
type bounder struct {
	sampler
	stretch float64
}

// Bounder is what method.NewBounder looks for.
func (m *model) Bounder() method.Bounder { return &bounder{newSampler(m.network), m.Stretch} }

func (s *bounder) Bound(cells, filled encoded.Cells, wanted []bool, keys []uint64, bounds method.Bounds) {
	s.load(cells, wanted, keys)
	s.askForGaps()
	s.run()
	rows := s.loadedRows(cells)
	tail := float32(marginal.Phi(s.stretch * marginal.Probit((1-bounds.Level)/2)))
	for j := range s.eachHead {
		h := &s.head
		if h.column.spec.Levels > 0 {
			for i, row := range h.cases {
				bounds.Chance.Row(rows[row])[j] = float64(at(h.weights, h.column.nearestLevel(filled.Row(rows[row])[j]), i))
			}
			continue
		}
		h.quantiles(tail, func(i int, x float64) { bounds.Lower.Row(rows[h.cases[i]])[j] = x })
		h.quantiles(1-tail, func(i int, x float64) { bounds.Upper.Row(rows[h.cases[i]])[j] = x })
	}
}

// loadedRows finds each row of the pass among the cells that it is a view of.
func (s *sampler) loadedRows(cells encoded.Cells) (rows []int) {
	for i := range cells.Len() {
		if len(rows) < len(s.values) && &s.values[len(rows)][0] == &cells.Row(i)[0] {
			rows = append(rows, i)
		}
	}
	return rows
}

// quantiles gives each case of a number the value that has a share of its distribution below.
func (h *head) quantiles(share float32, set func(i int, x float64)) {
	if h.column.Scale == nil {
		for i := range h.cases {
			set(i, h.column.levelValue(h.pick(i, share)))
		}
		return
	}
	h.search.prepare(h)
	for i, z := range h.search.solve(h, share) {
		set(i, h.column.numberAt(z))
	}
}
