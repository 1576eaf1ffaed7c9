package rule

import (
	"errors"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/interval"
)

const rangeByName = "range_by"

// rangeBy states that a number, date or time lies in the range of its row's level of a category.
// It says nothing of a level that has no range.
type rangeBy struct {
	number, category int
	ranges           map[float64]interval.Interval
	unlisted         interval.Set
}

// IsRangeBy reports whether the rule gives a range to each level of a column.
func (r *Rule) IsRangeBy(category int) bool {
	root, ok := r.root.(*rangeBy)
	return ok && root.category == category
}

func (c *compiler) rangeBy(arguments []ast.Node, list lister) {
	const hint = "write it as range_by(result, test)"
	if len(arguments) != 2 {
		c.fail(c.tree, hint, "range_by() takes two columns")
		return
	}
	measured, by := c.operand(arguments[0]), c.operand(arguments[1])
	if measured.column < 0 || measured.kind == level {
		c.fail(arguments[0], hint, "range_by() takes a column of numbers, dates or times first")
	}
	if by.column < 0 || by.column == measured.column || !isListable(&c.terms[by.column]) {
		c.fail(arguments[1], hint, "range_by() takes a column of categories second")
	}
	if c.err != nil {
		return
	}
	listed, err := list(rangeByName, []int{measured.column, by.column})
	if err != nil {
		c.err = err
		return
	}
	c.rule.root, c.err = newRangeBy(measured.column, by.column, listed.Combinations)
	c.prefer(measured.column)
}

// newRangeBy takes a level, its least value and its greatest from each list.
func newRangeBy(number, category int, listed [][]float64) (*rangeBy, error) {
	r := &rangeBy{number: number, category: category, ranges: map[float64]interval.Interval{}}
	for _, values := range listed {
		if len(values) != 3 || values[1] > values[2] {
			return nil, errors.New("a level's range is malformed")
		}
		r.ranges[values[0]] = interval.Interval{Low: values[1], High: values[2]}
	}
	r.unlisted = points(slices.Collect(maps.Keys(r.ranges))).Complement()
	return r, nil
}

func points(values []float64) interval.Set {
	parts := make([]interval.Interval, len(values))
	for i, x := range values {
		parts[i] = interval.Interval{Low: x, High: x}
	}
	return interval.Merge(parts)
}

// ownRange returns the range of a row's level, if that is known and has one.
func (r *rangeBy) ownRange(row []value) (interval.Interval, bool) {
	own, listed := r.ranges[row[r.category].Low]
	return own, listed && row[r.category].isKnown()
}

func (r *rangeBy) evaluate(row []value) truthRange {
	own, listed := r.ownRange(row)
	if !listed {
		return truthRange{}
	}
	return member{r.number, interval.Set{own}}.evaluate(row)
}

func (r *rangeBy) solve(column int, row []value, _ goal) interval.Set {
	own, listed := r.ownRange(row)
	x := row[r.number]
	switch {
	case column == r.number && listed:
		return interval.Set{own}
	case column == r.number || x.mayBeGap:
		return interval.All
	}
	var suited []float64
	for level, span := range r.ranges {
		if span.Low <= x.High && x.Low <= span.High {
			suited = append(suited, level)
		}
	}
	if suited == nil && listed { // a value that suits no level is no reason to choose a rare one
		return interval.Set{}
	}
	return points(suited).Union(r.unlisted)
}
