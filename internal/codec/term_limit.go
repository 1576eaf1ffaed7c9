package codec

import (
	"math"
	"time"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
)

func seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// ticks converts Unix seconds to the column's own count, which need not be whole.
func (m *moment) ticks(value float64) float64 {
	whole := math.Floor(value)
	return m.count(m.local(time.Unix(int64(whole), int64(math.Round((value-whole)*1e9)))))
}

func (m *moment) secondsAt(ticks float64) float64 {
	return seconds(m.at(ticks))
}

// onGrid reports whether a float can count the column's last decimals up to x.
func (n *number) onGrid(x float64) bool {
	return !n.style.Single && n.style.Places <= 22 && math.Abs(x)*math.Pow10(n.style.Places) < 1e15
}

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

func same(x float64) float64 { return x }

// Snap narrows a set to the values that the column can spell, within its Bounds.
func (t *Term) Snap(values interval.Set) interval.Set {
	count, point := same, same
	switch coder := t.bound.coder.(type) {
	case *moment:
		count, point = coder.ticks, coder.secondsAt
	case *number:
		if !coder.onGrid(max(-coder.Min, coder.Max)) {
			return values.Intersect(t.Bounds)
		}
		scale := math.Pow10(coder.style.Places)
		count, point = func(x float64) float64 { return x * scale }, func(n float64) float64 { return n / scale }
	}
	return values.Intersect(t.Bounds).Map(func(part interval.Interval) interval.Interval {
		part = inward(part, count, point)
		return interval.Interval{Low: point(part.Low), High: point(part.High)}
	})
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
	if l, ok := t.bound.coder.(*levels); ok && len(l.Tail) > 0 {
		return interval.Between(float64(l.own()), float64(len(l.Names)-1))
	}
	return nil
}

// Limit restates snapped values within the Range as the plain values of a
// cell. They are none if the method's grid is coarser, and misses them all.
func (t *Term) Limit(values interval.Set) method.Limit {
	limit := method.Limit{Cell: t.Cell}
	convert := func(part interval.Interval) interval.Interval { return part }
	switch coder := t.bound.coder.(type) {
	case *levels:
		if values = values.Intersect(t.Range); len(coder.Tail) > 0 {
			own, rows := float64(coder.own()), coder.tailRows(values.Intersect(t.Pool()))
			limit.LastShare = float64(rows) / float64(coder.cumulative[len(coder.Tail)-1])
			convert = func(part interval.Interval) interval.Interval {
				return interval.Interval{Low: min(part.Low, own), High: min(part.High, own)}
			}
		}
	case *moment:
		convert = func(part interval.Interval) interval.Interval { return inward(part, coder.ticks, coder.secondsAt) }
	case *number:
		convert = coder.cellsOf
	}
	limit.Values = values.Map(convert)
	return limit
}

func (n *number) cellsOf(part interval.Interval) interval.Interval {
	if n.Huge != nil {
		median, _ := n.Huge.Median.Float64()
		return interval.Interval{Low: part.Low - median, High: part.High - median}
	}
	if n.Step == 0 {
		return part
	}
	const slack = 1e-3 // of a step, whose multiples are not quite the decimals that they stand for
	low, high := math.Ceil(part.Low/n.Step-slack)*n.Step, math.Floor(part.High/n.Step+slack)*n.Step
	if low > high {
		return interval.Interval{Low: low, High: high}
	}
	return interval.Interval{Low: low - slack*n.Step, High: high + slack*n.Step}
}

// tailRows counts the source's rows that had these levels of the tail.
func (l *levels) tailRows(names interval.Set) (rows uint64) {
	for _, part := range names {
		first, last := int(part.Low)-l.own(), int(part.High)-l.own()
		rows += l.cumulative[last] - l.cumulative[first] + uint64(l.Tail[first])
	}
	return rows
}

// Decode spells a plain value as one of the allowed values, which are snapped.
// A key draws a pooled level by its frequency; 0 takes the commonest.
func (t *Term) Decode(plain float64, allowed interval.Set, key uint64) string {
	l, hasLevels := t.bound.coder.(*levels)
	if pool := allowed.Intersect(t.Pool()); hasLevels && len(pool) > 0 && plain >= float64(l.own()) {
		row := key % l.tailRows(pool)
		for _, part := range pool {
			if rows := l.tailRows(interval.Set{part}); row >= rows {
				row -= rows
				continue
			}
			before := l.cumulative[int(part.Low)-l.own()] - uint64(l.Tail[int(part.Low)-l.own()])
			return l.decode(plain, chance{before + row, true})
		}
	}
	cell := t.bound.around(t.bound.coder.decode(plain, chance{}))
	if value := t.Read(cell); !allowed.Has(value) {
		return t.Spell(allowed.Nearest(value))
	}
	return cell
}

// Isolate readies a row of plain values for drawing one cell again, given the
// others. It returns the limit as a method sees it, and the way back to a plain value.
func (c *Codec) Isolate(row []float64, limit method.Limit) (method.Limit, func(float64) float64) {
	origin, sign := 0.0, 1.0
	row[limit.Cell] = math.NaN()
	for _, s := range c.data.Spans {
		if s.anchor == limit.Cell && !math.IsNaN(row[s.end]) {
			limit.Cell, origin, sign = s.end, row[s.end], -1
			break
		}
	}
	c.toDistances(row, make([]bool, len(row)))
	for _, s := range c.data.Spans {
		if s.end == limit.Cell && sign > 0 {
			if math.IsNaN(row[s.anchor]) {
				row[s.anchor] = limit.Values.Hull().Low/2 + limit.Values.Hull().High/2 - s.Median
			}
			origin = row[s.anchor]
		}
	}
	limit.Values = limit.Values.Map(func(part interval.Interval) interval.Interval {
		a, b := sign*(part.Low-origin), sign*(part.High-origin)
		return interval.Interval{Low: min(a, b), High: max(a, b)}
	})
	return limit, func(drawn float64) float64 { return origin + sign*drawn }
}
