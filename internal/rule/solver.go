package rule

import (
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
)

// Solver makes rows meet some statements. It is safe for concurrent use.
type Solver struct {
	terms []codec.Term
	rules []*Rule
	// order lists the columns of the rules. The later a column, the sooner it is changed.
	order []int

	// By column:
	of       [][]*Rule
	linked   []int   // the same for columns that a chain of rules joins
	open     []value // what it can still become
	optional []bool  // a rule may empty it or fill it
}

// NewSolver takes the terms of the rows that it will get. If they are to be complete, a rule may empty a cell, and a condition may not.
func NewSolver(terms []codec.Term, rules []*Rule, complete bool) *Solver {
	n := len(terms)
	s := &Solver{terms: terms, rules: rules, of: make([][]*Rule, n), open: make([]value, n), optional: make([]bool, n)}
	links := newLinks(n)
	for _, r := range rules {
		for _, j := range r.columns {
			s.of[j] = append(s.of[j], r)
			links.join(r.columns[0], j)
			if r.MayEmpty(j) && (!complete || r.Origin != Condition) {
				s.optional[j] = true
			}
		}
	}
	for j := range terms {
		s.linked = append(s.linked, links.root(j))
		if s.of[j] != nil {
			s.open[j] = value{s.domain(j).Hull(), s.optional[j]}
		}
	}
	s.orderColumns()
	return s
}

// rangeOf allows anything of a column that is not learned, of which a rule can ask only whether it has a value.
func rangeOf(t *codec.Term) interval.Set {
	if t.Range == nil {
		return interval.All
	}
	return t.Range
}

func snap(t *codec.Term, values interval.Set) interval.Set {
	if t.Range == nil {
		return values
	}
	return t.Snap(values)
}

// domain is a column's range, less what the rules about it alone leave out.
func (s *Solver) domain(column int) interval.Set {
	values := rangeOf(&s.terms[column])
	for _, r := range s.of[column] {
		if m, ok := r.root.(member); ok && len(values.Intersect(m.values)) > 0 {
			values = values.Intersect(m.values)
		}
	}
	return values
}

// orderColumns puts what a condition asks for first, and each result after what it follows from.
func (s *Solver) orderColumns() {
	seen := make([]bool, len(s.terms))
	var visit func(column int)
	visit = func(column int) {
		if seen[column] {
			return
		}
		seen[column] = true
		asked := slices.ContainsFunc(s.of[column], func(r *Rule) bool { return r.Origin == Condition })
		for _, r := range s.of[column] {
			if r.columns[0] == column && !asked && (r.defines || !s.leadsToResult(r)) {
				for _, other := range slices.Backward(r.columns) {
					visit(other)
				}
			}
		}
		s.order = append(s.order, column)
	}
	for _, first := range []func(*Rule) bool{
		func(r *Rule) bool { return r.Origin == Condition },
		func(r *Rule) bool { return r.defines },
		func(*Rule) bool { return true },
	} {
		for _, r := range s.rules {
			for _, j := range slices.Backward(r.columns) {
				if first(r) {
					visit(j)
				}
			}
		}
	}
}

// leadsToResult reports whether another rule computes one of a rule's columns from its first, as in tax <= total.
func (s *Solver) leadsToResult(r *Rule) bool {
	return slices.ContainsFunc(s.of[r.columns[0]], func(other *Rule) bool {
		return other.defines && other.columns[0] != r.columns[0] && r.Uses(other.columns[0])
	})
}

// Binds reports whether any statement names a column.
func (s *Solver) Binds(column int) bool { return s.of[column] != nil }

// links are disjoint sets of columns, each a tree of parents.
type links []int

func newLinks(n int) links {
	l := make(links, n)
	for j := range l {
		l[j] = j
	}
	return l
}

func (l links) root(j int) int {
	for l[j] != j {
		l[j], j = l[l[j]], l[j]
	}
	return j
}

func (l links) join(a, b int) { l[l.root(b)] = l.root(a) }
