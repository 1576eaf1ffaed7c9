package rule

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/interval"
)

// expression is a part of a statement that has a value. Its arithmetic is on intervals.
type expression interface {
	evaluate(row []value) value
	// count is how often a column occurs in it.
	count(column int) int
	// invert returns the values of a column, which occurs once, that can put the expression in a set.
	invert(column int, row []value, target interval.Set) interval.Set
}

type constant float64

func (c constant) evaluate([]value) value { return exactly(float64(c)) }

func (constant) count(int) int { return 0 }

func (constant) invert(int, []value, interval.Set) interval.Set { return interval.All }

// variable is a column's value. Levels, if set, has what each level stands for.
type variable struct {
	column int
	levels []float64
}

func (c variable) evaluate(row []value) value {
	v := row[c.column]
	switch {
	case c.levels == nil || v.isGap():
		return v
	case v.Low == v.High:
		v.Interval = exactly(c.levels[int(v.Low)]).Interval
	default:
		v.Interval = interval.Interval{Low: slices.Min(c.levels), High: slices.Max(c.levels)}
	}
	return v
}

func (c variable) count(column int) int {
	if c.column == column {
		return 1
	}
	return 0
}

func (c variable) invert(_ int, _ []value, target interval.Set) interval.Set {
	if c.levels == nil {
		return target
	}
	return interval.Indices(len(c.levels), func(i int) bool { return target.Has(c.levels[i]) })
}

// operation is an operator or a function of two quantities.
type operation struct {
	name        string
	left, right expression
}

func (o operation) count(column int) int { return o.left.count(column) + o.right.count(column) }

func (o operation) evaluate(row []value) value {
	left, right := o.left.evaluate(row), o.right.evaluate(row)
	if left.isGap() || right.isGap() || o.divides() && right.isKnown() && right.Low == 0 {
		return gap
	}
	return value{operate(o.name, left.Interval, right.Interval), left.mayBeGap || right.mayBeGap}
}

func (o operation) divides() bool { return o.name == "/" || o.name == "%" }

// operate returns an interval that covers every result. The right operand of
// round, floor and ceil is a power of ten, and abs has none.
func operate(name string, a, b interval.Interval) interval.Interval {
	corners := func(f func(x, y float64) float64) interval.Interval {
		p, q, r, s := f(a.Low, b.Low), f(a.Low, b.High), f(a.High, b.Low), f(a.High, b.High)
		low := min(p, q, r, s)
		if !math.IsNaN(low) {
			return interval.Interval{Low: low, High: max(p, q, r, s)}
		}
		return anything.Interval
	}
	points := a.Low == a.High && b.Low == b.High
	switch {
	case name == "abs":
		return interval.Interval{Low: max(a.Low, -a.High, 0), High: max(-a.Low, a.High)}
	case name == "**" && a.Low >= 0 && b.Low == b.High && b.Low > 0: // it rises with a
	case name == "/" && b.Low <= 0 && b.High >= 0, (name == "%" || name == "**") && !points:
		return anything.Interval
	}
	return corners(operators[name])
}

// nudge keeps 1.005 × 100, which is a little short in binary, from rounding down.
const nudge = 1 + 1e-14

var operators = map[string]func(x, y float64) float64{
	"+":     func(x, y float64) float64 { return x + y },
	"-":     func(x, y float64) float64 { return x - y },
	"*":     func(x, y float64) float64 { return x * y },
	"/":     func(x, y float64) float64 { return x / y },
	"%":     remainder,
	"**":    math.Pow,
	"min":   math.Min,
	"max":   math.Max,
	"round": func(x, scale float64) float64 { return math.Round(x*scale*nudge) / scale },
	"floor": func(x, scale float64) float64 { return math.Floor(max(x*scale*nudge, x*scale/nudge)) / scale },
	"ceil":  func(x, scale float64) float64 { return math.Ceil(min(x*scale*nudge, x*scale/nudge)) / scale },
}

var inverses = map[string]string{"+": "-", "-": "+", "*": "/", "/": "*"}

// remainder is that of decimals: 0.15 % 0.05 is 0, whatever their binary forms leave.
//
//	x % y = x − y · ⌊x/y⌋
func remainder(x, y float64) float64 {
	steps := x / y
	if math.Abs(steps-math.Round(steps)) <= 1e-14*math.Abs(steps) {
		return 0
	}
	return x - y*math.Floor(steps)
}

func (o operation) invert(column int, row []value, target interval.Set) interval.Set {
	inner, outer, onLeft := o.left, o.right, o.left.count(column) > 0
	if !onLeft {
		inner, outer = outer, inner
	}
	other := outer.evaluate(row).Interval
	switch o.name {
	case "+", "-", "*", "/":
		target = target.Map(func(part interval.Interval) interval.Interval {
			if onLeft || o.name == "+" || o.name == "*" {
				return operate(inverses[o.name], part, other)
			}
			return operate(o.name, other, part)
		})
	case "abs":
		target = target.Intersect(interval.Between(0, math.Inf(1)))
		target = target.Union(negated(target))
	case "round":
		target = target.Map(func(part interval.Interval) interval.Interval {
			scale := other.Low
			return interval.Interval{Low: (math.Ceil(part.Low*scale) - 0.5) / scale, High: (math.Floor(part.High*scale) + 0.499999) / scale}
		})
	case "floor":
		target = target.Map(func(part interval.Interval) interval.Interval {
			scale := other.Low
			return interval.Interval{Low: math.Ceil(part.Low*scale) / scale, High: (math.Floor(part.High*scale) + 1 - 1e-9) / scale}
		})
	case "**":
		target = roots(other, target, onLeft)
	case "%":
		target = nearbyMultiples(inner.evaluate(row), other, target, onLeft)
	default:
		return interval.All
	}
	return inner.invert(column, row, target)
}

// roots solves x ** power for x, or not at all. Only a whole power has negative roots.
//
//	xᵖ ∈ [a, b]  ⇔  x ∈ [a^(1/p), b^(1/p)],  for x ≥ 0
func roots(power interval.Interval, target interval.Set, isBase bool) interval.Set {
	if !isBase || power.Low != power.High || power.Low <= 0 {
		return interval.All
	}
	positive := func(target interval.Set) interval.Set {
		return target.Intersect(interval.Between(0, math.Inf(1))).Map(func(part interval.Interval) interval.Interval {
			return interval.Interval{Low: math.Pow(part.Low, 1/power.Low) / nudge, High: math.Pow(part.High, 1/power.Low) * nudge}
		})
	}
	switch math.Mod(power.Low, 2) {
	case 0:
		return positive(target).Union(negated(positive(target)))
	case 1:
		return positive(target).Union(negated(positive(negated(target))))
	}
	return positive(target)
}

func negated(s interval.Set) interval.Set {
	return s.Map(func(part interval.Interval) interval.Interval {
		return interval.Interval{Low: -part.High, High: -part.Low}
	})
}

// nearbyMultiples solves x % step for the periods around x, or not at all if x is not known.
//
//	x = k · step + remainder,  k = ⌊x/step⌋ + {−1, 0, 1}
func nearbyMultiples(x value, step interval.Interval, remainders interval.Set, isDividend bool) interval.Set {
	if !isDividend || !x.isKnown() || step.Low != step.High || step.Low <= 0 {
		return interval.All
	}
	var parts []interval.Interval
	for period := -1.0; period <= 1; period++ {
		start := (math.Floor(x.Low/step.Low) + period) * step.Low
		for _, part := range remainders.Intersect(interval.Between(-step.Low/2, step.Low)) {
			parts = append(parts, interval.Interval{Low: start + part.Low, High: start + part.High})
		}
	}
	return interval.Merge(parts)
}
