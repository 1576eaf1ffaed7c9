package rule

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
)

// comparison states that left = right, or that left ≤ right.
type comparison struct {
	left, right expression
	equal       bool
	// The sides may differ by a slack: rounding, plus noise times their size.
	rounding, noise float64
	columns         []int
}

// slack is how far the sides may differ, given what they are or should be:
//
//	slack = rounding + noise · (size(left) + size(right) + Σ |side|)
func (c comparison) slack(row []value, sides ...value) float64 {
	if c.noise == 0 {
		return 0
	}
	size := sizeOf(c.left, row) + sizeOf(c.right, row)
	for _, side := range sides {
		size += side.size()
	}
	return c.rounding + c.noise*size
}

// sizeOf is what an expression's binary noise is in proportion to. A difference has that of its terms, and a ratio of large numbers has little.
func sizeOf(q expression, row []value) float64 {
	o, isOperation := q.(operation)
	if !isOperation || o.name == "**" {
		return q.evaluate(row).size()
	}
	left, right := sizeOf(o.left, row), sizeOf(o.right, row)
	switch o.name {
	case "*":
		return 2 * left * right
	case "/":
		return 2 * left * operation{"/", constant(1), o.right}.evaluate(row).size()
	}
	return left + right
}

// size is 0 for a gap, and for a value without bounds.
func (v value) size() float64 {
	x := max(-v.Low, v.High)
	if x < math.Inf(1) {
		return x
	}
	return 0
}

func (c comparison) evaluate(row []value) truthRange {
	left, right := c.left.evaluate(row), c.right.evaluate(row)
	if left.isGap() || right.isGap() {
		return truthRange{}
	}
	slack := c.slack(row, left, right)
	mayPass, mayFail := left.Low <= right.High+slack, left.High > right.Low+slack
	if c.equal {
		mayPass = mayPass && right.Low <= left.High+slack
		mayFail = mayFail || right.High > left.Low+slack
	}
	return possibleTruths(mayPass, mayFail, left.mayBeGap || right.mayBeGap)
}

func (c comparison) solve(column int, row []value, g goal) interval.Set {
	onLeft, onRight := c.left.count(column), c.right.count(column)
	if onLeft+onRight == 0 {
		return allOrNone(g.allows(c.evaluate(row)))
	}
	for _, other := range c.columns {
		v := row[other]
		if other != column && (v.isGap() || v.mayBeGap && g.truth == unknown) {
			return allOrNone(g.truth == unknown)
		}
	}
	if onLeft+onRight > 1 {
		return c.solveLinear(column, row, g)
	}
	side, other := c.left, c.right
	if onLeft == 0 {
		side, other = other, side
	}
	v := other.evaluate(row)
	if v.isGap() {
		return allOrNone(g.truth == unknown)
	}
	restore := replace(row, column, exactly(0))
	slack := c.slack(row, v, v)
	restore()
	return side.invert(column, row, c.sideValues(v.Interval, slack, onLeft > 0, g.atLeast))
}

// sideValues returns what one side can be, for the predicate to pass or to fail, given the other.
func (c comparison) sideValues(other interval.Interval, slack float64, isLeft, pass bool) interval.Set {
	low, high := other.Low-slack, other.High+slack
	if !pass { // it can fail unless it passes for every value of the other side
		low = other.High - slack
		high = other.Low + slack
	}
	if !c.equal && isLeft {
		low = math.Inf(-1)
	} else if !c.equal {
		high = math.Inf(1)
	}
	if pass {
		return interval.Between(low, high)
	}
	return interval.Between(low, high).Complement()
}

// solveLinear handles a column that occurs several times, as in total = net + net × rate,
// if the difference of the sides is a straight line in it. Two points give the line:
//
//	d(x) = d(0) + x · (d(far) − d(0)) / far
func (c comparison) solveLinear(column int, row []value, g goal) interval.Set {
	difference := operation{"-", c.left, c.right}
	if degree(difference, column) > 1 {
		return interval.All
	}
	defer replace(row, column, exactly(0))()
	start := difference.evaluate(row)
	slack, far := c.slack(row, start, start), max(1, math.Abs(start.Low))
	row[column] = exactly(far)
	end := difference.evaluate(row)
	if !start.isKnown() || !end.isKnown() || start == end {
		return interval.All
	}
	line := operation{"+", operation{"*", variable{column: column}, constant((end.Low - start.Low) / far)}, constant(start.Low)}
	return line.invert(column, row, c.sideValues(exactly(0).Interval, slack, true, g.atLeast))
}

// degree is that of an expression as a polynomial in a column, or 2 if it is none.
func degree(q expression, column int) int {
	if q.count(column) == 0 {
		return 0
	}
	switch q := q.(type) {
	case variable:
		if q.levels == nil {
			return 1
		}
	case operation:
		left, right := degree(q.left, column), degree(q.right, column)
		switch q.name {
		case "+", "-":
			return max(left, right)
		case "*":
			return left + right
		case "/":
			return left + 2*right
		}
	}
	return 2
}
