package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A trend is what all groups share of a track at each time: a polynomial, waves for the seasons, and shocks.
type trend struct {
	Mean         float64   `json:"mean"`
	Coefficients []float64 `json:"coefficients,omitempty"` // of the basis
	// Spread has the coefficients, of the polynomials, in the logarithm of the groups' deviation about it.
	Spread []float64 `json:"spread,omitempty"`
	// Slope carries the trend on beyond the sample's times.
	Slope  float64 `json:"slope,omitempty"`
	Shocks *shocks `json:"shocks,omitempty"`
}

// A moment is a time as the trends read it.
type moment struct {
	time   float64
	basis  []float64
	beyond float64 // how far it lies outside the sample's times, in halves of their range
}

// harmonics counts the waves that make up a season.
func (g *Guide) harmonics(period float64) int {
	const most = 8
	return min(int(period/g.layout.Step/2), most)
}

// at sets the Legendre polynomials of a time, and then the waves of each period.
func (g *Guide) at(m *moment, time float64) {
	l := g.layout
	unbounded := (2*time - l.First - l.Last) / max(l.Last-l.First, l.Step)
	x := min(max(unbounded, -1), 1)
	m.time, m.beyond = time, unbounded-x
	m.basis = append(m.basis[:0], x, (3*x*x-1)/2, (5*x*x-3)*x/2)[:g.Degree]
	for _, period := range g.Periods {
		for k := range g.harmonics(period) {
			sin, cos := math.Sincos(2 * math.Pi * float64(k+1) * time / period)
			m.basis = append(m.basis, sin, cos)
		}
	}
}

// expected is a track's score at a moment, in a group of which nothing is known.
func (g *Guide) expected(t *Track, m *moment) float64 {
	if !g.layout.Ordered() {
		return t.Trend.Mean
	}
	return t.Trend.Mean + floats.Dot(t.Trend.Coefficients, m.basis) + t.Trend.Slope*m.beyond + t.Trend.Shocks.at(g.Grid, m.time)
}

// spread is how far groups lie apart at a moment, as they do further while they grow.
func (t *trend) spread(m *moment) float64 {
	return math.Exp(floats.Dot(t.Spread, m.basis[:len(t.Spread)]))
}

// fitSpread maximises a Laplace likelihood of the residuals, by gradient steps. A prior holds it back where groups are few.
func (g *Guide) fitSpread(t *Track, s *Sample, residuals []float64) {
	const rounds, priorGroups, mostRows = 40, 2, 5000
	var bases [][]float64
	var sizes []float64
	var m moment
	for _, u := range s.Units {
		for k, i := range u.Rows {
			if !math.IsNaN(residuals[i]) && i%(1+len(residuals)/mostRows) == 0 {
				g.at(&m, u.Times[k])
				bases, sizes = append(bases, slices.Clone(m.basis[:g.Degree])), append(sizes, math.Abs(residuals[i]-t.Trend.Mean))
			}
		}
	}
	spread, gradient, ratios := make([]float64, g.Degree), make([]float64, g.Degree), make([]float64, len(sizes))
	for range rounds {
		for n, size := range sizes {
			ratios[n] = size / math.Exp(floats.Dot(spread, bases[n]))
		}
		total := floats.Sum(ratios) + 1e-300
		floats.ScaleTo(gradient, -priorGroups/float64(s.Count)/4, spread)
		for n, ratio := range ratios {
			floats.AddScaled(gradient, ratio/total-1/float64(len(ratios)), bases[n])
		}
		floats.Add(spread, gradient)
	}
	t.Trend.Spread = spread
}

// fitTrend regresses a track on the basis within each unit, so that it does not matter which units are seen when.
func (g *Guide) fitTrend(t *Track, s *Sample) {
	const ridge, leastDrift = 0.5, 1.5 // rows; deviations within a unit, over the sample's times
	t.Trend = trend{}
	if g.layout.Ordered() {
		gram, moments, squares, rows := g.withinMoments(t, s)
		size := moments.Len() - 1
		slope := moments.AtVec(0) / (gram.At(0, 0) + ridge)
		t.Drifts = t.Continuous && 2*math.Abs(slope) > leastDrift*math.Sqrt(max(squares-slope*moments.AtVec(0), 0)/rows)
		if t.Drifts {
			t.Trend.Slope = slope
		}
		for k := range size {
			gram.SetSym(k, k, gram.At(k, k)+ridge)
		}
		var factor mat.Cholesky
		var coefficients mat.VecDense
		factor.Factorize(gram.SliceSym(0, size))
		_ = factor.SolveVecTo(&coefficients, moments.SliceVec(0, size)) // the ridge keeps it well conditioned
		t.Trend.Coefficients = coefficients.RawVector().Data
		noise := max(squares-mat.Dot(&coefficients, moments.SliceVec(0, size)), 0) / rows
		for k, c := range t.Trend.Coefficients { // the garrote: one within its standard error becomes 0
			t.Trend.Coefficients[k] *= max(1-noise/gram.At(k, k)/(c*c+1e-300), 0)
		}
		t.Trend.Shocks = fitShocks(g.Grid, s.Units, g.residuals(t, s))
	}
	residuals := g.residuals(t, s)
	t.Trend.Mean = stat.Mean(slices.DeleteFunc(slices.Clone(residuals), math.IsNaN), nil)
	if g.layout.Ordered() && t.Continuous && s.Count >= fewGroups && !g.Fills { // a fill has neighbours to show it
		g.fitSpread(t, s, residuals)
	}
}

// withinMoments sums the products of the basis and the score, each less its unit's mean. The score is the last of the vector.
func (g *Guide) withinMoments(t *Track, s *Sample) (gram *mat.SymDense, moments mat.VecDense, squares, rows float64) {
	var m moment
	g.at(&m, g.layout.First)
	size := len(m.basis) + 1
	gram = mat.NewSymDense(size, nil)
	x, sum := mat.NewVecDense(size, nil), mat.NewVecDense(size, nil)
	for _, u := range s.Units {
		sum.Zero()
		count := 0.0
		for k, i := range u.Rows {
			value := t.value(s.Cells.Row(i))
			if math.IsNaN(value) {
				continue
			}
			g.at(&m, u.Times[k])
			copy(x.RawVector().Data, append(m.basis, t.Scale.score(value)))
			gram.SymRankOne(gram, 1, x)
			sum.AddVec(sum, x)
			count++
		}
		gram.SymRankOne(gram, -1/max(count, 1), sum)
		rows += count
	}
	return gram, *mat.NewVecDense(size, mat.Col(nil, size-1, gram)), gram.At(size-1, size-1), rows
}

// residuals has, by row of the sample, a track's score less what its trend so far expects.
func (g *Guide) residuals(t *Track, s *Sample) []float64 {
	residuals := slices.Repeat([]float64{math.NaN()}, s.Cells.Len())
	var m moment
	for _, u := range s.Units {
		for k, i := range u.Rows {
			if u.Times != nil {
				g.at(&m, u.Times[k])
			}
			residuals[i] = t.Scale.score(t.value(s.Cells.Row(i))) - g.expected(t, &m)
		}
	}
	return residuals
}
