package impugen

import (
	"context"
	"fmt"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
)

// A guard keeps generated rows from exposing real ones.
type guard struct {
	// plan is what is left of the model's protection under the options.
	plan     *protect.Plan
	disguise *protect.Disguise
	// rules keep cells off rare levels and extreme values.
	rules []*rule.Rule
	// quota limits the copies of real rows, if the plan knows them.
	quota protect.Quota
}

// maxVetoes is how often a row is drawn afresh for being a copy, before it is kept.
const maxVetoes = 50

// protect guards each column, and retypes those that get fakes or made-up labels.
func (g *generation) protect() error {
	plan := g.model.source.Protection
	if g.NoProtection {
		plan = plan.Unprotected(g.model.terms)
	}
	g.guard = guard{plan: plan, disguise: plan.Disguise(g.model.terms, g.columns, g.Seed)}
	for j, safe := range plan.Allowed() {
		if safe != nil {
			g.guard.rules = append(g.guard.rules, g.keepWithin(j, safe))
		}
	}
	g.skipFakes()
	isConstant := func(j int) bool { return plan.Columns[j].Constant }
	for _, r := range g.model.rules {
		if r.Origin == rule.Declared && !r.OnlyCombines(isConstant) {
			if err := g.refuseFakes(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *generation) skipFakes() {
	for j, c := range g.guard.plan.Columns {
		if c.Fake != nil {
			g.generator.Skip(j)
		}
	}
}

func (g *generation) keepWithin(column int, safe interval.Set) *rule.Rule {
	text := fmt.Sprintf("the protection of rare or extreme values in column %q, which --no-protection turns off", g.model.terms[column].Name)
	return rule.Within(column, safe, text, rule.Protection)
}

// refuseFakes fails if a statement reads a column that gets fakes, which could not meet it.
func (g *generation) refuseFakes(r *rule.Rule) error {
	for j, c := range g.guard.plan.Columns {
		if c.Fake != nil && r.Reads(j) {
			return fault.WithHint(fmt.Errorf("%s names column %q, which gets fakes (%s)", r, g.model.terms[j].Name, c.Why), publicHint)
		}
	}
	return nil
}

// protectAsked stops a condition from picking out what would then be disguised.
func (g *generation) protectAsked(conditions []*rule.Rule, demands []rule.Demand) (rules []*rule.Rule, err error) {
	plan := g.guard.plan
	for _, condition := range conditions {
		if err := g.refuseFakes(condition); err != nil {
			return nil, err
		}
		for j, c := range plan.Columns {
			if c.Blank && condition.Uses(j) {
				return nil, fault.WithHint(fmt.Errorf("a condition names column %q, which is left blank: it has %s", g.model.terms[j].Name, tooFewValues), "--no-protection allows it")
			}
		}
	}
	for _, d := range demands {
		c, t := plan.Columns[d.Column], &g.model.terms[d.Column]
		if c.Blurred && d.Values.Single() {
			return nil, fault.WithHint(fmt.Errorf("a condition asks for one value of column %q, which is blurred (%s)", t.Name, c.Why), "ask for a range; "+publicHint)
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

// limitCopies sets the guard's quota.
func (g *generation) limitCopies(ctx context.Context) (err error) {
	if g.vetoesCopies() {
		g.guard.quota, err = g.model.quota(ctx, pilot{g.Sampler, g.Complete}, g.Threads)
	}
	return err
}

// vetoesCopies is false of a shareable model even during its fit, when it has fingerprints only to count its copies.
func (g *generation) vetoesCopies() bool {
	return g.guard.plan.Copies != nil && !g.guard.plan.Shareable
}

// vetoes reports whether a finished candidate must be drawn afresh for copying a real row.
func (g *generation) vetoes(c *candidate) bool {
	if !g.vetoesCopies() {
		return false
	}
	match := g.guard.plan.Match(g.model.terms, c.text)
	if match == protect.Novel {
		return false
	}
	kept := c.vetoes == maxVetoes || c.vetoes == 0 && g.guard.quota.Keeps(match, c.key)
	if kept {
		g.copies.Add(1)
	}
	return !kept
}

// blur moves a candidate's precise cells off the real ones, and fixes them there.
func (g *generation) blur(c *candidate) {
	if g.guard.plan.Blurs != nil {
		g.guard.plan.Blur(g.model.terms, c.text, c.ownFixed(), c.key)
	}
}

// ownFixed returns a mask of the fixed cells that the candidate may add to.
func (c *candidate) ownFixed() []bool {
	c.fixed = slices.Clone(c.fixed)
	if c.fixed == nil {
		c.fixed = make([]bool, len(c.text))
	}
	return c.fixed
}
