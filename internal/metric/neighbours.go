package metric

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/method"
)

// Distances are in fixed point, so that ties are exact. A column's difference is
// at most one unit: a number's whole real range, two levels, or a gap and a value.
const (
	unit        = 1 << 24
	farthest    = 1000 // ranges beyond the real range
	gapPosition = -2 * farthest * unit

	poolRows   = 50_000 // searched for neighbours
	queryRows  = 3_000  // whose neighbours are found
	poolBlock  = 512    // rows that stay in the cache while a batch of queries scans them
	queryBatch = 64
)

// norm says how the columns' differences add up to a distance.
type norm struct {
	squared     bool
	levelWeight int64 // one-hot rows differ in two places
}

var (
	gower     = norm{levelWeight: 1}
	manhattan = norm{levelWeight: 2}
	euclidean = norm{squared: true, levelWeight: 2} // without the root
)

// space places rows by the real table's ranges.
type space struct {
	Suite
	low, span []float64
	// order lists first the columns in which rows differ most, to end comparisons early.
	order []int
}

// points holds positions by column, in the space's order, then by row.
type points [][]int64

type neighbour struct {
	row      int
	distance int64
}

func (s Suite) newSpace(real method.Cells) space {
	d := len(s.Columns)
	sp := space{Suite: s, low: make([]float64, d), span: slices.Repeat([]float64{1}, d)}
	spread := make([]int64, d)
	for j, column := range s.Columns {
		known := real.Known(j)
		if column.Levels == 0 && len(known) > 0 {
			sp.low[j] = slices.Min(known)
			sp.span[j] = cmp.Or(slices.Max(known)-sp.low[j], 1)
		}
		for i := range len(known) / 2 {
			spread[j] += difference(sp.position(j, known[i]), sp.position(j, known[len(known)-1-i]))
		}
		sp.order = append(sp.order, j)
	}
	slices.SortStableFunc(sp.order, func(a, b int) int { return cmp.Compare(spread[b], spread[a]) })
	return sp
}

// scaled maps a number's real range to [0, 1].
func (sp space) scaled(j int, x float64) float64 {
	return max(-farthest, min((x-sp.low[j])/sp.span[j], farthest))
}

func (sp space) position(j int, x float64) int64 {
	switch {
	case math.IsNaN(x):
		return gapPosition
	case sp.Columns[j].Levels > 0:
		return int64(x) * unit
	}
	return int64(math.Round(sp.scaled(j, x) * unit))
}

func difference(a, b int64) int64 { return min(max(a-b, b-a), unit) }

func (sp space) place(cells method.Cells) points {
	p := make(points, len(sp.order))
	for c, j := range sp.order {
		p[c] = make([]int64, cells.Len())
		for i := range p[c] {
			p[c][i] = sp.position(j, cells.Row(i)[j])
		}
	}
	return p
}

// nearest finds each query's k nearest rows of pool, nearest first. Of equally
// near rows, the earlier wins. Where pool runs out, it gives row 0 at the greatest distance.
func (sp space) nearest(ctx context.Context, queries, pool method.Cells, k int, n norm) [][]neighbour {
	found := make([][]neighbour, queries.Len())
	for i := range found {
		found[i] = slices.Repeat([]neighbour{{distance: math.MaxInt64}}, k)
	}
	q, p := sp.place(queries), sp.place(pool)
	sp.each(ctx, (len(found)+queryBatch-1)/queryBatch, func(batch int) {
		var c candidates
		for start := 0; start < pool.Len(); start += poolBlock {
			for i := batch * queryBatch; i < min((batch+1)*queryBatch, len(found)); i++ {
				c.reset(min(poolBlock, pool.Len()-start))
				for column := 0; column < len(p) && c.count > 0; column++ {
					c.narrow(p[column][start:], q[column][i], sp.weight(column, n), n.squared, found[i][k-1].distance)
				}
				c.insertInto(found[i], start)
			}
		}
	})
	return found
}

func (sp space) weight(column int, n norm) int64 {
	if sp.Columns[sp.order[column]].Levels > 0 {
		return n.levelWeight
	}
	return 1
}

// closest is each query's Gower distance to the nearest row of pool.
func (sp space) closest(ctx context.Context, queries, pool method.Cells) []float64 {
	var distances []float64
	for _, found := range sp.nearest(ctx, queries, pool, 1, gower) {
		distances = append(distances, float64(found[0].distance)/unit/float64(len(sp.Columns)))
	}
	return distances
}

// candidates are the rows of a block that may still be near enough.
type candidates struct {
	count int
	rows  [poolBlock]neighbour
}

func (c *candidates) reset(count int) {
	c.count = count
	for i := range count {
		c.rows[i] = neighbour{row: i}
	}
}

// narrow adds one column's differences, and drops the rows that reach the bound.
func (c *candidates) narrow(column []int64, query, weight int64, squared bool, bound int64) {
	kept := 0
	for _, candidate := range c.rows[:c.count] {
		d := difference(column[candidate.row], query)
		if squared {
			d *= d
		}
		candidate.distance += weight * d
		c.rows[kept] = candidate
		kept += int(uint64(candidate.distance-bound) >> 63) // a branch here could not be predicted
	}
	c.count = kept
}

func (c *candidates) insertInto(best []neighbour, offset int) {
	for _, candidate := range c.rows[:c.count] {
		at := len(best)
		for at > 0 && best[at-1].distance > candidate.distance {
			at--
		}
		if at < len(best) {
			copy(best[at+1:], best[at:])
			best[at] = neighbour{offset + candidate.row, candidate.distance}
		}
	}
}
