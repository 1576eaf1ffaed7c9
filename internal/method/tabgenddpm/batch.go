package tabgenddpm

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
)

// cell is a hidden cell.
type cell struct {
	row, column, token int
	noisy              float64 // xₜ: a number's code or a level
}

// batch is rows as sequences of tokens: one of visible cells, and one of hidden
// cells. An absent cell has no token, and so costs nothing.
type batch struct {
	*network
	cells  []cell
	stepOf []*step // by row

	given, noised cellTokens
	rowOf         tokens // picks each hidden token's row
	// Row i's tokens run from starts[i] up to starts[i+1].
	visibleStarts, hiddenStarts []int
}

// list lays out the rows, and lists the visible tokens.
func (b *batch) list(rows []paper.Row) {
	most := len(rows) * len(b.columns)
	b.cells = nn.Resized(b.cells, most)[:0]
	b.stepOf = nn.Resized(b.stepOf, len(rows))
	b.given.reset(2*most + len(rows))
	b.rowOf.reset(most)
	b.visibleStarts = append(b.visibleStarts[:0], 0)
	b.hiddenStarts = append(b.hiddenStarts[:0], 0)
	for i, row := range rows {
		b.listVisible(row)
		b.listHidden(i, row)
		b.visibleStarts = append(b.visibleStarts, len(b.given.terms))
		b.hiddenStarts = append(b.hiddenStarts, len(b.rowOf.terms))
	}
}

// listVisible opens with a token of its own, so that a row with no visible cell has a key to attend to.
func (b *batch) listVisible(row paper.Row) {
	b.visible.addOpening(&b.given)
	for j, state := range row.States {
		if state != paper.Visible {
			continue
		}
		if !b.pooled() {
			b.given.end()
		}
		b.visible.addCell(&b.given, j, row.Codes[j], 1)
	}
	b.given.end()
}

func (b *batch) listHidden(i int, row paper.Row) {
	addToken := func() {
		b.rowOf.add(i, 1)
		b.rowOf.end()
	}
	if b.pooled() {
		addToken()
	}
	for j, state := range row.States {
		if state != paper.Hidden {
			continue
		}
		if !b.pooled() {
			addToken()
		}
		b.cells = append(b.cells, cell{row: i, column: j, token: len(b.rowOf.terms) - 1})
	}
}

// listNoised lists the hidden tokens, from the cells as they stand.
func (b *batch) listNoised() {
	b.noised.reset(cap(b.given.entries))
	cells := b.cells
	for token := range b.rowOf.terms {
		for ; len(cells) > 0 && cells[0].token == token; cells = cells[1:] {
			c := cells[0]
			b.hidden.addCell(&b.noised, c.column, float32(c.noisy), float32(b.stepOf[c.row].alphaBar))
		}
		b.noised.end()
	}
}

// outputsOf returns a cell's part of a matrix that has an encoded row for each hidden token.
func (b *batch) outputsOf(c cell, m kernel.Matrix) []float32 {
	return b.columns[c.column].Of(m.Row(c.token))
}
