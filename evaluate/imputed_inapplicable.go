package evaluate

import (
	"slices"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/rule"
)

// gapRules say where a column does not apply, so that a gap there was rightly left.
type gapRules struct {
	rules  []*rule.Rule
	solver *rule.Solver // for the filled table, from its first gap
	// The row that was read last:
	row    *rule.Repair
	number int
}

// findGapRules finds them as a fit would. Numbers has each sampled row's place in the table.
func findGapRules(r *reading, sample *frame, numbers []int, options Options) (gapRules, error) {
	_, asked, err := engine.ColumnOptions(options.Columns).Overrides()
	if err != nil || !slices.Contains(sample.gaps, true) {
		return gapRules{}, err
	}
	terms := r.study.Plan.Hide(r.codec.Terms())
	entries, _, err := rule.Fit(terms, sample.table.Rows, numbers, rule.Options{Discover: !slices.Contains(asked.Dropped, "all"), Off: asked.Dropped})
	if err != nil {
		return gapRules{}, err
	}
	rules, err := rule.Compile(slices.DeleteFunc(entries, func(e rule.Entry) bool { return e.Gaps != rule.Inapplicable }), terms)
	return gapRules{rules: rules}, err
}

// excuse reports whether column j does not apply to the cursor's row.
func (g *gapRules) excuse(c *cursor, j int) bool {
	if g.solver == nil {
		g.solver = rule.NewSolver(c.binding.Terms(), g.rules, false)
	}
	if !g.solver.Binds(j) {
		return false
	}
	if g.number != c.rows {
		g.row, g.number = g.solver.Read(c.batch.table.Rows[c.i], nil), c.rows
	}
	return g.row.Inapplicable(j)
}
