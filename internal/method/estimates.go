package method

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/nn"
)

// Median returns a sampler that fills a cell with its median, or with its likeliest level if levels have no order.
func Median(p Predictor) Sampler {
	return &pointSampler{predictor: p, centre: func(d *Distribution, values []float64) { d.quantiles(values, 0.5) }}
}

// Mean is Median with the mean in its place.
func Mean(p Predictor) Sampler { return &pointSampler{predictor: p, centre: (*Distribution).means} }

type pointSampler struct {
	predictor Predictor
	centre    func(d *Distribution, values []float64)
	values    []float64 // by case
}

func (s *pointSampler) Fill(cells encoded.Cells, wanted []bool, _ []uint64) {
	s.predictor.Predict(cells, wanted, func(j int, d *Distribution) {
		s.values = nn.Resized(s.values, len(d.Rows))
		if d.HasOrder() {
			s.centre(d, s.values)
		} else {
			for i := range s.values {
				s.values[i] = d.LevelValue(d.Likeliest(i))
			}
		}
		for i, row := range d.Rows {
			cells.Row(row)[j] = s.values[i]
		}
	})
}

// means sets each case's mean.
func (d *Distribution) means(values []float64) {
	clear(values)
	if d.Period > 0 {
		d.directions(values)
	} else {
		d.eachPoint(func(i int, value, weight float64) { values[i] += weight * value })
	}
	for i, mean := range values {
		values[i] = d.Valid(mean)
	}
}

// meanEdges cut the shares from 0 to 1 into 24ths. The last at each end is halved four times, since a skewed column has much of its mean there.
var meanEdges = func() []float32 {
	edges := []float32{0, 1. / 384, 1. / 192, 1. / 96, 1. / 48}
	for k := range 23 {
		edges = append(edges, float32(k+1)/24)
	}
	return append(edges, 47./48, 95./96, 191./192, 383./384, 1)
}()

// eachPoint visits weighted values that stand for each case. Decoding a score is not linear, so those of a mixture are
// its quantiles midway between the meanEdges.
func (d *Distribution) eachPoint(visit func(i int, value, weight float64)) {
	if d.Scale != nil {
		d.search.prepare(d)
		for q, upper := range meanEdges[1:] {
			for i := range d.search.shares {
				d.search.shares[i] = (meanEdges[q] + upper) / 2
			}
			for i, z := range d.search.solve(d) {
				visit(i, d.Scale.Value(float64(z)), float64(upper)-float64(meanEdges[q]))
			}
		}
	}
	for level := range d.Counts {
		for i, chance := range d.Weights.Row(level) {
			visit(i, d.LevelValue(level), float64(chance))
		}
	}
}

// Interval returns the ends of each case's interval at a level, such as 0.9. They are the quantiles at
//
//	tail = Φ(stretch·Φ⁻¹((1 − level)/2))  and  1 − tail
func (d *Distribution) Interval(level float64) (lower, upper []float64) {
	tail := float32(marginal.Phi(d.Stretch * marginal.Probit((1-level)/2)))
	lower, upper = make([]float64, len(d.Rows)), make([]float64, len(d.Rows))
	d.quantiles(lower, tail)
	d.quantiles(upper, 1-tail)
	return lower, upper
}

// quantiles sets, for each case, the value that has a share of the distribution below it.
func (d *Distribution) quantiles(values []float64, share float32) {
	shareOf := func(int) float32 { return share }
	if d.Period > 0 {
		d.cut()
		shareOf = func(i int) float32 { return float32(math.Mod(float64(d.origins[i]+share), 1)) }
	}
	if d.Scale == nil {
		for i := range values {
			values[i] = d.LevelValue(d.pick(i, shareOf(i)))
		}
		return
	}
	d.search.prepare(d)
	for i := range values {
		d.search.shares[i] = shareOf(i)
	}
	for i, z := range d.search.solve(d) {
		values[i] = d.NumberAt(z)
	}
}

// quantileSearch inverts the distribution function of a mixture, for every case at once.
type quantileSearch struct {
	device         *kernel.Device
	invDeviation   kernel.Matrix
	shares, z, cdf []float32
}

// prepare sets 1/s = exp(−½ ln s²).
func (s *quantileSearch) prepare(d *Distribution) {
	if s.device == nil {
		s.device = kernel.NewDevice(1)
	}
	s.shares = nn.Resized(s.shares, d.Variance.Cols)
	s.z = nn.Resized(s.z, d.Variance.Cols)
	s.cdf = nn.Resized(s.cdf, d.Variance.Cols)
	s.invDeviation.Resize(d.Variance.Rows, d.Variance.Cols)
	s.device.Log(s.invDeviation, d.Variance)
	s.device.Combine(s.invDeviation, -0.5, s.invDeviation, 0, d.Variance)
	s.device.Exp(s.invDeviation, s.invDeviation)
}

// solve bisects (−6, 6), to within 10⁻⁴, for each case's z at which
//
//	Σ wₖ Φ((z − μₖ)/sₖ) = share
func (s *quantileSearch) solve(d *Distribution) []float32 {
	clear(s.z)
	for step := float32(3); step > 5e-5; step /= 2 {
		s.device.MixtureCDF(s.cdf, d.Weights, d.Mean, s.invDeviation, s.z)
		for i, below := range s.cdf {
			// The sign is copied, since the CPU could not predict a branch here.
			s.z[i] += math.Float32frombits(math.Float32bits(step) | math.Float32bits(s.shares[i]-below)&(1<<31))
		}
	}
	return s.z
}
