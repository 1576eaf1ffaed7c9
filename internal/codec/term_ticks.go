package codec

import "math"

// Ticks restates a number, date or time as a count of the column's smallest steps, such as its months or its cents.
func (t *Term) Ticks(value float64) float64 {
	if m, ok := t.bound.coder.(*moment); ok {
		return m.ticks(value)
	}
	const noise = 1e-6 // of a step, whose multiples are not quite the decimals that they stand for
	ticks := value / t.tick()
	if math.Abs(ticks-math.Round(ticks)) < noise {
		return math.Round(ticks)
	}
	return ticks
}

// AtTicks inverts Ticks, even outside the column's range.
func (t *Term) AtTicks(ticks float64) float64 {
	if m, ok := t.bound.coder.(*moment); ok {
		return m.secondsAt(math.Round(ticks))
	}
	return ticks * t.tick()
}

// tick is a power of two for numbers that use every digit of a float, so that dividing by it loses none.
func (t *Term) tick() float64 {
	n := t.bound.coder.(*number)
	if n.Step > 0 {
		return n.Step
	}
	const bits = 30
	_, exponent := math.Frexp(n.Max/2 - n.Min/2)
	return math.Ldexp(1, exponent-bits)
}
