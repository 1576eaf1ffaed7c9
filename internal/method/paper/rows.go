package paper

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// State is the part that a cell plays in a pass.
type State uint8

// The states.
const (
	Absent  State = iota // neither given nor asked for
	Visible              // a condition
	Hidden               // noised, and to be recovered
)

// Row is a table row on its way through a network.
type Row struct {
	Codes  []float32 // by column: a number's code or a level, or NaN
	States []State
	Stream *random.Stream // all of the row's noise

	cells []float64 // a sampler's caller's
}

// resized returns so many rows, whose contents are unspecified.
func resized(rows []Row, count, width int) []Row {
	rows = nn.Resized(rows, count)
	for i := range rows {
		if rows[i].States == nil {
			rows[i] = Row{Codes: make([]float32, width), States: make([]State, width), Stream: random.New(0)}
		}
	}
	return rows
}

// A Drawer sets the code of each hidden cell of some rows.
type Drawer interface {
	Draw(rows []Row)
}

// sampler takes cells to a Drawer and back.
type sampler struct {
	columns Columns
	drawer  Drawer
	rows    []Row
}

// Sampler returns a sampler that gives a Drawer at most so many rows at a
// time, which lets its buffers stay in the cache.
func (c Columns) Sampler(drawer Drawer, rows int) method.Sampler {
	return &sampler{c, drawer, resized(nil, rows, len(c))}
}

func (s *sampler) Fill(cells encoded.Cells, wanted []bool, keys []uint64) {
	waiting := 0
	for i, key := range keys {
		row := &s.rows[waiting]
		s.read(row, cells.Row(i), wanted[i*cells.Width:])
		if slices.Contains(row.States, Hidden) {
			row.Stream.Reset(key)
			waiting++
		}
		if waiting == len(s.rows) || waiting > 0 && i == len(keys)-1 {
			s.drawer.Draw(s.rows[:waiting])
			s.write(s.rows[:waiting])
			waiting = 0
		}
	}
}

func (s *sampler) read(row *Row, cells []float64, wanted []bool) {
	row.cells = cells
	for j, x := range cells {
		row.Codes[j] = s.columns[j].code(x)
		switch {
		case !math.IsNaN(x):
			row.States[j] = Visible
		case wanted[j]:
			row.States[j] = Hidden
		default:
			row.States[j] = Absent
		}
	}
}

func (s *sampler) write(rows []Row) {
	for _, row := range rows {
		for j, state := range row.States {
			if state == Hidden && math.IsNaN(row.cells[j]) {
				row.cells[j] = s.columns[j].value(row.Codes[j])
			}
		}
	}
}
