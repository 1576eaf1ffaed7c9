package paper

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

// Generation draws the gap flags alone, then the other cells with the flags
// visible. Imputation sees no flags. These are the first two's shares of training rows.
const (
	flagsAloneShare   = 0.15
	flagsVisibleShare = 0.4
)

// Slack is the methods' train.Plan.Slack. Most of a denoising loss is noise that
// no network can predict, so only a clear rise means that one is overfitting.
const Slack = 0.02

// Table deals encoded rows for training.
type Table struct {
	columns  Columns
	codes    []float32
	hasFlags bool
	batch    []Row
}

// NewTable encodes the cells.
func NewTable(columns Columns, cells encoded.Cells) *Table {
	t := &Table{columns: columns, codes: make([]float32, len(cells.Values))}
	t.hasFlags = slices.ContainsFunc(columns, func(c Column) bool { return c.GapFlag })
	for i, x := range cells.Values {
		t.codes[i] = columns[i%len(columns)].code(x)
	}
	return t
}

// Deal returns the listed rows with every observed cell visible. They are valid until the next call.
func (t *Table) Deal(rows []int, key uint64) []Row {
	t.batch = resized(t.batch, len(rows), len(t.columns))
	for i, row := range t.batch {
		row.Stream.Reset(random.Key(key, uint64(i)))
		copy(row.Codes, t.codes[rows[i]*len(t.columns):])
		for j, code := range row.Codes {
			if row.States[j] = Visible; math.IsNaN(float64(code)) {
				row.States[j] = Absent
			}
		}
	}
	return t.batch
}

// Hide draws a new mask for each dealt row. A share of the rows are hidden
// whole, as generation needs. The rest hide a uniform count of their observed cells.
func (t *Table) Hide(rows []Row, whole float64) {
	for _, row := range rows {
		flagsAlone, candidates := t.chooseKind(row)
		count := candidates
		if candidates > 0 && row.Stream.Float64() >= whole {
			count = 1 + row.Stream.IntN(candidates)
		}
		for j, state := range row.States {
			if state != Visible || t.columns[j].GapFlag != flagsAlone {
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

// chooseKind decides whether a row trains its gap flags or its other cells, and
// counts the observed cells of that kind. It makes the other kind absent as sampling does.
func (t *Table) chooseKind(row Row) (flagsAlone bool, candidates int) {
	role := 1.0
	if t.hasFlags {
		role = row.Stream.Float64()
	}
	flagsAlone = role < flagsAloneShare
	othersVisible := !flagsAlone && role < flagsAloneShare+flagsVisibleShare
	for j, state := range row.States {
		switch {
		case state != Visible:
		case t.columns[j].GapFlag == flagsAlone:
			candidates++
		case !othersVisible:
			row.States[j] = Absent
		}
	}
	return flagsAlone, candidates
}
