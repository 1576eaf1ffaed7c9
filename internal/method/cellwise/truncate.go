package cellwise

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
)

// FillWithin implements method.Truncator.
func (s *sampler) FillWithin(cells encoded.Cells, limits []method.Limit, keys []uint64, masses []float64) {
	wanted, drawn := make([]bool, len(cells.Values)), keys != nil
	for i, limit := range limits {
		wanted[i*cells.Width+limit.Cell] = true
	}
	if !drawn {
		keys = make([]uint64, len(limits))
	}
	s.load(cells, wanted, keys)
	s.askForGaps()
	s.run()
	var cut truncation
	for j := range s.eachHead {
		for i, row := range s.head.cases {
			limit, stream := limits[row], s.streams[row]
			cut.set(&s.head, i, limit)
			var value float64
			if drawn {
				value = cut.draw(stream.Float64(), stream.Float64())
			} else {
				value = cut.middle()
			}
			s.values[row][j], masses[row] = limit.Values.Nearest(value), cut.mass
		}
	}
}

// truncation is what lies within a limit of one case's distribution.
type truncation struct {
	column *column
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

func (t *truncation) add(p piece) {
	if p.mass > 0 {
		t.pieces, t.mass = append(t.pieces, p), t.mass+p.mass
	}
}

func (t *truncation) set(h *head, i int, limit method.Limit) {
	c := h.column
	t.column, t.pieces, t.mass = c, t.pieces[:0], 0
	if c.Scale == nil {
		for level := range c.Counts {
			p := piece{mass: float64(at(h.weights, level, i)), value: c.levelValue(level)}
			if level == len(c.Counts)-1 && limit.LastShare > 0 {
				p.mass *= limit.LastShare
			}
			if limit.Values.Has(p.value) {
				t.add(p)
			}
		}
		return
	}
	gaussians := h.network.Components
	for k := gaussians; k < h.weights.Rows; k++ {
		if value, _ := h.spike(k, i); limit.Values.Has(value) {
			t.add(piece{mass: float64(at(h.weights, k, i)), value: value})
		}
	}
	for _, values := range limit.Values {
		scores := c.scoresOf(values)
		for k := range gaussians {
			mean, variance := h.component(k, i)
			p := piece{mean: float64(mean), deviation: math.Sqrt(float64(variance)), Interval: scores}
			p.mass = float64(at(h.weights, k, i)) * p.shareBelow(scores.High)
			t.add(p)
		}
	}
}

// scoresOf returns the normal scores that decode to the values, once rounded.
func (c *column) scoresOf(values interval.Interval) interval.Interval {
	const least = 1e-9 // so that a single value has a mass, in proportion to its density
	low, high := c.rankEdge(values.Low-c.spec.Step/2, c.Scale.Low), c.rankEdge(values.High+c.spec.Step/2, c.Scale.High)
	if knots := c.Scale.Values; values.Low <= knots[0] {
		low = 0
	}
	if knots := c.Scale.Values; values.High >= knots[len(knots)-1] {
		high = 1
	}
	return interval.Interval{Low: marginal.Probit(max(low-least, 0)), High: marginal.Probit(min(high+least, 1))}
}

// rankEdge is the rank of x, or the given edge of the ranks that it owns.
func (c *column) rankEdge(x float64, edges []int) float64 {
	if knot, found := slices.BinarySearch(c.Scale.Values, x); found {
		return float64(edges[knot]) / float64(c.Scale.Total)
	}
	return c.Scale.Rank(x)
}

// shareBelow is the part of the whole Gaussian that lies between the piece's start and z.
func (p piece) shareBelow(z float64) float64 {
	low, high := (p.Low-p.mean)/p.deviation, (min(max(z, p.Low), p.High)-p.mean)/p.deviation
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
		if u -= p.mass; u < 0 {
			break
		}
	}
	if p.deviation == 0 {
		return p.value
	}
	share := v * p.shareBelow(p.High)
	return t.column.numberAt(bisect(func(z float64) bool { return p.shareBelow(z) < share }))
}

// middle is the median, or the likeliest level if levels have no order.
func (t *truncation) middle() float64 {
	c := t.column
	if c.Scale != nil {
		return c.numberAt(bisect(func(z float64) bool { return t.massBelow(z) < t.mass/2 }))
	}
	if c.ordered() {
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
	value := t.column.Scale.Value(z)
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
