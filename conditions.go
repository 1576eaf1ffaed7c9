package impugen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
)

// An aim is what a generated row must meet: the conditions, the rules and protection.
type aim struct {
	solver  *rule.Solver
	demands []rule.Demand

	// The demands, as the model is asked for them:
	fixed   []rule.Demand // single values, which are set
	limits  []limit       // drawn in turn, from what is allowed of their distributions
	ceiling float64       // of a proposal's weight
}

// A limit is a demand, and the same in a method's terms.
type limit struct {
	rule.Demand
	onCell method.Limit
}

// findAims makes one aim, or one for each class to balance. It says which condition cannot hold.
func (g *generation) findAims() error {
	conditions, err := rule.Conditions(g.Where, g.model.terms)
	if err != nil {
		return err
	}
	whole, err := g.newAim(conditions)
	if err != nil {
		return err
	}
	if g.aims = []*aim{whole}; g.Balance == "" {
		return g.requireGaps()
	}
	column, classes, err := g.classes()
	if err != nil {
		return fmt.Errorf("--balance: %w", err)
	}
	g.aims = nil
	for _, class := range classes {
		text := fmt.Sprintf("%s == %q", g.Balance, strings.TrimSpace(g.model.terms[column].Spell(class)))
		if a, conflict := g.newAim(append(slices.Clip(conditions), rule.Within(column, interval.Point(class), text, rule.Condition))); conflict == nil {
			g.aims = append(g.aims, a)
		} else {
			err = conflict
		}
	}
	if g.aims == nil {
		return err
	}
	if len(g.aims) < len(classes) {
		g.notes = append(g.notes, Note{Columns: []string{g.Balance}, Text: fmt.Sprintf("balanced over %d of its %d classes; the others are withheld or ruled out", len(g.aims), len(classes))})
	}
	return g.requireGaps()
}

func (g *generation) newAim(conditions []*rule.Rule) (_ *aim, err error) {
	terms, rules := g.model.terms, slices.Concat(g.model.rules, g.guard.rules)
	a := new(aim)
	if conditions != nil {
		if a.demands, err = rule.Demands(terms, conditions, rules, g.Complete); err != nil {
			return nil, err
		}
		more, err := g.protectAsked(conditions, a.demands)
		if more != nil {
			rules = append(rules, more...)
			a.demands, err = rule.Demands(terms, conditions, rules, g.Complete)
		}
		if err != nil {
			return nil, err
		}
	}
	a.solver = rule.NewSolver(terms, slices.Concat(conditions, rules), g.Complete)
	return a, nil
}

// requireGaps tells the generator which cells must be gaps, and which must not.
func (g *generation) requireGaps() error {
	for _, a := range g.aims {
		for _, d := range a.demands {
			if other, ok := g.generator.Require(d.Column, d.Gap); !ok {
				return fmt.Errorf("the conditions cannot hold: columns %q and %q have their gaps in the same rows", g.model.terms[other].Name, g.model.terms[d.Column].Name)
			}
		}
	}
	return nil
}

// maxClasses bounds the work that is done for each class before any row is drawn.
const maxClasses = 256

// classes lists the values of the column to balance.
func (g *generation) classes() (column int, classes []float64, err error) {
	if column, err = schema.Find(schema.Names(g.columns), g.Balance); err != nil {
		return 0, nil, err
	}
	t := &g.model.terms[column]
	if !hasClasses(t) {
		return 0, nil, fault.WithHint(fault.Usagef("column %q does not hold classes, which are levels or whole numbers that skip none", t.Name), "fit with --categorical to read it as classes")
	}
	span := t.Range.Hull()
	if span.High-span.Low >= maxClasses {
		return 0, nil, fault.Usagef("column %q has %.0f classes, and the limit is %d", t.Name, span.High-span.Low+1, maxClasses)
	}
	for class := span.Low; class <= span.High; class++ {
		classes = append(classes, class)
	}
	return column, classes, nil
}

// hasClasses is true of levels, and of whole numbers that leave none out, such as 1 to 5.
func hasClasses(t *codec.Term) bool {
	return t.Levels != nil || t.Kind == schema.Integer && !t.TooLong() && t.Range[0].High-t.Range[0].Low+1 == float64(t.Distinct)
}
