package codec

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/schema"
)

func (n *number) extent() (observed, allowed interval.Set) {
	return interval.Between(n.Min, n.Max), interval.Between(n.low, n.high)
}

func (n *number) value(cell string) (float64, bool) {
	x, ok := n.read(cell)
	return x, ok && schema.Learnable(x)
}

func (n *number) spell(value float64) string {
	if cell, ok := n.limitAt(value, choice{}); ok {
		if x, ok := n.value(cell); ok && x == value {
			return cell
		}
	}
	if n.Huge == nil && n.onGrid(value) {
		return n.style.FormatExact(roundTo(value, n.style.Places))
	}
	return n.style.Format(value)
}

// onGrid reports whether a float can count the column's last decimals up to x.
func (n *number) onGrid(x float64) bool {
	return !n.style.Single && n.style.Places <= 22 && math.Abs(x)*math.Pow10(n.style.Places) < 1e15
}

func (n *number) snap(part interval.Interval) interval.Interval {
	if !n.onGrid(max(-n.Min, n.Max)) {
		return part
	}
	scale := math.Pow10(n.style.Places)
	part = inward(part, func(x float64) float64 { return x * scale }, func(count float64) float64 { return count / scale })
	return interval.Interval{Low: part.Low / scale, High: part.High / scale}
}

func (n *number) limit(values interval.Set) method.Limit {
	return method.Limit{Values: values.Map(n.encodeInterval)}
}

// encodeInterval keeps the multiples of the step: [⌈low/step⌉ · step, ⌊high/step⌋ · step].
func (n *number) encodeInterval(part interval.Interval) interval.Interval {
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

func (n *number) steps(low, high float64) float64 {
	switch {
	case n.Usual != nil:
		return (high - low) * math.Pow10(n.Usual.Places)
	case n.Step > 0:
		return (high - low) / n.Step
	}
	return math.Inf(1)
}
