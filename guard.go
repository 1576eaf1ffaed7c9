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

// A guard keeps generated rows from exposing real ones. The zero value allows every row.
// Its functions are called from many goroutines, with a row's text and the key that drew it.
type guard struct {
	// rules keep cells off rare levels and extreme values.
	rules []*rule.Rule
	// veto has a finished row drawn afresh, and is told how often that has happened.
	// After maxVetoes it keeps the row.
	veto func(row []string, key uint64, vetoes int) bool
	// disguise rewrites a row once it is accepted, except for the cells that own
	// marks as the user's. Own may be nil.
	disguise func(row []string, own []bool)
}

const maxVetoes = 50

func (g *generation) guarded() bool { return !g.NoProtection && !g.model.source.Protection.Shareable }

// protect guards each column, and retypes those that get made-up labels.
func (g *generation) protect() {
	if !g.guarded() {
		return
	}
	plan := g.model.source.Protection
	g.guard.disguise = plan.Disguise(g.model.terms, g.columns)
	for j, safe := range plan.Allowed() {
		if safe != nil {
			g.guard.rules = append(g.guard.rules, g.keepWithin(j, safe))
		}
	}
}

func (g *generation) keepWithin(column int, safe interval.Set) *rule.Rule {
	text := fmt.Sprintf("the protection of rare or extreme values in column %q, which --no-protection turns off", g.model.terms[column].Name)
	return rule.Within(column, safe, text, rule.Protection)
}

// protectAsked stops a condition from picking out what would then be disguised.
func (g *generation) protectAsked(conditions []*rule.Rule, demands []rule.Demand) (rules []*rule.Rule, err error) {
	if !g.guarded() {
		return nil, nil
	}
	plan := g.model.source.Protection
	for j, c := range plan.Columns {
		if c.Blank && slices.ContainsFunc(conditions, func(r *rule.Rule) bool { return r.Uses(j) }) {
			return nil, fault.WithHint(fmt.Errorf("a condition names column %q, which is left blank: it has %s", g.model.terms[j].Name, tooFewValues), "--no-protection allows it")
		}
	}
	for _, d := range demands {
		picked := 0.0
		for _, part := range d.Values {
			picked += part.High - part.Low + 1
		}
		if c := plan.Columns[d.Column]; c.MadeUp && picked > 0 && 2*picked < float64(len(g.model.terms[d.Column].Levels)) {
			rules = append(rules, g.keepWithin(d.Column, c.Safe))
		}
	}
	return rules, nil
}

// vetoCopies sets the guard's veto.
func (g *generation) vetoCopies(ctx context.Context) error {
	plan := g.model.source.Protection
	if !g.guarded() || plan.Copies == nil {
		return nil
	}
	quota, err := g.model.quota(ctx, pilot{g.Sampler, g.Complete}, g.Threads)
	g.guard.veto = func(row []string, key uint64, vetoes int) bool {
		match := plan.Match(g.model.terms, row)
		if match == protect.Novel {
			return false
		}
		kept := vetoes == maxVetoes || vetoes == 0 && quota.Keeps(match, key)
		if kept {
			g.copies.Add(1)
		}
		return !kept
	}
	return err
}
