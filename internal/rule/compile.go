package rule

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/interval"
)

// Conditions reads what a caller asks of generated rows, with a Rule for each part that "and" joins.
func Conditions(texts []string, terms []codec.Term) ([]*Rule, error) {
	var conditions []*Rule
	for _, text := range texts {
		statements, err := parse(text, Condition)
		if err != nil {
			return nil, err
		}
		for _, s := range statements {
			r, err := compile(s, Condition, terms, nil)
			if err != nil {
				return nil, err
			}
			if len(r.warnings) > 0 {
				return nil, r.warnings[0]
			}
			conditions = append(conditions, r)
		}
	}
	return conditions, nil
}

// compiler turns one statement into a Rule. It keeps its first error, and carries on harmlessly.
type compiler struct {
	statement
	rule  *Rule
	terms []codec.Term
	err   error
}

// A lister supplies what together() or range_by(), by its name, allows of some columns. Conditions have none.
type lister func(name string, columns []int) (Lists, error)

func compile(s statement, origin Origin, terms []codec.Term, list lister) (*Rule, error) {
	c := &compiler{statement: s, rule: &Rule{Text: s.text, Origin: origin}, terms: terms}
	name, arguments := callOf(s.tree)
	switch {
	case name == togetherName && list != nil:
		c.together(arguments, list)
	case name == rangeByName && list != nil:
		c.rangeBy(arguments, list)
	case origin == Found:
		c.rule.root = c.found(s.tree)
	default:
		c.rule.root = c.predicate(s.tree)
	}
	if len(c.rule.columns) == 0 {
		c.fail(s.tree, "", "it names no column")
	}
	return c.rule, c.err
}

func (c *compiler) fail(node ast.Node, hint, format string, args ...any) {
	if c.err == nil {
		c.err = fault.WithHint(c.errorAt(c.at(node), format, args...), "%s", hint)
	}
}

func (c *compiler) at(node ast.Node) int { return min(node.Location().From, len(c.runes)) }

// prefer moves columns to the front of those to change, so that a consequence comes before its premise.
func (c *compiler) prefer(columns ...int) {
	c.rule.columns = slices.DeleteFunc(c.rule.columns, func(j int) bool { return slices.Contains(columns, j) })
	c.rule.columns = slices.Concat(columns, c.rule.columns)
}

func (c *compiler) together(arguments []ast.Node, list lister) {
	var columns []int
	for _, argument := range arguments {
		o := c.operand(argument)
		if o.column < 0 || slices.Contains(columns, o.column) {
			c.fail(argument, "", "together() takes different columns")
		} else {
			columns = append(columns, o.column)
		}
	}
	if len(columns) < 2 {
		c.fail(c.tree, "", "together() takes two columns or more")
	}
	if c.err != nil {
		return
	}
	lists, err := list(togetherName, columns)
	if err != nil {
		c.err = err
		return
	}
	t, err := newTogether(columns, lists, c.terms)
	if err != nil {
		c.err = err
		return
	}
	c.rule.root, c.rule.defines = t, true
	distinct := func(column int) int { return len(t.holding[slices.Index(columns, column)]) }
	slices.SortStableFunc(c.rule.columns, func(a, b int) int { return cmp.Compare(distinct(a), distinct(b)) })
	for k, column := range columns {
		// Values that often stand alone decide whether the others are there, and so change last.
		if 10*len(t.unpaired[k]) > len(t.holding[k]) {
			c.prefer(slices.DeleteFunc(slices.Clone(c.rule.columns), func(j int) bool { return j == column })...)
		}
	}
}

func (c *compiler) predicate(node ast.Node) predicate {
	switch n := node.(type) {
	case *ast.BoolNode:
		return boolean(n.Value)
	case *ast.ConditionalNode:
		premise, then, otherwise := c.predicate(n.Cond), c.predicate(n.Exp1), c.predicate(n.Exp2)
		return and{or(not{premise}, then), or(premise, otherwise)}
	case *ast.UnaryNode:
		if n.Operator == "not" || n.Operator == "!" {
			return not{c.predicate(n.Node)}
		}
	case *ast.BinaryNode:
		if test := c.gapTest(n); test != nil {
			return test
		}
		if name, arguments := callOf(n.Right); name == bandName && n.Operator == "==" {
			return c.band(n, arguments)
		}
		switch n.Operator {
		case "and", "&&":
			return and{c.predicate(n.Left), c.predicate(n.Right)}
		case "or", "||":
			return or(c.predicate(n.Left), c.predicate(n.Right))
		case "==", "!=", "<", "<=", ">", ">=":
			return c.compare(n, n.Operator, c.operand(n.Left), c.operand(n.Right))
		case "in":
			return c.in(n)
		case "contains", "startsWith", "endsWith", "matches":
			return c.search(n)
		}
	}
	name, arguments := callOf(node)
	switch name {
	case datedName:
		return c.datedCode(node, arguments)
	case shareOfName:
		return c.shareOf(node, arguments)
	}
	o := c.operand(node)
	if o.column >= 0 && c.terms[o.column].Levels != nil && !math.IsNaN(c.terms[o.column].Literal("true")) {
		return c.compare(node, "==", o, operand{node: node, kind: text, text: "true", column: -1})
	}
	c.fail(node, "compare it with something, as in age >= 18", "this is not true or false")
	return boolean(true)
}

func (c *compiler) in(n *ast.BinaryNode) predicate {
	left := c.operand(n.Left)
	switch list := n.Right.(type) {
	case *ast.ArrayNode:
		var either predicate = boolean(false)
		for i, item := range list.Nodes {
			next := c.compare(n, "==", left, c.operand(item))
			soFar, wasSet := either.(member)
			more, isSet := next.(member)
			if wasSet && isSet && more.column == soFar.column {
				either = member{more.column, soFar.values.Union(more.values)}
			} else if i == 0 {
				either = next
			} else {
				either = or(either, next)
			}
		}
		return either
	case *ast.BinaryNode:
		if list.Operator == ".." {
			return and{c.compare(n, ">=", left, c.operand(list.Left)), c.compare(n, "<=", left, c.operand(list.Right))}
		}
	}
	c.fail(n.Right, "", `"in" takes a list in square brackets, or a range such as 1..5`)
	return boolean(true)
}

// search tests the names of a column's levels.
func (c *compiler) search(n *ast.BinaryNode) predicate {
	left, right := c.operand(n.Left), c.operand(n.Right)
	if left.kind != level || right.kind != text {
		c.fail(n, "", "%s takes a column of categories, then text in quotes", n.Operator)
		return boolean(true)
	}
	shape := map[string]string{"contains": "%s", "startsWith": "^%s", "endsWith": "%s$"}[n.Operator]
	if shape != "" {
		right.text = fmt.Sprintf(shape, regexp.QuoteMeta(right.text))
	}
	pattern, err := regexp.Compile(right.text)
	if err != nil {
		c.fail(n.Right, "", "%v", err)
		return boolean(true)
	}
	names := c.terms[left.column].Levels
	return member{left.column, interval.Indices(len(names), func(i int) bool { return pattern.MatchString(strings.TrimSpace(names[i])) })}
}
