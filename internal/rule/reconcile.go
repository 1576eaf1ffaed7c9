package rule

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Reconcile moves a drawn row onto its formulas by the shortest way, if one of them magnifies errors. The ratio of two
// close numbers, such as a net and a gross weight, is drawn far more precisely than it can be computed from their draws.
func (r *Repair) Reconcile() {
	const rounds = 3
	if !slices.ContainsFunc(r.rules, func(rule *Rule) bool { return rule.computed }) {
		return
	}
	s := r.system(0, r.canShift)
	if !slices.ContainsFunc(r.rules, func(rule *Rule) bool { return s.magnifies(rule) && r.breaks(rule) }) {
		return
	}
	s.solve(rounds)
	for _, j := range s.unknowns {
		t := &r.terms[j]
		r.text[t.At] = t.Spell(s.row[j].Low)
		r.values[j] = read(t, r.text)
	}
}

// canShift is true of a free measurement, and false of a count, a zero or a cell that a condition names.
func (r *Repair) canShift(column int) bool {
	const leastSteps = 1000
	t, v := &r.terms[column], r.values[column]
	if !r.isFree(column) || t.Levels != nil || t.Range == nil || !v.isKnown() || v.Low == 0 {
		return false
	}
	isAsked := slices.ContainsFunc(r.of[column], func(rule *Rule) bool { return rule.Origin == Condition })
	return !isAsked && t.Steps(t.Range.Hull().Low, t.Range.Hull().High) >= leastSteps
}

// magnifies reports whether a formula's inputs can move its result by many times the result's own range.
func (s *system) magnifies(rule *Rule) bool {
	const times = 10
	c, isEquation := rule.equation()
	result := slices.Index(s.unknowns, rule.Result())
	if !isEquation || result < 0 {
		return false
	}
	gradient := s.gradient(c)
	return floats.Norm(gradient, 2) > times*math.Abs(gradient[result])
}
