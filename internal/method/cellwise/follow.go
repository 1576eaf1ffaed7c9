package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// followers yields the Gaussians that are measured from the guess. The others stay put, for modes with a fixed place.
func (h *head) followers(yield func(k int) bool) {
	for k := 0; k < h.network.Components && h.column.place >= 0; k += 2 {
		if !yield(k) {
			return
		}
	}
}

// followGuesses turns the followers' outputs from units of the guess N(m, u²) into scores: μ ← m + uμ, s ← us.
func (h *head) followGuesses() {
	const leastVariance = 0.05 * 0.05
	place := h.column.place
	if place < 0 {
		return
	}
	h.centre, h.unit, h.logUnit = h.centre[:0], h.unit[:0], nn.Resized(h.logUnit, len(h.cases))
	for _, at := range h.cases {
		g := &h.rows[at].guess
		h.centre = append(h.centre, g.mean[place])
		h.unit = append(h.unit, float32(math.Sqrt(float64(max(g.variance[place], 0)+leastVariance))))
	}
	d, centre, unit, logUnit := h.device, kernel.Vector(h.centre), kernel.Vector(h.unit), kernel.Vector(h.logUnit)
	d.Log(logUnit, unit)
	_, spreads, means := h.network.mixtureRows(h.column)
	for k := range h.followers {
		spread, mean := kernel.Vector(h.output.Row(spreads.start+k)), kernel.Vector(h.output.Row(means.start+k))
		d.Combine(spread, 1, spread, 1, logUnit)
		d.Multiply(mean, mean, unit, 0)
		d.Combine(mean, 1, mean, 1, centre)
	}
}

// bendToGuesses adds the guess N(m, v) to the terms of a curve, [2z, z²/2], as
// a ratio to the marginal N(0, v₀): mz/v − (1/v − 1/v₀)z²/2.
func (h *head) bendToGuesses(bend kernel.Matrix) {
	const blur = 0.2 // added to both variances, since a level is a coarse score
	place := h.column.place
	if place < 0 {
		return
	}
	linear, square := bend.Row(0), bend.Row(1)
	for i, at := range h.cases {
		g := &h.rows[at].guess
		v, v0 := g.variance[place]+blur, g.covariance[place*(g.size+1)]+blur
		linear[i] += g.mean[place] / v / 2
		square[i] -= 1/v - 1/v0
	}
}
