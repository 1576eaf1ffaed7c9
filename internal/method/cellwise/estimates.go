package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// medians gives each case's median, or its likeliest level if levels have no order.
func (h *head) medians(values []float64) {
	c := h.column
	if c.Scale != nil {
		h.search.prepare(h)
		for i, z := range h.search.solve(h, 0.5) {
			values[i] = c.numberAt(z)
		}
		return
	}
	for i := range values {
		if c.ordered() {
			values[i] = c.levelValue(h.pick(i, 0.5))
		} else {
			values[i] = c.levelValue(h.likeliest(i))
		}
	}
}

// means gives each case's mean, or its likeliest level if levels have no order.
// A number's is that of evenly spaced quantiles, since decoding is not linear.
func (h *head) means(values []float64) {
	const quantiles = 24
	c := h.column
	if !c.ordered() {
		h.medians(values)
		return
	}
	clear(values)
	if c.Scale != nil {
		h.search.prepare(h)
		for q := range quantiles {
			for i, z := range h.search.solve(h, (float32(q)+0.5)/quantiles) {
				values[i] += c.Scale.Value(float64(z)) / quantiles
			}
		}
	}
	for level := range c.Counts {
		for i, chance := range h.weights.Row(level) {
			values[i] += float64(chance) * c.levelValue(level)
		}
	}
	for i, mean := range values {
		values[i] = c.valid(mean)
	}
}

// draw samples one case's value.
func (h *head) draw(i int, stream *random.Stream) float64 {
	k := h.pick(i, stream.Float32())
	if h.column.Scale == nil {
		return h.column.levelValue(k)
	}
	if value, ok := h.spike(k, i); ok {
		return value
	}
	mean, variance := h.component(k, i)
	return h.column.numberAt(mean + float32(math.Sqrt(float64(variance)))*stream.Normal())
}

// pick returns the level or component at which a case's weights first add up to more than a share.
func (h *head) pick(i int, share float32) int {
	for k := range h.weights.Rows {
		if share -= at(h.weights, k, i); share < 0 {
			return k
		}
	}
	return h.likeliest(i) // rounding left the sum short of 1
}

func (h *head) likeliest(i int) int {
	best := 0
	for k := range h.weights.Rows {
		if at(h.weights, k, i) > at(h.weights, best, i) {
			best = k
		}
	}
	return best
}

// quantileSearch inverts the distribution function of a number's head at σ = ∞.
type quantileSearch struct {
	invDeviation kernel.Matrix
	z, cdf       []float32
}

func (s *quantileSearch) prepare(h *head) {
	d, variance := h.device, h.prior.Variance
	s.z, s.cdf = nn.Resized(s.z, variance.Cols), nn.Resized(s.cdf, variance.Cols)
	s.invDeviation.Resize(variance.Rows, variance.Cols)
	d.Log(s.invDeviation, variance)
	d.Combine(s.invDeviation, -0.5, s.invDeviation, 0, variance)
	d.Exp(s.invDeviation, s.invDeviation)
}

// solve bisects for each case's z in (−6, 6), to within 10⁻⁴.
func (s *quantileSearch) solve(h *head, share float32) []float32 {
	clear(s.z)
	for step := float32(3); step > 5e-5; step /= 2 {
		h.device.MixtureCDF(s.cdf, h.weights, h.prior.Mean, s.invDeviation, s.z)
		for i, below := range s.cdf {
			// The sign is copied, since a branch here would be a coin toss.
			s.z[i] += math.Float32frombits(math.Float32bits(step) | math.Float32bits(share-below)&(1<<31))
		}
	}
	return s.z
}
