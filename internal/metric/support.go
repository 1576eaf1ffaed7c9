package metric

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/encoded"
)

const curvePoints = 30

// AlphaPrecision asks whether the ball around the real centre that holds a share
// α of real rows holds that share of the other table too, for each α.
func (s Suite) AlphaPrecision(real, other encoded.Cells) float64 {
	radius := s.newSpace(real).fromCentreOf(real)
	realRadii, otherRadii := Sorted(radii(real, radius)), radii(other, radius)
	return nearnessToDiagonal(func(alpha float64) float64 {
		limit := Quantile(realRadii, alpha)
		return share(otherRadii, func(r float64) bool { return r <= limit })
	})
}

// BetaRecall asks how many real rows have a row of the other table as near as
// their nearest real neighbour. That depends on the tables' sizes, so it cuts
// both to the smaller. A perfect sampler scores about 0.5, and a copy 1.
func (s Suite) BetaRecall(ctx context.Context, real, other encoded.Cells) float64 {
	sp := s.newSpace(real)
	n := min(real.Len(), other.Len(), s.rowLimit(poolRows))
	real, other = s.Sample(real, n), s.Sample(other, n)
	queries := real.Slice(0, min(n, QueryRows))
	matches := sp.nearest(ctx, queries, other, 1, euclidean)
	peers := sp.nearest(ctx, queries, real, 2, euclidean) // the first is the row itself
	radius := sp.fromCentreOf(other)
	matchRadii, covered := make([]float64, len(matches)), make([]float64, len(matches))
	for i, match := range matches {
		matchRadii[i], covered[i] = radius(other.Row(match[0].row)), math.Inf(1)
		if match[0].distance <= peers[i][1].distance {
			covered[i] = matchRadii[i]
		}
	}
	matchRadii = Sorted(matchRadii)
	return nearnessToDiagonal(func(beta float64) float64 {
		limit := Quantile(matchRadii, beta)
		return share(covered, func(r float64) bool { return r <= limit })
	})
}

// nearnessToDiagonal is 1 − Σ|α − curve(α)| / Σα, and at least 0.
func nearnessToDiagonal(curve func(alpha float64) float64) float64 {
	var deviation float64
	for k := range curvePoints {
		alpha := float64(k) / (curvePoints - 1)
		deviation += math.Abs(alpha - curve(alpha))
	}
	return max(1-deviation/(curvePoints/2), 0)
}

func radii(cells encoded.Cells, radius func(row []float64) float64) []float64 {
	out := make([]float64, cells.Len())
	for i := range out {
		out[i] = radius(cells.Row(i))
	}
	return out
}

// fromCentreOf returns a row's Euclidean distance from the mean of cells, with
// numbers scaled by the real range and categories one-hot.
func (sp space) fromCentreOf(cells encoded.Cells) func(row []float64) float64 {
	terms := make([]func(float64) float64, len(sp.Columns))
	for j, column := range sp.Columns {
		if column.Levels > 0 {
			terms[j] = levelTerm(LevelCounts(cells.Known(j), column.Levels), cells.Len())
		} else {
			terms[j] = sp.numberTerm(j, cells.Known(j))
		}
	}
	return func(row []float64) float64 {
		var sum float64
		for j, x := range row {
			sum += terms[j](x)
		}
		return math.Sqrt(max(sum, 0))
	}
}

// levelTerm is ‖eₖ − p‖² = 1 − 2pₖ + ‖p‖², where a gap is one more level.
func levelTerm(counts []float64, rows int) func(float64) float64 {
	p := append(counts, float64(rows)-floats.Sum(counts))
	floats.Scale(1/float64(rows), p)
	base := 1 + floats.Dot(p, p)
	return func(x float64) float64 {
		if math.IsNaN(x) {
			return base - 2*p[len(p)-1]
		}
		return base - 2*p[int(x)]
	}
}

// numberTerm is the squared scaled distance from the mean, where a gap lies.
func (sp space) numberTerm(j int, known []float64) func(float64) float64 {
	mean, _ := Standard(known)
	centre := sp.scaled(j, mean)
	return func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		d := sp.scaled(j, x) - centre
		return d * d
	}
}
