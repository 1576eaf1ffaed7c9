package method

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/marginal"
)

// truncation is the part of one case's distribution that lies within a limit.
type truncation struct {
	*marginal.Domain
	pieces []piece
	mass   float64
}

// piece is a level, a spike, or the part of a Gaussian between two normal scores.
type piece struct {
	mass            float64
	value           float64 // of a level or a spike
	mean, deviation float64
	interval.Interval
}

// set truncates case i.
func (t *truncation) set(d *Distribution, i int, limit Limit) {
	*t = truncation{Domain: d.Domain, pieces: t.pieces[:0]}
	if d.Scale == nil {
		t.addLevels(d, i, limit)
	} else {
		t.addComponents(d, i, limit.Values)
	}
}

func (t *truncation) add(p piece) {
	if p.mass > 0 {
		t.pieces = append(t.pieces, p)
		t.mass += p.mass
	}
}

func (t *truncation) addLevels(d *Distribution, i int, limit Limit) {
	for level := range d.Counts {
		p := piece{mass: float64(d.Weight(level, i)), value: d.LevelValue(level)}
		if level == len(d.Counts)-1 && limit.LastShare > 0 {
			p.mass *= limit.LastShare
		}
		if limit.Values.Has(p.value) {
			t.add(p)
		}
	}
}

func (t *truncation) addComponents(d *Distribution, i int, allowed interval.Set) {
	for k := d.Gaussians; k < d.Weights.Rows; k++ {
		value := d.Spike(k, i)
		if allowed.Has(value) {
			t.add(piece{mass: float64(d.Weight(k, i)), value: value})
		}
	}
	for _, values := range allowed {
		scores := d.Scores(values)
		for k := range d.Gaussians {
			mean, variance := d.Component(k, i)
			p := piece{mean: float64(mean), deviation: math.Sqrt(float64(variance)), Interval: scores}
			p.mass = float64(d.Weight(k, i)) * p.shareBelow(scores.High)
			t.add(p)
		}
	}
}

// shareBelow is the part of the whole Gaussian that lies within the piece and below z:
//
//	Φ((z − μ)/s) − Φ((low − μ)/s)
func (p piece) shareBelow(z float64) float64 {
	low := (p.Low - p.mean) / p.deviation
	high := (min(max(z, p.Low), p.High) - p.mean) / p.deviation
	if low > 0 { // Φ is precise in its lower tail
		low, high = -high, -low
	}
	return marginal.Phi(high) - marginal.Phi(low)
}

// draw picks a piece by one uniform number, and a place in it by another.
func (t *truncation) draw(u, v float64) float64 {
	var p piece
	u *= t.mass
	for _, p = range t.pieces {
		u -= p.mass
		if u < 0 {
			break
		}
	}
	if p.deviation == 0 {
		return p.value
	}
	share := v * p.shareBelow(p.High)
	return t.NumberAt(bisect(func(z float64) bool { return p.shareBelow(z) < share }))
}

// median is the likeliest level if levels have no order.
func (t *truncation) median() float64 {
	if t.Scale != nil {
		return t.NumberAt(bisect(func(z float64) bool { return t.massBelow(z) < t.mass/2 }))
	}
	if t.HasOrder() {
		return t.draw(0.5, 0)
	}
	var best piece
	for _, p := range t.pieces {
		if p.mass > best.mass {
			best = p
		}
	}
	return best.value
}

func (t *truncation) massBelow(z float64) (mass float64) {
	value := t.Scale.Value(z)
	for _, p := range t.pieces {
		if p.deviation > 0 {
			mass += p.mass * p.shareBelow(z) / p.shareBelow(p.High)
		} else if p.value <= value {
			mass += p.mass
		}
	}
	return mass
}

// bisect finds where in (−8, 8) a score stops being too low, to within 10⁻⁶.
func bisect(tooLow func(z float64) bool) float32 {
	z := 0.0
	for step := 4.0; step > 5e-7; step /= 2 {
		if tooLow(z) {
			z += step
		} else {
			z -= step
		}
	}
	return float32(z)
}
