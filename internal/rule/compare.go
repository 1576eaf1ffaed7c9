package rule

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/interval"
)

// compare compiles any comparison, as an equality or an ordering or the denial of one.
func (c *compiler) compare(node ast.Node, operator string, left, right operand) predicate {
	switch operator {
	case "!=":
		return not{c.compare(node, "==", left, right)}
	case ">":
		return not{c.compare(node, "<=", left, right)}
	case ">=":
		return c.compare(node, "<=", right, left)
	case "<":
		return not{c.compare(node, "<=", right, left)}
	}
	if operator == "==" {
		if left.column < 0 {
			left, right = right, left
		}
		equality := c.equalWithoutArithmetic(left, right)
		if equality != nil {
			return equality
		}
	}
	if operator == "<=" {
		left, right = c.byRank(left, right)
	}
	left, right = c.inUnitOf(right, left), c.inUnitOf(left, right)
	left, right = c.numeric(c.literal(left, right)), c.numeric(c.literal(right, left))
	if left.kind != right.kind && left.text != "0" && right.text != "0" {
		c.fail(node, timeHint, "%s cannot be compared with %s", left.kind, right.kind)
	}
	compared := comparison{left: left.expression, right: right.expression, equal: operator == "==", columns: union(left.columns, right.columns)}
	_, leftComputes := left.expression.(operation)
	_, rightComputes := right.expression.(operation)
	if leftComputes || rightComputes {
		c.allowSlack(&compared, left)
	}
	if compared.equal && compared.columns != nil {
		c.noteFormula(compared, left, right)
	}
	if c.err == nil && len(compared.columns) == 1 && !leftComputes && !rightComputes && len(left.columns) != len(right.columns) {
		j := compared.columns[0]
		return member{j, compared.solve(j, make([]value, len(c.terms)), goal{true, yes})}
	}
	return compared
}

// allowSlack lets arithmetic be off by its binary noise, and a formula by the rounding of its result.
func (c *compiler) allowSlack(compared *comparison, result operand) {
	for _, j := range compared.columns {
		_, noise := c.terms[j].Precision()
		compared.noise = max(compared.noise, noise)
	}
	if compared.equal && result.column >= 0 {
		unit, _ := c.terms[result.column].Precision()
		compared.rounding = unit / 2
	}
}

// noteFormula orders an equation's columns: its result, then the widest, which a change disturbs least.
func (c *compiler) noteFormula(compared comparison, left, right operand) {
	if len(compared.columns) == 1 && compared.noise == 0 {
		return
	}
	width := func(j int) float64 {
		if j == left.column {
			return math.Inf(1)
		}
		hull := rangeOf(&c.terms[j]).Hull()
		return min(hull.High-hull.Low, math.MaxFloat64)
	}
	c.prefer(slices.SortedStableFunc(slices.Values(compared.columns), func(a, b int) int { return cmp.Compare(width(b), width(a)) })...)
	c.rule.computed = true
	c.rule.defines = len(left.columns)+len(right.columns) > 1
}

// equalWithoutArithmetic compiles a test for a gap, or between levels. It returns nil for other equalities.
func (c *compiler) equalWithoutArithmetic(left, right operand) predicate {
	switch {
	case left.column >= 0 && right.kind == nothing:
		c.rule.testsGaps = append(c.rule.testsGaps, left.column)
		return isGap(left.column)
	case left.kind == level && right.columns == nil:
		return member{left.column, c.levelNamed(left.column, right)}
	case left.kind == level && right.kind == level && (c.terms[left.column].Style == nil || c.terms[right.column].Style == nil):
		labels := map[string]float64{}
		return comparison{left: c.labelled(left.column, labels), right: c.labelled(right.column, labels), equal: true, columns: union(left.columns, right.columns)}
	}
	return nil
}

// labelled numbers a column's levels by their names, alike in all the columns that share labels.
func (c *compiler) labelled(column int, labels map[string]float64) variable {
	numbered := variable{column: column}
	for _, name := range c.terms[column].Levels {
		name = strings.TrimSpace(name)
		_, known := labels[name]
		if !known {
			labels[name] = float64(len(labels))
		}
		numbered.levels = append(numbered.levels, labels[name])
	}
	return numbered
}

func (c *compiler) levelNamed(column int, name operand) interval.Set {
	t := &c.terms[column]
	x := t.Literal(name.text)
	if !math.IsNaN(x) {
		return interval.Point(x)
	}
	hint := "a gap is written nil"
	if !t.IsGap(name.text) {
		hint = extent(t, false)
	}
	err := fmt.Errorf("%s: column %q has no level %q", c.place(c.at(name.node)), t.Name, name.text)
	c.rule.warnings = append(c.rule.warnings, fault.WithHint(err, "%s", hint))
	return interval.Set{}
}

// literal reads text as a value of what it is compared with.
func (c *compiler) literal(o, other operand) operand {
	if o.kind != text || other.columns == nil {
		return o
	}
	t := &c.terms[other.columns[0]]
	x := t.Literal(o.text)
	other = c.numeric(other)
	if math.IsNaN(x) || other.kind == duration {
		c.fail(o.node, "", "%q is not a value for column %q, whose kind is %s", o.text, t.Name, t.Kind)
	}
	if c.err != nil {
		return operand{expression: constant(0), node: o.node, kind: number, column: -1}
	}
	if t.Levels != nil {
		x = t.Quantities()[int(x)]
	}
	o.expression, o.kind = constant(x), other.kind
	return o
}
