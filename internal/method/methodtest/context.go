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

// Families draws units of four rows. Each has a parent's x ~ N(0, 1) as context, which a fifth of them lack, and y = x + N(0, 0.3²).
func Families(rows int) encoded.Data {
	data := encoded.Data{Columns: []encoded.Column{{Role: encoded.Context}, {}}, Cells: encoded.NewCells(rows, 2)}
	stream := random.New(4)
	for i := range rows {
		x := random.New(uint64(i / 4)).NormFloat64()
		copy(data.Cells.Row(i), []float64{x, x + 0.3*stream.NormFloat64()})
		if i/4%5 == 0 {
			data.Cells.Row(i)[0] = math.NaN()
		}
		data.Units = append(data.Units, i/4)
	}
	return data
}

// CheckContext checks that a sampler fitted on Families follows its context, and does without it.
func CheckContext(t *testing.T, sampler method.Sampler, tolerance float64) {
	t.Helper()
	draw := func(x float64) (mean, deviation float64) {
		cells := encoded.Cells{Width: 2, Values: slices.Repeat([]float64{x, math.NaN()}, method.BatchRows)}
		for b := range method.Batches(cells, slices.Repeat([]bool{false, true}, cells.Len()), 1, 0, cells.Len()) {
			sampler.Fill(b.Cells, b.Wanted, b.Keys)
		}
		return stat.MeanStdDev(cells.Known(1), nil)
	}
	mean, deviation := draw(1)
	Near(t, "the mean of y at x = 1", mean, 1, tolerance)
	Near(t, "the deviation of y at x = 1", deviation, 0.3, tolerance)
	_, deviation = draw(math.NaN())
	Near(t, "the deviation of y without x", deviation, 1.04, 2*tolerance)
}
