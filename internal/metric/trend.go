package metric

import (
	"context"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/boost"
	"github.com/impugen/impugen/internal/encoded"
)

const (
	trendBins   = 20
	trendLevels = 255
	trendWork   = 500_000_000 // rows times pairs
	gapCode     = math.MaxUint8
)

// Pair compares how two columns go together in two tables.
type Pair struct {
	A, B int
	// Discrepancy is ½|ρ − ρ′| for two numbers, and otherwise the total
	// variation between contingency tables.
	Discrepancy float64
	// Real and Other are Pearson's ρ for two numbers, and otherwise Cramér's V.
	Real, Other float64
}

// binnedColumn is a column as both values and bins.
type binnedColumn struct {
	values []float64 // nil for a category
	codes  []uint8
	bins   int
}

// Trend returns one less the mean discrepancy over pairs of columns, or 1 if
// there is no pair. Each pair drops the rows in which it has a gap.
func (s Suite) Trend(ctx context.Context, real, other encoded.Cells) (float64, []Pair) {
	d := len(s.Columns)
	limit := max(trendWork/max(d*(d-1)/2, 1), 1000)
	a, b := s.binColumns(s.Sample(real, limit), s.Sample(other, limit))
	byFirst := make([][]Pair, d)
	s.each(ctx, d, func(j int) {
		for k := j + 1; k < d; k++ {
			pair := comparePair(a[j], a[k], b[j], b[k])
			pair.A, pair.B = j, k
			byFirst[j] = append(byFirst[j], pair)
		}
	})
	pairs := slices.Concat(byFirst...)
	var sum float64
	for _, pair := range pairs {
		sum += pair.Discrepancy
	}
	return 1 - sum/float64(max(len(pairs), 1)), pairs
}

func (s Suite) binColumns(real, other encoded.Cells) (a, b []binnedColumn) {
	for j, column := range s.Columns {
		var bin func(float64) int
		var bins int
		if column.Levels > 0 {
			bin, bins = boost.LevelBins(real.Known(j), column.Levels, trendLevels)
		} else {
			bin, bins = equalFrequency(real.Known(j))
		}
		a = append(a, binColumn(column, Column(real, j), bin, bins))
		b = append(b, binColumn(column, Column(other, j), bin, bins))
	}
	return a, b
}

// equalFrequency cuts at the quantiles of values. A bin includes its upper edge.
func equalFrequency(values []float64) (bin func(float64) int, bins int) {
	slices.Sort(values)
	var edges []float64
	for k := 1; k < trendBins && len(values) > 0; k++ {
		edges = append(edges, Quantile(values, float64(k)/trendBins))
	}
	edges = slices.Compact(edges)
	return func(x float64) int {
		i, _ := slices.BinarySearch(edges, x)
		return i
	}, len(edges) + 1
}

func binColumn(column encoded.Column, values []float64, bin func(float64) int, bins int) binnedColumn {
	c := binnedColumn{codes: make([]uint8, len(values)), bins: bins}
	for i, x := range values {
		c.codes[i] = gapCode
		if !math.IsNaN(x) {
			c.codes[i] = uint8(bin(x))
		}
	}
	if column.Levels == 0 {
		c.values = standardised(values)
	}
	return c
}

// standardised z-scores values in place, so that sums of squares keep their digits.
func standardised(values []float64) []float64 {
	mean, deviation := Standard(slices.DeleteFunc(slices.Clone(values), math.IsNaN))
	for i, x := range values {
		values[i] = (x - mean) / deviation
	}
	return values
}

func comparePair(realX, realY, otherX, otherY binnedColumn) Pair {
	if realX.values != nil && realY.values != nil {
		real, other := pearson(realX.values, realY.values), pearson(otherX.values, otherY.values)
		return Pair{Discrepancy: math.Abs(real-other) / 2, Real: real, Other: other}
	}
	real, other := contingency(realX, realY), contingency(otherX, otherY)
	return Pair{
		Discrepancy: totalVariation(real, other),
		Real:        cramersV(real, realY.bins), Other: cramersV(other, realY.bins),
	}
}

func contingency(x, y binnedColumn) []float64 {
	counts := make([]float64, x.bins*y.bins)
	for i, a := range x.codes {
		if b := y.codes[i]; a != gapCode && b != gapCode {
			counts[int(a)*y.bins+int(b)]++
		}
	}
	return counts
}
