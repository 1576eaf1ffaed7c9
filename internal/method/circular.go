package method

import (
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/nn"
)

// directions sets each case's mean direction, in a column that has a Period.
func (d *Distribution) directions(values []float64) {
	sums := make([]encoded.Direction, len(values))
	d.eachPoint(func(i int, value, weight float64) { sums[i].Add(value, d.Period, weight) })
	for i, sum := range sums {
		values[i] = sum.Mean(d.Period)
	}
}

// cut opens each case's circle opposite its mean direction, and notes the share of the case
// that lies below that point. Quantiles then count from there, and go on past the column's end.
func (d *Distribution) cut() {
	points := make([]float64, len(d.Rows))
	d.directions(points)
	d.origins = nn.Resized(d.origins, len(points))
	clear(d.origins)
	for i, x := range points {
		points[i] = d.Wrap(x + d.Period/2)
	}
	if d.Scale == nil {
		d.eachPoint(func(i int, value, weight float64) {
			if value < points[i] {
				d.origins[i] += float32(weight)
			}
		})
		return
	}
	s, knots := &d.search, d.Scale.Values
	for i, x := range points {
		s.z[i] = float32(d.Scale.Score(x))
	}
	s.device.MixtureCDF(s.cdf, d.Weights, d.Mean, s.invDeviation, s.z)
	for i, x := range points {
		if x > knots[0] && x < knots[len(knots)-1] {
			d.origins[i] = s.cdf[i]
		}
	}
}
