package rule

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
)

// A system is the formulas of a row and the numbers that are free in them. A repair settles one cell at a time,
// and so cannot find the net and the tax that a gross and a rate decide only together.
type system struct {
	row       []value
	equations []comparison
	unknowns  []int
	bounds    []interval.Interval // by column
}

// solveTogether is the last resort of a row with fixed cells. It tries within the ranges, and then a little beyond them.
func (r *Repair) solveTogether() {
	for _, margin := range []float64{0, 0.25} {
		if r.fixed != nil && slices.ContainsFunc(r.rules, func(rule *Rule) bool { return rule.computed && r.breaks(rule) }) {
			r.trySolution(r.system(margin, func(j int) bool { return slices.Contains(r.todo, j) }))
		}
	}
}

// trySolution rounds the unknowns one by one, and changes the row only if that brings it closer to its rules.
func (r *Repair) trySolution(s *system) {
	const rounds = 30
	text := slices.Clone(r.text)
	for len(s.unknowns) > 0 {
		s.solve(rounds)
		k := s.coarsest(r.terms)
		j := s.unknowns[k]
		t := &r.terms[j]
		if s.row[j] != r.values[j] {
			text[t.At] = t.Spell(s.row[j].Low)
			s.row[j] = read(t, text)
		}
		s.unknowns = slices.Delete(s.unknowns, k, k+1)
	}
	solved := *r
	solved.values = s.row
	if solved.distance() < r.distance() {
		r.values = s.row
		copy(r.text, text)
	}
}

// distance counts the broken rules. An equation counts once more for each factor of ten by which it misses.
func (r *Repair) distance() (sum float64) {
	s := system{row: r.values}
	for _, rule := range r.rules {
		if !r.breaks(rule) {
			continue
		}
		sum++
		if c, ok := rule.equation(); ok && !math.IsNaN(s.residual(c)) {
			sum += math.Log10(math.Abs(s.residual(c)) / s.slack(c))
		}
	}
	return sum
}

func (r *Rule) equation() (comparison, bool) {
	c, _ := r.root.(comparison)
	if around, ok := r.root.(aroundGaps); ok {
		c = around.comparison
	}
	return c, c.equal
}

// system lets an unknown leave its range by a share of each end, which keeps its sign, or stay as far out as it is.
func (r *Repair) system(margin float64, mayChange func(column int) bool) *system {
	s := &system{row: slices.Clone(r.values), bounds: make([]interval.Interval, len(r.terms))}
	isUnknown := func(j int) bool { return r.terms[j].Kind.IsNumber() && mayChange(j) }
	for _, rule := range r.rules {
		unknowns := slices.DeleteFunc(slices.Clone(rule.columns), func(j int) bool { return !isUnknown(j) })
		if c, ok := rule.equation(); ok && len(unknowns) > 0 && r.applies(rule) && !math.IsNaN(s.residual(c)) {
			s.equations, s.unknowns = append(s.equations, c), union(s.unknowns, unknowns)
		}
	}
	for _, j := range s.unknowns {
		t := &r.terms[j]
		own := t.Range.Hull()
		widened := interval.Between(own.Low-margin*math.Abs(own.Low), own.High+margin*math.Abs(own.High))
		s.bounds[j] = widened.Intersect(t.Bounds).Union(interval.Point(s.row[j].Low)).Hull()
	}
	return s
}

// residual is NaN unless both sides are known.
func (s *system) residual(c comparison) float64 {
	difference := operation{"-", c.left, c.right}.evaluate(s.row)
	if !difference.isKnown() {
		return math.NaN()
	}
	return difference.Low
}

func (s *system) slack(c comparison) float64 {
	return max(c.slack(s.row, c.left.evaluate(s.row)), math.SmallestNonzeroFloat32)
}

func (s *system) width(column int) float64 { return s.bounds[column].High - s.bounds[column].Low }

// gradient is that of an equation's residual, with each unknown counted in widths of its range.
func (s *system) gradient(c comparison) []float64 {
	const h = 1e-6
	gradient := make([]float64, len(s.unknowns))
	for k, j := range s.unknowns {
		if !slices.Contains(c.columns, j) {
			continue
		}
		own := s.row[j]
		s.row[j] = exactly(own.Low + h*s.width(j))
		above := s.residual(c)
		s.row[j] = exactly(own.Low - h*s.width(j))
		gradient[k] = (above - s.residual(c)) / (2 * h)
		s.row[j] = own
	}
	return gradient
}

// solve takes damped Gauss–Newton steps until each equation is within its slack. A step d minimises
//
//	Σ ((residualᵢ + gradientᵢ · d) / toleranceᵢ)² + |damping · d|²
//
// The tolerances shrink towards the slacks, and then further for the equations that still fail.
func (s *system) solve(rounds int) {
	const shrink, leastDamping = 0.2, 1e-7
	m, n := len(s.equations), len(s.unknowns)
	tolerances := slices.Repeat([]float64{1}, m) // in slacks
	design, misses := mat.NewDense(m+n, n, nil), mat.NewVecDense(m+n, nil)
	for round := range rounds {
		failing, damping := false, 1.0
		for i, c := range s.equations {
			residual, slack, gradient := s.residual(c), s.slack(c), s.gradient(c)
			floor := floats.Norm(gradient, 2) * math.Pow(shrink, float64(round+1))
			fails := math.Abs(residual) > 0.95*slack
			if fails && floor < slack {
				tolerances[i] /= 2
			}
			tolerance := max(tolerances[i]*slack, floor)
			design.SetRow(i, floats.ScaleTo(gradient, 1/tolerance, gradient))
			misses.SetVec(i, -residual/tolerance)
			failing, damping = failing || fails, max(damping, leastDamping*floats.Norm(gradient, 2))
		}
		for k := range n {
			design.Set(m+k, k, damping)
		}
		var step mat.VecDense
		if !failing || step.SolveVec(design, misses) != nil || floats.HasNaN(step.RawVector().Data) {
			return
		}
		for k, j := range s.unknowns {
			s.row[j] = exactly(interval.Set{s.bounds[j]}.Nearest(s.row[j].Low + step.AtVec(k)*s.width(j)))
		}
	}
}

// coarsest returns the place of the unknown whose rounding disturbs an equation most. The others can make up for it.
func (s *system) coarsest(terms []codec.Term) int {
	effects := make([]float64, len(s.unknowns))
	for _, c := range s.equations {
		for k, slope := range s.gradient(c) {
			j := s.unknowns[k]
			effects[k] = max(effects[k], math.Abs(slope)/s.width(j)/terms[j].Steps(0, 1)/s.slack(c))
		}
	}
	return floats.MaxIdx(effects)
}
