package engine

import (
	"math"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
)

// A brokenRow breaks a rule.
type brokenRow struct {
	*rule.Repair
	cells  []string
	values []float64 // as they were drawn, for the gap flags
	key    uint64

	// The column that is being drawn again:
	term    *codec.Term
	allowed interval.Set
	toPlain func(float64) float64
}

// repair changes cells until the rows keep their rules, as far as they can. Each new value comes from
// the model, given the rest of its row: a draw, or else the middle of what the rules allow.
func (w *worker) repair(c *codec.Codec, terms []codec.Term, rows []brokenRow, draw bool) {
	for round := uint64(0); ; round++ {
		rows = stillBroken(rows, terms)
		if len(rows) == 0 {
			return
		}
		w.resize(len(rows), w.values.Width)
		clear(w.keys)
		var drawKeys []uint64
		limits := make([]method.Limit, len(rows))
		for i := range rows {
			r := &rows[i]
			r.encode(terms, w.values.Row(i))
			if r.term.IsGap(r.cells[r.term.At]) {
				w.forgetFlags(w.values.Row(i))
			}
			limits[i], r.toPlain = c.Isolate(w.values.Row(i), r.term.Limit(r.allowed))
			if draw {
				w.keys[i] = random.Key(r.key, repairStream, round)
				drawKeys = w.keys
			}
		}
		w.conditional().FillWithin(w.values, limits, drawKeys)
		for i, r := range rows {
			plain := r.toPlain(w.values.Row(i)[limits[i].Cell])
			r.cells[r.term.At] = r.term.Decode(plain, r.allowed, w.keys[i])
		}
	}
}

// forgetFlags is for a gap that is to be filled, as no model has seen a value where a flag says that there is none.
func (w *worker) forgetFlags(values []float64) {
	for feature, column := range w.model.columns {
		if column.Role == encoded.GapFlag {
			values[feature] = math.NaN()
		}
	}
}

// stillBroken keeps the rows that have another value to draw.
func stillBroken(rows []brokenRow, terms []codec.Term) []brokenRow {
	open := rows[:0]
	for _, r := range rows {
		column, allowed := r.Next()
		if allowed != nil {
			r.term, r.allowed = &terms[column], allowed
			open = append(open, r)
		}
	}
	return open
}

// encode writes the row's plain values.
func (r *brokenRow) encode(terms []codec.Term, values []float64) {
	copy(values, r.values)
	for j := range terms {
		t := &terms[j]
		switch {
		case t.Feature < 0:
		case t.At < 0:
			values[t.Feature] = math.NaN()
		default:
			values[t.Feature] = t.Encode(r.cells[t.At])
		}
	}
}
