package rule

import (
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/schema"
)

const shareOfName = "share_of"

// shareOf states that a column is a whole number divided by a count, to rounding: two polls cannot be 63% right.
type shareOf struct {
	column int
	count  expression
	// unit is that of the share's last decimal, and counts are the values that the count's column may have.
	unit   float64
	counts interval.Interval
}

func (c *compiler) shareOf(node ast.Node, arguments []ast.Node) predicate {
	if len(arguments) == 2 {
		count, share := c.numeric(c.operand(arguments[1])), c.operand(arguments[0])
		if share.column >= 0 && share.kind == number && count.kind == number && len(count.columns) == 1 && count.columns[0] != share.column {
			unit, _ := c.terms[share.column].Precision()
			c.rule.computed = true
			return shareOf{share.column, count.expression, unit, c.terms[count.columns[0]].Range.Hull()}
		}
	}
	c.fail(node, "", "%s() takes a column of shares, and then the count that they are shares of", shareOfName)
	return boolean(true)
}

// isShare allows for a program that printed fewer decimals in some cells.
func isShare(x, count, unit float64) bool {
	const printed = 1e-8
	return count <= 0 || math.Abs(x-math.Round(x*count)/count) <= unit/2+printed
}

func (s shareOf) evaluate(row []value) truthRange {
	x, count := row[s.column], s.count.evaluate(row)
	switch {
	case x.isGap() || count.isGap():
		return truthRange{}
	case !x.isKnown() || !count.isKnown():
		return possibleTruths(true, true, x.mayBeGap || count.mayBeGap)
	}
	holds := isShare(x.Low, count.Low, s.unit)
	return possibleTruths(holds, !holds, false)
}

// solve gives a share its nearest value alone. A draw among them all would favour 0 and 1, which are spikes.
func (s shareOf) solve(column int, row []value, g goal) interval.Set {
	const mostCounts = 10_000
	x, count := row[s.column], s.count.evaluate(row)
	switch {
	case !g.atLeast || !x.isKnown():
	case column == s.column && count.isKnown() && count.Low > 0:
		nearest, reach := math.Round(x.Low*count.Low)/count.Low, max(s.unit/2, 1e-9)
		return interval.Between(nearest-reach, nearest+reach)
	case s.count.count(column) > 0 && s.counts.High < mostCounts:
		defer replace(row, column, gap)()
		return interval.Indices(int(s.counts.High)+1, func(n int) bool {
			row[column] = exactly(float64(n))
			return isShare(x.Low, s.count.evaluate(row).Low, s.unit)
		})
	}
	return interval.All
}

// sharesOfCounts is the form of a rate, a mean of whole numbers or a percentage, beside its count. A tie may count as a half.
func sharesOfCounts(f *fitter, subsample *sample) (found []derivation) {
	for share, count := range nearPairs(f.choose(func(j int) bool { return f.terms[j].Kind.IsNumber() })) {
		if f.terms[share].Kind != schema.Number || f.terms[count].Kind != schema.Integer || f.terms[count].Range[0].Low < 0 {
			continue
		}
		unit, _ := f.terms[share].Precision()
		xs, counts := subsample.column(share), subsample.column(count)
		// With another row's count, the misses are those of chance.
		misses := func(factor float64, shift, most int) (n int) {
			for i := 0; i < len(xs) && n <= most; i++ {
				count := counts[(i+shift)%len(xs)]
				if !math.IsNaN(xs[i]+count) && !isShare(xs[i], factor*count, unit) {
					n++
				}
			}
			return n
		}
		for k, factor := range []float64{0.01, 1, 2} {
			slips := misses(factor, 0, fewOf(len(xs)))
			if slips <= fewOf(len(xs)) && isEvident(float64(misses(factor, len(xs)/2, len(xs))), slips) {
				spelled := fmt.Sprintf([]string{"%s / 100", "%s", "2 * %s"}[k], f.name(count))
				found = append(found, derivation{text: fmt.Sprintf("%s(%s, %s)", shareOfName, f.name(share), spelled), columns: []int{share, count}, slips: slips})
				break
			}
		}
	}
	return found
}
