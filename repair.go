package impugen

import (
	"math"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
)

// A patient is a row of text that breaks a rule.
type patient struct {
	*rule.Repair
	text  []string
	cells []float64 // as they were drawn, for the gap flags
	key   uint64

	// The cell that is being drawn again:
	term    *codec.Term
	allowed interval.Set
	toPlain func(float64) float64
}

// repair changes cells until the rows keep their rules, as far as they can. Each new value comes from
// the model, given the rest of its row: a draw, or else the middle of what the rules allow.
func (w *worker) repair(c *codec.Codec, terms []codec.Term, patients []patient, draw bool) {
	for round := uint64(0); ; round++ {
		if patients = stillOpen(patients, terms); len(patients) == 0 {
			return
		}
		w.resize(len(patients), w.cells.Width)
		limits := make([]method.Limit, len(patients))
		for i := range patients {
			p := &patients[i]
			p.encode(terms, w.cells.Row(i))
			limits[i], p.toPlain = c.Isolate(w.cells.Row(i), p.term.Limit(p.allowed))
			if w.keys[i] = 0; draw {
				w.keys[i] = random.Key(p.key, repairStream, round)
			}
		}
		keys := w.keys
		if !draw {
			keys = nil
		}
		w.truncator().FillWithin(w.cells, limits, keys, make([]float64, len(limits)))
		for i, p := range patients {
			p.text[p.term.At] = p.term.Decode(p.toPlain(w.cells.Row(i)[limits[i].Cell]), p.allowed, w.keys[i])
		}
	}
}

// stillOpen keeps the rows that have another cell to draw.
func stillOpen(patients []patient, terms []codec.Term) []patient {
	open := patients[:0]
	for _, p := range patients {
		if column, allowed := p.Next(); allowed != nil {
			p.term, p.allowed = &terms[column], allowed
			open = append(open, p)
		}
	}
	return open
}

// encode writes the row's plain values.
func (p *patient) encode(terms []codec.Term, values []float64) {
	copy(values, p.cells)
	for j := range terms {
		switch t := &terms[j]; {
		case t.Cell < 0:
		case t.At < 0:
			values[t.Cell] = math.NaN()
		default:
			values[t.Cell] = t.Encode(p.text[t.At])
		}
	}
}
