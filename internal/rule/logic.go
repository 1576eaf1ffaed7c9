package rule

import (
	"github.com/impugen/impugen/internal/interval"
)

// truth is Kleene's: "and" takes the least, and "or" the most.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

// truthRange is the least and the most that a predicate can be, given what is known of a row.
type truthRange struct{ least, most truth }

// possibleTruths is the truth range of a test that may pass, may fail, and may meet a gap.
func possibleTruths(mayPass, mayFail, mayBeGap bool) truthRange {
	v := truthRange{yes, no}
	for i, may := range [...]bool{mayFail, mayBeGap, mayPass} {
		t := no + truth(i)
		if may {
			v = truthRange{min(v.least, t), max(v.most, t)}
		}
	}
	return v
}

// goal is a bound on a predicate's truth, from below or from above.
type goal struct {
	atLeast bool
	truth   truth
}

func (g goal) allows(v truthRange) bool {
	if g.atLeast {
		return v.most >= g.truth
	}
	return v.least <= g.truth
}

// predicate is a part of a statement that is true or false.
type predicate interface {
	evaluate(row []value) truthRange
	// solve returns the values of a column with which the predicate can meet a goal.
	// It may include others, where they are hard to rule out.
	solve(column int, row []value, g goal) interval.Set
}

// allOrNone solves a predicate for a column that makes no difference to it.
func allOrNone(allowed bool) interval.Set {
	if allowed {
		return interval.All
	}
	return interval.Set{}
}

type boolean bool

func (f boolean) evaluate([]value) truthRange { return possibleTruths(bool(f), !bool(f), false) }

func (f boolean) solve(_ int, row []value, g goal) interval.Set {
	return allOrNone(g.allows(f.evaluate(row)))
}

type not struct{ predicate }

func (n not) evaluate(row []value) truthRange {
	v := n.predicate.evaluate(row)
	return truthRange{-v.most, -v.least}
}

func (n not) solve(column int, row []value, g goal) interval.Set {
	return n.predicate.solve(column, row, goal{!g.atLeast, -g.truth})
}

type and struct{ left, right predicate }

func or(left, right predicate) predicate { return not{and{not{left}, not{right}}} }

func (a and) evaluate(row []value) truthRange {
	left, right := a.left.evaluate(row), a.right.evaluate(row)
	return truthRange{min(left.least, right.least), min(left.most, right.most)}
}

func (a and) solve(column int, row []value, g goal) interval.Set {
	left, right := a.left.solve(column, row, g), a.right.solve(column, row, g)
	if g.atLeast {
		return left.Intersect(right)
	}
	return left.Union(right)
}

// isGap states that a column is empty.
type isGap int

func (c isGap) evaluate(row []value) truthRange {
	return possibleTruths(row[c].mayBeGap, !row[c].isGap(), false)
}

func (c isGap) solve(column int, row []value, g goal) interval.Set {
	if column == int(c) {
		return allOrNone(!g.atLeast)
	}
	return allOrNone(g.allows(c.evaluate(row)))
}

// member states that a column's value is in a set.
type member struct {
	column int
	values interval.Set
}

func (m member) evaluate(row []value) truthRange {
	v := row[m.column]
	switch {
	case v.isGap():
		return truthRange{}
	case v.Low == v.High:
		has := m.values.Has(v.Low)
		return possibleTruths(has, !has, v.mayBeGap)
	}
	shared := m.values.Intersect(interval.Set{v.Interval})
	return possibleTruths(len(shared) > 0, len(shared) != 1 || shared[0] != v.Interval, v.mayBeGap)
}

func (m member) solve(column int, row []value, g goal) interval.Set {
	switch {
	case column != m.column:
		return allOrNone(g.allows(m.evaluate(row)))
	case g.atLeast:
		return m.values
	}
	return m.values.Complement()
}
