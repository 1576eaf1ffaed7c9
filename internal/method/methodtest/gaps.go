package methodtest

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// GappyColumns describes the table of Gappy.
var GappyColumns = []encoded.Column{{}, {}, {Levels: 2, Role: encoded.GapFlag}}

// Gappy draws x ~ N(0, 1), y = x + N(0, 0.3²), and y's gap flag. Half of y is
// missing where x is positive, and a tenth elsewhere.
func Gappy(rows int) encoded.Data {
	stream, cells := random.New(9), encoded.NewCells(rows, len(GappyColumns))
	for i := range rows {
		x := stream.NormFloat64()
		row := []float64{x, x + 0.3*stream.NormFloat64(), 0}
		if stream.Float64() < 0.3+math.Copysign(0.2, x) {
			row[1], row[2] = math.NaN(), 1
		}
		copy(cells.Row(i), row)
	}
	return encoded.Data{Columns: GappyColumns, Cells: cells}
}

// CheckGapFlags checks a sampler fitted on Gappy in the three ways that the product asks of it.
func CheckGapFlags(t *testing.T, sampler method.Sampler, tolerance float64) {
	t.Helper()
	draw := func(given []float64, column int) float64 {
		var drawn []float64
		for batch := range uint64(3) {
			cells := encoded.Cells{Width: len(given), Values: slices.Repeat(given, method.BatchRows)}
			wanted, keys := make([]bool, len(cells.Values)), make([]uint64, cells.Len())
			for i := range keys {
				wanted[i*cells.Width+column], keys[i] = true, random.Key(batch, uint64(i))
			}
			sampler.Fill(cells, wanted, keys)
			drawn = append(drawn, cells.Known(column)...)
		}
		return stat.Mean(drawn, nil)
	}
	unknown := math.NaN()
	Near(t, "the share of gaps", draw([]float64{unknown, unknown, unknown}, 2), 0.3, tolerance)
	Near(t, "the mean of x beside a gap", draw([]float64{unknown, unknown, 1}, 0), math.Sqrt(2/math.Pi)*2/3, 3*tolerance)
	Near(t, "the mean of y at x = 1, with no flag", draw([]float64{1, unknown, unknown}, 1), 1, 2*tolerance)
}
