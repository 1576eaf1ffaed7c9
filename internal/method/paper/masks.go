package paper

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// Slack is the methods' train.Plan.Slack. Most of a denoising loss is noise that
// no network can predict, so only a clear rise means that one is overfitting.
const Slack = 0.02

// Table holds the encoded rows for training.
type Table struct {
	columns  Columns
	codes    []float32
	hasFlags bool
	batch    []Row
}

// NewTable encodes the data.
func NewTable(columns Columns, data encoded.Data) *Table {
	t := &Table{columns: columns, codes: make([]float32, len(data.Cells.Values)), hasFlags: data.Has(encoded.GapFlag)}
	for i, x := range data.Cells.Values {
		t.codes[i] = columns[i%len(columns)].code(x)
	}
	return t
}

// Batch returns the listed rows with every observed cell visible. They are valid until the next call.
func (t *Table) Batch(rows []int, key uint64) []Row {
	t.batch = resized(t.batch, len(rows), len(t.columns))
	for i, row := range t.batch {
		row.Stream.Reset(random.Key(key, uint64(i)))
		copy(row.Codes, t.codes[rows[i]*len(t.columns):])
		for j, code := range row.Codes {
			row.States[j] = Visible
			if math.IsNaN(float64(code)) {
				row.States[j] = Absent
			}
		}
	}
	return t.batch
}

// Hide draws a new mask for each row of a batch. A share of the rows are hidden
// whole, as generation needs. The rest hide a uniform count of their observed cells.
func (t *Table) Hide(rows []Row, whole float64) {
	for _, row := range rows {
		roles := train.DrawRoleMask(t.hasFlags, row.Stream)
		candidates := t.applyRoles(row, roles)
		count := candidates
		if candidates > 0 && row.Stream.Float64() >= whole {
			count = 1 + row.Stream.IntN(candidates)
		}
		for j, state := range row.States {
			if state != Visible || t.columns[j].Role != roles.Target {
				continue
			}
			if row.Stream.IntN(candidates) < count {
				row.States[j] = Hidden
				count--
			}
			candidates--
		}
	}
}

// applyRoles removes the cells that the mask leaves unknown, and counts those that may be hidden.
func (t *Table) applyRoles(row Row, roles train.RoleMask) (candidates int) {
	for j, state := range row.States {
		switch {
		case state != Visible:
		case t.columns[j].Role == roles.Target:
			candidates++
		case !roles.Shows(t.columns[j].Role):
			row.States[j] = Absent
		}
	}
	return candidates
}
