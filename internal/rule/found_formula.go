package rule

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/interval"
)

// found compiles a found rule, whose arithmetic is known to be a formula.
func (c *compiler) found(tree ast.Node) predicate {
	root := c.formulaWithSlack(tree)
	if root == nil {
		root = c.predicate(tree)
	}
	compared, isComparison := root.(comparison)
	if !isComparison || len(compared.columns) < 3 {
		return root
	}
	around := aroundGaps{comparison: compared}
	for _, j := range compared.columns {
		t, signs := &c.terms[j], anything
		if t.Kind.IsMoment() || t.IsDate() {
			return root
		}
		if t.Range.Hull().Low >= 0 {
			signs.Low = 0
		}
		around.signs = append(around.signs, signs)
	}
	return around
}

// formulaWithSlack compiles abs(left - right) <= slack as an equation, and returns nil for anything else.
func (c *compiler) formulaWithSlack(tree ast.Node) predicate {
	bound, ok := tree.(*ast.BinaryNode)
	if !ok || bound.Operator != "<=" {
		return nil
	}
	name, arguments := callOf(bound.Left)
	if name != "abs" || len(arguments) != 1 {
		return nil
	}
	difference, ok := arguments[0].(*ast.BinaryNode)
	if !ok || difference.Operator != "-" {
		return nil
	}
	compared, isComparison := c.compare(tree, "==", c.operand(difference.Left), c.operand(difference.Right)).(comparison)
	slack, isConstant := c.operand(bound.Right).expression.(constant)
	if !isComparison || !isConstant {
		return nil
	}
	c.allowSlack(&compared, operand{column: -1})
	compared.rounding = float64(slack)
	c.rule.loose = true
	return compared
}

// aroundGaps is a comparison that must stay possible whatever a gap hides: the known shares of 100 cannot add up to 120.
type aroundGaps struct {
	comparison
	signs []value // for each column, what a gap may hide
}

// uncover puts what gaps may hide in their place, until the returned function is called.
func (a aroundGaps) uncover(row []value, except int) (restore func(), hidden bool) {
	if !slices.ContainsFunc(a.columns, func(j int) bool { return j != except && row[j].mayBeGap }) {
		return func() {}, false
	}
	old := make([]value, len(a.columns))
	for k, j := range a.columns {
		old[k] = row[j]
		if j != except && row[j].mayBeGap {
			row[j] = a.signs[k]
		}
	}
	return func() {
		for k, j := range a.columns {
			row[j] = old[k]
		}
	}, true
}

func (a aroundGaps) evaluate(row []value) truthRange {
	restore, hidden := a.uncover(row, -1)
	defer restore()
	v := a.comparison.evaluate(row)
	if hidden && v.most != no {
		return truthRange{}
	}
	return v
}

func (a aroundGaps) solve(column int, row []value, g goal) interval.Set {
	restore, _ := a.uncover(row, column)
	defer restore()
	return a.comparison.solve(column, row, g)
}

// computes reports whether a rule is a formula with slack whose result is a column, and whose inputs are known.
func (r *Repair) computes(rule *Rule, column int) bool {
	return rule.loose && rule.Result() == column && !slices.ContainsFunc(rule.columns[1:], func(j int) bool { return !r.values[j].isKnown() })
}

// computeLoose sets the free results of formulas with slack, so that none is left to a draw that happens to be near.
func (r *Repair) computeLoose() {
	for _, j := range r.order {
		t := &r.terms[j]
		for _, rule := range r.of[j] {
			if !r.computes(rule, j) || !r.applies(rule) || !r.isFree(j) || !r.values[j].isKnown() || t.Levels != nil {
				continue
			}
			allowed := rule.options(j, r.values)
			if len(allowed) == 1 && t.Range.Has(allowed[0].Low/2+allowed[0].High/2) {
				r.text[t.At] = t.Spell(allowed[0].Low/2 + allowed[0].High/2)
				r.values[j] = read(t, r.text)
			}
		}
	}
}
