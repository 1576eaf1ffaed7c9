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

// verdict is the least and the most that a claim can be, given what is known of a row.
type verdict struct{ least, most truth }

// judged is the verdict on a test that may pass, may fail, and may meet a gap.
func judged(mayPass, mayFail, mayBeGap bool) verdict {
	v := verdict{yes, no}
	for t, may := range [...]bool{mayFail, mayBeGap, mayPass} {
		if t := truth(t - 1); may {
			v = verdict{min(v.least, t), max(v.most, t)}
		}
	}
	return v
}

// goal is a bound on a claim's truth, from below or from above.
type goal struct {
	atLeast bool
	truth   truth
}

func (g goal) allows(v verdict) bool {
	if g.atLeast {
		return v.most >= g.truth
	}
	return v.least <= g.truth
}

// claim is a part of a statement that is true or false.
type claim interface {
	judge(row []value) verdict
	// solve returns the values of a column with which the claim can meet a goal.
	// It may include others, where they are hard to rule out.
	solve(column int, row []value, g goal) interval.Set
}

// allOrNone solves a claim for a column that makes no difference to it.
func allOrNone(allowed bool) interval.Set {
	if allowed {
		return interval.All
	}
	return interval.Set{}
}

type fact bool

func (f fact) judge([]value) verdict { return judged(bool(f), !bool(f), false) }

func (f fact) solve(_ int, row []value, g goal) interval.Set {
	return allOrNone(g.allows(f.judge(row)))
}

type not struct{ claim }

func (n not) judge(row []value) verdict {
	v := n.claim.judge(row)
	return verdict{-v.most, -v.least}
}

func (n not) solve(column int, row []value, g goal) interval.Set {
	return n.claim.solve(column, row, goal{!g.atLeast, -g.truth})
}

type and struct{ left, right claim }

func or(left, right claim) claim { return not{and{not{left}, not{right}}} }

func (a and) judge(row []value) verdict {
	left, right := a.left.judge(row), a.right.judge(row)
	return verdict{min(left.least, right.least), min(left.most, right.most)}
}

func (a and) solve(column int, row []value, g goal) interval.Set {
	left, right := a.left.solve(column, row, g), a.right.solve(column, row, g)
	if g.atLeast {
		return left.Intersect(right)
	}
	return left.Union(right)
}

// isGap claims that a column is empty.
type isGap int

func (c isGap) judge(row []value) verdict { return judged(row[c].mayBeGap, !row[c].isGap(), false) }

func (c isGap) solve(column int, row []value, g goal) interval.Set {
	if column == int(c) {
		return allOrNone(!g.atLeast)
	}
	return allOrNone(g.allows(c.judge(row)))
}

// member claims that a column's value is in a set.
type member struct {
	column int
	values interval.Set
}

func (m member) judge(row []value) verdict {
	v := row[m.column]
	switch {
	case v.isGap():
		return verdict{}
	case v.Low == v.High:
		has := m.values.Has(v.Low)
		return judged(has, !has, v.mayBeGap)
	}
	shared := m.values.Intersect(interval.Set{v.Interval})
	return judged(len(shared) > 0, len(shared) != 1 || shared[0] != v.Interval, v.mayBeGap)
}

func (m member) solve(column int, row []value, g goal) interval.Set {
	switch {
	case column != m.column:
		return allOrNone(g.allows(m.judge(row)))
	case g.atLeast:
		return m.values
	}
	return m.values.Complement()
}
