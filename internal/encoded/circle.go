package encoded

import "math"

// Near moves x by whole periods, to within half of one from a centre. Without a Period it returns x.
func (c Column) Near(x, centre float64) float64 {
	if c.Period == 0 {
		return x
	}
	return x - c.Period*math.RoundToEven((x-centre)/c.Period)
}

// Covers reports whether x lies in an interval, which wraps around if lower is the greater.
func Covers(lower, upper, x float64) bool {
	if lower > upper {
		return x >= lower || x <= upper
	}
	return lower <= x && x <= upper
}

// A Direction sums points on a circle, as vectors.
type Direction struct{ x, y float64 }

// Add adds a value with a weight.
func (d *Direction) Add(value, period, weight float64) {
	sin, cos := math.Sincos(2 * math.Pi * value / period)
	d.x += weight * cos
	d.y += weight * sin
}

// Mean is the value at which the sum points, within half a period of 0.
func (d Direction) Mean(period float64) float64 { return math.Atan2(d.y, d.x) * period / (2 * math.Pi) }

// Unwrap moves values next to their mean direction, so that they can be ranked and averaged.
func (c Column) Unwrap(values []float64) {
	if c.Period == 0 {
		return
	}
	var sum Direction
	for _, x := range values {
		sum.Add(x, c.Period, 1)
	}
	centre := sum.Mean(c.Period)
	for i, x := range values {
		values[i] = c.Near(x, centre)
	}
}
