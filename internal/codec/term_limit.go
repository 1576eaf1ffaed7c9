package codec

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
)

// inward narrows an interval to the points of a grid, and returns their counts.
func inward(part interval.Interval, count, point func(float64) float64) interval.Interval {
	low, high := math.Round(count(part.Low)), math.Round(count(part.High))
	if point(low) < part.Low {
		low++
	}
	if point(high) > part.High {
		high--
	}
	return interval.Interval{Low: low, High: high}
}

// Snap narrows a set to the values that the column can spell, within its Bounds.
func (t *Term) Snap(values interval.Set) interval.Set {
	if t.bound.coder == nil { // an identifier, which a rule may tie to a date
		return values
	}
	return values.Intersect(t.Bounds).Map(t.bound.coder.snap)
}

// Precision is the unit of a number's last decimal, and the relative error
// of its binary form. A date, a time or a level has no unit.
func (t *Term) Precision() (unit, noise float64) {
	const double, printed, single = 1e-15, 2e-14, 3e-7
	n, isNumber := t.bound.coder.(*number)
	switch {
	case !isNumber:
		return 0, double
	case n.style.Single:
		return 0, single
	case !n.onGrid(max(-n.Min, n.Max)):
		return math.Pow10(-n.style.Places), printed
	}
	return math.Pow10(-n.style.Places), double
}

// TooLong reports whether the column's numbers have more digits than a value holds.
func (t *Term) TooLong() bool {
	n, isNumber := t.bound.coder.(*number)
	return isNumber && n.Huge != nil
}

// Pool holds the levels that a method sees as one.
func (t *Term) Pool() interval.Set {
	if l, ok := t.bound.coder.(*levels); ok {
		return l.tail()
	}
	return nil
}

// Limit restates snapped values within the Range as the plain values of a
// feature. They are none if the method's grid is coarser, and misses them all.
func (t *Term) Limit(values interval.Set) method.Limit {
	limit := t.bound.coder.limit(values)
	limit.Cell = t.Feature
	if t.turn != nil {
		limit.Values = t.turn.values(limit.Values)
	}
	return limit
}

// Decode spells a plain value as one of the allowed values, which are snapped.
// A key draws a pooled level by its frequency; 0 takes the commonest.
func (t *Term) Decode(plain float64, allowed interval.Set, key uint64) string {
	pool := allowed.Intersect(t.Pool())
	if l, ok := t.bound.coder.(*levels); ok && len(pool) > 0 && plain >= float64(l.own()) {
		return l.drawPooled(pool, key)
	}
	if m, ok := t.bound.coder.(*moment); ok && m.Cycles != nil {
		plain = m.open(plain, m.limit(allowed).Values)
	}
	cell := t.Padded(t.bound.coder.decode(plain, choice{}))
	value := t.Read(cell)
	if !allowed.Has(value) {
		return t.Spell(allowed.Nearest(value))
	}
	return cell
}
