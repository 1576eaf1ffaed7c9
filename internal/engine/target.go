package engine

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

// A target is the distribution to draw a row from: the model's, within the conditions, the rules and protection.
type target struct {
	solver  *rule.Solver
	demands []rule.Demand

	// The demands, as the model is asked for them:
	fixed     []rule.Demand // single values, which are set
	limits    []limit       // drawn in turn, from what is allowed of their distributions
	maxWeight float64       // of a proposal
}

// A limit is a demand, and the same in a method's terms.
type limit struct {
	rule.Demand
	onValue method.Limit
}

// findTargets makes one target, or one for each class to balance. It says which condition cannot hold.
func findTargets(m *Model, g *guard, options GenerateOptions) (targets []*target, notes []schema.Note, err error) {
	conditions, err := rule.Conditions(options.Where, m.terms)
	if err != nil {
		return nil, nil, err
	}
	whole, err := newTarget(m, g, conditions, options.Complete)
	if err != nil || options.Balance == "" {
		return []*target{whole}, nil, err
	}
	column, classes, err := findClasses(m, g, options.Balance)
	if err != nil {
		return nil, nil, fmt.Errorf("%v: %w", fault.Balance, err)
	}
	var conflict error
	for _, class := range classes {
		text := fmt.Sprintf("%s == %q", options.Balance, strings.TrimSpace(m.terms[column].Spell(class)))
		inClass := rule.Within(column, interval.Point(class), text, rule.Condition)
		t, err := newTarget(m, g, append(slices.Clip(conditions), inClass), options.Complete)
		if err != nil {
			conflict = err
			continue
		}
		targets = append(targets, t)
	}
	if targets == nil {
		return nil, nil, conflict
	}
	if len(targets) < len(classes) {
		text := fmt.Sprintf("balanced over %d of its %d classes; the others are withheld or ruled out", len(targets), len(classes))
		notes = schema.AddNote(notes, options.Balance, text, "")
	}
	return targets, notes, nil
}

func newTarget(m *Model, g *guard, conditions []*rule.Rule, complete bool) (t *target, err error) {
	rules := slices.DeleteFunc(slices.Concat(g.kept, g.rules), func(r *rule.Rule) bool { return r.YieldsTo(conditions) })
	t = new(target)
	if conditions != nil {
		t.demands, err = rule.Demands(m.terms, conditions, rules, complete)
		if err != nil {
			return nil, err
		}
		more, err := g.limitConditions(conditions, t.demands)
		if more != nil {
			rules = append(rules, more...)
			t.demands, err = rule.Demands(m.terms, conditions, rules, complete)
		}
		if err != nil {
			return nil, err
		}
	}
	t.solver = rule.NewSolver(m.terms, slices.Concat(conditions, rules), complete)
	return t, nil
}

// maxClasses bounds the work that is done for each class before any row is drawn.
const maxClasses = 256

// findClasses lists the values of the column to balance.
func findClasses(m *Model, g *guard, name string) (column int, classes []float64, err error) {
	column, err = findTerm(m.terms, name)
	if err != nil {
		return 0, nil, err
	}
	t := &m.terms[column]
	if c := g.plan.Columns[column]; c.Fake != nil {
		return 0, nil, fault.WithHint(fault.Usagef("column %q gets fakes (%s)", t.Name, c.Why), "%v", publicHint)
	}
	if !hasClasses(t) {
		return 0, nil, fault.WithHint(fault.Usagef("column %q does not hold classes, which are levels or whole numbers that skip none", t.Name), "fit with %v to read it as classes", fault.Categorical)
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
