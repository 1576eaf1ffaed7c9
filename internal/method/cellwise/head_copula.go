package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// relativeComponents yields the Gaussians whose outputs are relative to the copula's prediction.
// The other half are absolute, which suits a mode that has a fixed place.
func (h *head) relativeComponents(yield func(k int) bool) {
	for k := 0; k < h.Gaussians && h.column.place >= 0; k += 2 {
		if !yield(k) {
			return
		}
	}
}

// scaleByCopula turns relative outputs into normal scores, given the copula's prediction N(m, v):
//
//	μ ← m + u·μ,  ln s ← ln s + ln u,  where u = √(v + 0.05²)
func (h *head) scaleByCopula() {
	const leastVariance = 0.05 * 0.05
	place := h.column.place
	if place < 0 {
		return
	}
	h.centre = nn.Resized(h.centre, len(h.cases))
	h.unit = nn.Resized(h.unit, len(h.cases))
	h.logUnit = nn.Resized(h.logUnit, len(h.cases))
	for i, at := range h.cases {
		g := &h.rows[at].copula
		h.centre[i] = g.mean[place]
		h.unit[i] = float32(math.Sqrt(float64(max(g.variance[place], 0) + leastVariance)))
	}
	d, centre, unit, logUnit := h.device, kernel.Vector(h.centre), kernel.Vector(h.unit), kernel.Vector(h.logUnit)
	d.Log(logUnit, unit)
	_, logDeviations, means := h.network.mixtureRows(h.column)
	for k := range h.relativeComponents {
		logDeviation := kernel.Vector(h.output.Row(logDeviations.start + k))
		mean := kernel.Vector(h.output.Row(means.start + k))
		d.Combine(logDeviation, 1, logDeviation, 1, logUnit)
		d.Multiply(mean, mean, unit, 0)
		d.Combine(mean, 1, mean, 1, centre)
	}
}

// addCopulaRatio adds each case's logRatio to the coefficients of its ordered levels.
func (h *head) addCopulaRatio(coefficients kernel.Matrix) {
	place := h.column.place
	if place < 0 {
		return
	}
	linear, square := coefficients.Row(0), coefficients.Row(1)
	for i, at := range h.cases {
		a, b := h.rows[at].copula.logRatio(place)
		linear[i] += a
		square[i] += b
	}
}

// logRatio gives, as coefficients of the basis [2z, z²/2], the log ratio of a place's prediction N(m, v) to its marginal N(0, v₀):
//
//	m·z/v − (1/v − 1/v₀)·z²/2
func (g *conditional) logRatio(place int) (linear, square float32) {
	const blur = 0.2 // added to both variances, since a level is a coarse score
	v, v0 := g.variance[place]+blur, g.covariance[place*(g.size+1)]+blur
	return g.mean[place] / v / 2, 1/v0 - 1/v
}
