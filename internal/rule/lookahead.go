package rule

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/interval"
)

// looksAhead is true for a few restarts of a row with fixed cells. Any other row is cheaper to draw afresh.
func (r *Repair) looksAhead() bool {
	return r.fixed != nil && r.restarts > 0 && r.restarts <= maxRestarts/2
}

// leavesOptions reports whether each cell to come that shares a rule with a column still has a value.
// Intervals alone would miss that a total of 10.01 leaves no price for a quantity of 2.
func (r *Repair) leavesOptions(column int) bool {
	for _, next := range r.todo[r.at+1:] {
		shares := slices.ContainsFunc(r.of[column], func(rule *Rule) bool { return rule.Uses(next) })
		if shares && !r.optional[next] && len(r.options(next, rangeOf(&r.terms[next]), everyRule)) == 0 {
			return false
		}
	}
	return true
}

// maxLookahead is how many values on each side of a cell's own are tried.
const maxLookahead = 128

// viable narrows a cell's allowed values to those near its own that leave options. If it finds none, it returns them all.
func (r *Repair) viable(column int, allowed interval.Set) interval.Set {
	t, own := &r.terms[column], r.values[column]
	defer replace(r.values, column, own)()
	var found []float64
	for _, end := range []float64{math.Inf(-1), math.Inf(1)} {
		x := allowed.Nearest(own.Low)
		for range maxLookahead {
			r.values[column] = exactly(x)
			if r.leavesOptions(column) {
				found = append(found, x)
			}
			next := math.Nextafter(x, end)
			beyond := t.Snap(allowed.Intersect(interval.Between(min(next, end), max(next, end))))
			if len(beyond) == 0 {
				break
			}
			x = beyond.Nearest(x)
		}
	}
	if found == nil {
		return allowed
	}
	return points(found)
}
