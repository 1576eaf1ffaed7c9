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
	if measured.column < 0 || measured.kind != number || result.column < 0 || result.column == measured.column {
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
		inside := member{measured.column, interval.Between(start, math.Nextafter(end, start))}
		all = and{all, or(not{inside}, c.compare(n, "==", result, c.operand(arguments[k])))}
		start = end
	}
	c.prefer(result.column)
	c.rule.defines = c.rule.defines || c.tree == ast.Node(n)
	return all
}
