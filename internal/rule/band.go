package rule

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/interval"
)

const bandName = "band"

// band compiles group == band(age, "child", 18, "adult", 65, "senior"), in which each number starts the next level.
func (c *compiler) band(n *ast.BinaryNode, arguments []ast.Node) predicate {
	const hint = `write it as group == band(age, "child", 18, "adult", 65, "senior")`
	var all predicate = boolean(true)
	if len(arguments) < 4 || len(arguments)%2 == 1 {
		c.fail(n.Right, hint, "band() takes a column, and then levels with a number between each two")
		return all
	}
	measured, result := c.operand(arguments[0]), c.operand(n.Left)
	if len(measured.columns) != 1 || measured.kind != number || result.column < 0 || result.column == measured.columns[0] {
		c.fail(n, hint, "band() gives one column from another, which holds numbers")
		return all
	}
	start := math.Inf(-1)
	for k := 1; k < len(arguments); k += 2 {
		end := math.Inf(1)
		if k+1 < len(arguments) {
			cut, isNumber := c.operand(arguments[k+1]).expression.(constant)
			end = float64(cut)
			if !isNumber || end <= start {
				c.fail(arguments[k+1], hint, "the numbers of band() must rise")
			}
		}
		inside := inRange{measured.expression, interval.Between(start, math.Nextafter(end, start))}
		all = and{all, or(not{inside}, c.compare(n, "==", result, c.operand(arguments[k])))}
		start = end
	}
	c.prefer(result.column)
	c.rule.defines = c.rule.defines || c.tree == ast.Node(n)
	return all
}

// inRange states that an expression of one column, such as hour(placed), is in a set.
type inRange struct {
	expression
	values interval.Set
}

func (r inRange) evaluate(row []value) truthRange {
	v := r.expression.evaluate(row)
	if v.isGap() {
		return truthRange{}
	}
	inside := r.values.Intersect(interval.Set{v.Interval})
	return possibleTruths(len(inside) > 0, len(inside) != 1 || inside[0] != v.Interval, v.mayBeGap)
}

func (r inRange) solve(column int, row []value, g goal) interval.Set {
	switch {
	case r.count(column) != 1:
		return allOrNone(r.count(column) > 1 || g.allows(r.evaluate(row)))
	case g.atLeast:
		return r.invert(column, row, r.values)
	}
	return r.invert(column, row, r.values.Complement())
}
