package methodtest

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

// MixedColumns are a category, a smooth number, a number with an atom at zero,
// a count, and the smooth number's gap flag.
var MixedColumns = []encoded.Column{{Levels: 3}, {}, {Step: 0.01}, {Step: 1}, {Levels: 2, Role: encoded.GapFlag}}

// Mixed draws a table of MixedColumns, with a fifth of the smooth number missing.
func Mixed(rows int) encoded.Data {
	stream, cells := random.New(3), encoded.NewCells(rows, len(MixedColumns))
	for i := range rows {
		x := stream.NormFloat64()
		row := []float64{float64(stream.IntN(3)), x, MixedColumns[2].Round(max(x+stream.NormFloat64(), 0)), float64(stream.IntN(4)), 0}
		if stream.Float64() < 0.2 {
			row[1], row[4] = math.NaN(), 1
		}
		copy(cells.Row(i), row)
	}
	return encoded.Data{Columns: MixedColumns, Cells: cells}
}

// uniform is a table whose columns are all of one kind.
type uniform struct {
	kind        encoded.Column
	rows, width int
	cell        func(*random.Stream) float64
}

func (u uniform) draw() encoded.Data {
	stream, cells := random.New(5), encoded.NewCells(u.rows, u.width)
	for i := range cells.Values {
		if i < u.width || stream.Float64() > 0.1 {
			cells.Values[i] = u.cell(stream)
		}
	}
	return encoded.Data{Columns: slices.Repeat([]encoded.Column{u.kind}, u.width), Cells: cells}
}

func oneOf(values ...float64) func(*random.Stream) float64 {
	return func(s *random.Stream) float64 { return values[s.IntN(len(values))] }
}

var awkward = map[string]uniform{
	"coin flips":     {encoded.Column{Levels: 2}, 100, 200, oneOf(0, 1)},
	"largest floats": {encoded.Column{}, 60, 2, func(s *random.Stream) float64 { return math.MaxFloat64 * (2*s.Float64() - 1) }},
	"both extremes":  {encoded.Column{}, 60, 2, oneOf(-1e308, 5e-324, 1e308)},
	"one column":     {encoded.Column{Step: 1}, 60, 1, func(s *random.Stream) float64 { return float64(s.IntN(1000)) }},
	"five rows":      {encoded.Column{Step: 0.5}, 5, 3, oneOf(1, 1.5, 4)},
	"one row":        {encoded.Column{}, 1, 2, oneOf(7)},
	"ordered levels": {encoded.Column{Levels: 4, Ordered: true}, 60, 2, oneOf(0, 1, 3)},
}

// valid reports whether x may fill a cell of a column with these known values, which are sorted.
func valid(column encoded.Column, known []float64, x float64) bool {
	if column.Levels > 0 {
		return x == math.Round(x) && x >= 0 && x < float64(column.Levels)
	}
	return x >= known[0] && x <= known[len(known)-1] && x == column.Round(x)
}
