package rule

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/schema"
)

// GapMeaning says why a found rule leaves a column blank.
type GapMeaning string

const (
	// Inapplicable gaps have no value to find, as the cigarettes of someone who never smoked.
	Inapplicable GapMeaning = "inapplicable"
	// Unobserved gaps hide a value, as those of a site that did not measure the column.
	Unobserved GapMeaning = "unobserved"
)

// MayEmpty reports whether the rule can demand a gap in a column.
func (r *Rule) MayEmpty(column int) bool {
	if t, lists := r.root.(*together); lists {
		return r.Origin == Declared && t.mayEmpty(column)
	}
	return slices.Contains(r.testsGaps, column) && (r.Origin != Found || r.columns[0] == column)
}

// Stages gives each column a turn to be drawn in, after those that decide whether it is blank. A value
// that was drawn before them would be evidence that it applies, and so would change their shares.
func Stages(rules []*Rule, columns int) []int {
	const last = 3
	stages := make([]int, columns)
	for range last {
		before := slices.Clone(stages)
		for _, r := range rules {
			for _, j := range r.columns {
				for _, other := range r.columns {
					if r.MayEmpty(j) && other != j && (!r.MayEmpty(other) || j == r.columns[0]) {
						stages[j] = max(stages[j], before[other]+1)
					}
				}
			}
		}
	}
	return stages
}

// gapTest compiles a column's comparison with nil, which needs no values, and so takes any column. It returns nil for anything else.
func (c *compiler) gapTest(n *ast.BinaryNode) predicate {
	named, other := n.Left, n.Right
	if _, isNil := named.(*ast.NilNode); isNil {
		named, other = other, named
	}
	_, isNil := other.(*ast.NilNode)
	name, isName := c.nameOf(named)
	if !isNil || !isName || n.Operator != "==" && n.Operator != "!=" {
		return nil
	}
	j, err := schema.Find(namesOf(c.terms), name)
	if err != nil || c.terms[j].WhyBlank() != "" {
		return nil
	}
	c.prefer(j)
	c.rule.testsGaps = append(c.rule.testsGaps, j)
	if n.Operator == "!=" {
		return not{isGap(j)}
	}
	return isGap(j)
}

// demandsGap reports whether a rule leaves a column no value, and allows it a gap.
func (r *Repair) demandsGap(rule *Rule, column int) bool {
	if t, lists := rule.root.(*together); lists {
		return rule.MayEmpty(column) && t.hasUnpaired(r.values, column)
	}
	return rule.MayEmpty(column) && len(rule.options(column, r.values)) == 0 && rule.allowsGap(column, r.values)
}

// Inapplicable reports whether a found rule says that a column does not apply to the row.
func (r *Repair) Inapplicable(column int) bool {
	return slices.ContainsFunc(r.of[column], func(rule *Rule) bool { return rule.Gaps == Inapplicable && r.demandsGap(rule, column) })
}
