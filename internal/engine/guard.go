package engine

import (
	"fmt"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// A guard carries out a plan of protection in one generation. Package protect has the policy.
type guard struct {
	// plan is what is left of the model's protection under the options.
	plan     *protect.Plan
	terms    []codec.Term
	disguise *protect.Disguise
	// kept are the model's rules that hold in this generation, and rules keep cells off rare levels and extreme values.
	kept, rules []*rule.Rule
	quota       protect.Quota
}

// newGuard retypes the columns that get fakes or made-up labels.
func newGuard(m *Model, kept []*rule.Rule, options GenerateOptions, columns []table.Column) (*guard, error) {
	g := &guard{plan: m.source.Protection, terms: m.terms, kept: kept}
	if options.NoProtection {
		g.plan = g.plan.Unprotected(m.terms)
	}
	g.disguise = g.plan.Disguise(m.terms, columns, options.Seed)
	for j, safe := range g.plan.Allowed() {
		if safe != nil {
			g.rules = append(g.rules, g.keepWithin(j, safe))
		}
	}
	isConstant := func(j int) bool { return g.plan.Columns[j].Constant }
	for _, r := range m.rules {
		if r.Origin != rule.Declared || r.OnlyCombines(isConstant) {
			continue
		}
		if err := g.refuseFakes(r); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *guard) keepWithin(column int, safe interval.Set) *rule.Rule {
	text := fmt.Sprintf("the protection of rare or extreme values in column %q, which %v turns off", g.terms[column].Name, fault.NoProtection)
	return rule.Within(column, safe, text, rule.Protection)
}

// refuseFakes fails if a statement reads a column that gets fakes, which could not meet it.
func (g *guard) refuseFakes(r *rule.Rule) error {
	for j, c := range g.plan.Columns {
		if c.Fake != nil && r.Reads(j) {
			return fault.WithHint(fmt.Errorf("%s names column %q, which gets fakes (%s)", r, g.terms[j].Name, c.Why), "%v", publicHint)
		}
	}
	return nil
}

// limitConditions stops a condition from picking out what would then be disguised.
func (g *guard) limitConditions(conditions []*rule.Rule, demands []rule.Demand) (rules []*rule.Rule, err error) {
	for _, condition := range conditions {
		if err := g.refuseFakes(condition); err != nil {
			return nil, err
		}
		for j, c := range g.plan.Columns {
			if c.Blank && condition.Uses(j) {
				return nil, fault.WithHint(fmt.Errorf("a condition names column %q, which is left blank: it has %s", g.terms[j].Name, tooFewValues), "%v allows it", fault.NoProtection)
			}
		}
	}
	for _, d := range demands {
		c, t := g.plan.Columns[d.Column], &g.terms[d.Column]
		if c.Blurred && d.Values.Single() {
			return nil, fault.WithHint(fmt.Errorf("a condition asks for one value of column %q, which is blurred (%s)", t.Name, c.Why), "ask for a range; %v", publicHint)
		}
		picked := 0.0
		for _, part := range d.Values {
			picked += part.High - part.Low + 1
		}
		if c.MadeUp && c.Safe != nil && picked > 0 && 2*picked < float64(len(t.Levels)) {
			rules = append(rules, g.keepWithin(d.Column, c.Safe))
		}
	}
	return rules, nil
}

// rejectsCopies is false of a shareable model even during its fit, when it has fingerprints only to count its copies.
func (g *guard) rejectsCopies() bool { return g.plan.Copies != nil && !g.plan.Shareable }

// maxCopies is how often a row is drawn afresh for being a copy, before it is kept.
const maxCopies = 50

// checkCopy says whether a finished candidate equals a real row, and whether it may stay.
func (g *guard) checkCopy(c *candidate) (isCopy, allowed bool) {
	if !g.rejectsCopies() {
		return false, true
	}
	match := g.plan.Match(g.terms, c.cells)
	if match == protect.Novel {
		return false, true
	}
	return true, c.copies == maxCopies || c.copies == 0 && g.quota.Keeps(match, c.key)
}
