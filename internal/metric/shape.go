package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
)

// Shape returns one less the mean Discrepancy over columns, and each column's
// own score. It drops gaps.
func (s Suite) Shape(real, other encoded.Cells) (score float64, columns []float64) {
	for j, column := range s.Columns {
		columns = append(columns, 1-Discrepancy(column, real.Known(j), other.Known(j)))
	}
	return stat.Mean(columns, nil), columns
}

// Discrepancy compares two samples of a column: by the Kolmogorov–Smirnov
// statistic, sup |F(x) − G(x)|, or for levels by total variation.
func Discrepancy(column encoded.Column, a, b []float64) float64 {
	if column.Levels > 0 {
		return totalVariation(LevelCounts(a, column.Levels), LevelCounts(b, column.Levels))
	}
	return min(stat.KolmogorovSmirnov(Sorted(a), nil, Sorted(b), nil), 1)
}

// LevelCounts counts each level among known values.
func LevelCounts(values []float64, levels int) []float64 {
	counts := make([]float64, levels)
	for _, x := range values {
		counts[int(x)]++
	}
	return counts
}

// totalVariation is ½ Σ |p − q|, from counts. It is 1 if one side alone is empty.
func totalVariation(a, b []float64) float64 {
	na, nb := floats.Sum(a), floats.Sum(b)
	if na == 0 || nb == 0 {
		return min(na+nb, 1)
	}
	var sum float64
	for k := range a {
		sum += math.Abs(a[k]/na - b[k]/nb)
	}
	return min(sum/2, 1)
}
