// Package methodtest holds checks that every method must pass, on tables whose answers are known.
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

// Columns describes the table of Known.
var Columns = []encoded.Column{{Levels: 2}, {}, {}}

// Known draws a table with three columns:
//
//	group    1 in 30% of rows, else 0
//	modes    N(±2, 0.3²); the upper mode has chance 0.9 in group 1, and 0.2 in group 0
//	skewed   exp(group + N(0, 0.8²)), whose median is e^group and whose mean is 1.38 times that
func Known(rows int) encoded.Data {
	stream, cells := random.New(7), encoded.NewCells(rows, len(Columns))
	for i := range rows {
		group, upper, centre := 0.0, 0.2, -2.0
		if stream.Float64() < 0.3 {
			group, upper = 1, 0.9
		}
		if stream.Float64() < upper {
			centre = 2
		}
		copy(cells.Row(i), []float64{group, centre + 0.3*stream.NormFloat64(), math.Exp(group + 0.8*stream.NormFloat64())})
	}
	return encoded.Data{Columns: Columns, Cells: cells}
}

// Fill fills every gap of any number of rows, keyed by row number.
func Fill(sampler method.Sampler, cells encoded.Cells) {
	wanted := slices.Repeat([]bool{true}, len(cells.Values))
	for b := range method.Batches(cells, wanted, 0, 0, cells.Len()) {
		sampler.Fill(b.Cells, b.Wanted, b.Keys)
	}
}

// Near fails the test unless got is within a tolerance of want.
func Near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4g, want %.4g ± %.2g", what, got, want, tolerance)
	}
}

// CheckCentre checks a point estimate of the skewed column, as a multiple of its conditional median.
// The modes say nothing more about it. Varying them averages out the error of an estimate made from draws.
func CheckCentre(t *testing.T, sampler method.Sampler, multiple, tolerance float64) {
	t.Helper()
	modes := []float64{math.NaN(), -2.2, -2, -1.8, 1.8, 2, 2.2}
	for group := range 2 {
		cells := encoded.NewCells(len(modes), len(Columns))
		for i, mode := range modes {
			cells.Row(i)[0], cells.Row(i)[1] = float64(group), mode
		}
		Fill(sampler, cells)
		Near(t, "the estimate over the true median", stat.Mean(cells.Known(2), nil)/math.Exp(float64(group)), multiple, tolerance)
	}
}

// CheckGenerator checks that drawn rows have both modes, nothing between them,
// and each number's dependence on the group.
func CheckGenerator(t *testing.T, sampler method.Sampler, rows int, tolerance float64) {
	t.Helper()
	cells := encoded.NewCells(rows, len(Columns))
	Fill(sampler, cells)
	var upper, logSkewed [2][]float64
	var offsets []float64
	for i := range rows {
		row := cells.Row(i)
		group := int(row[0])
		upper[group] = append(upper[group], (math.Copysign(1, row[1])+1)/2)
		logSkewed[group] = append(logSkewed[group], math.Log(row[2]))
		offsets = append(offsets, math.Abs(row[1])-2)
	}
	Near(t, "the share of group 1", stat.Mean(cells.Known(0), nil), 0.3, tolerance)
	Near(t, "the upper mode's share of group 0", stat.Mean(upper[0], nil), 0.2, tolerance)
	Near(t, "the upper mode's share of group 1", stat.Mean(upper[1], nil), 0.9, tolerance)
	Near(t, "the spread about the modes", stat.StdDev(offsets, nil), 0.3, tolerance)
	Near(t, "the groups' difference in log", stat.Mean(logSkewed[1], nil)-stat.Mean(logSkewed[0], nil), 1, 3*tolerance)
}
