package domain

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/impugen/impugen/internal/privacy/aim"
	"github.com/impugen/impugen/internal/random"
)

func (p *piece) isNumeric() bool { return p.above < p.high }

func (p *piece) weight() float64 { return max(p.count, 1) }

// group makes a level of each piece that is not of numbers, and about so many of those that are, of equal counts.
// A piece that is heavy enough stands alone, and the others share what levels are left.
func (c *Column) group(wanted int) {
	var numeric []*piece
	for _, p := range slices.Concat(c.values, c.bins, []*piece{c.rest}) {
		switch {
		case p == nil:
		case p.isNumeric():
			numeric = append(numeric, p)
		default:
			c.levels = append(c.levels, []*piece{p})
		}
	}
	slices.SortStableFunc(numeric, func(a, b *piece) int { return cmp.Compare(a.above+a.high, b.above+b.high) })
	full := fullLevel(numeric, wanted)
	held := math.Inf(1)
	for _, p := range numeric {
		if held+p.weight()/2 > full || p.weight() >= full || len(numeric) <= wanted {
			c.levels, held = append(c.levels, nil), 0
		}
		last := len(c.levels) - 1
		c.levels[last] = append(c.levels[last], p)
		held += p.weight()
	}
	for level, pieces := range c.levels {
		for _, p := range pieces {
			p.level = int32(level)
		}
	}
}

// fullLevel is the count of a level. The pieces that are not heavy get fewer levels if they are few of the rows.
func fullLevel(pieces []*piece, wanted int) float64 {
	total, light := 0.0, 0.0
	for _, p := range pieces {
		total += p.weight()
	}
	for _, p := range pieces {
		if p.weight() < total/float64(wanted) {
			light += p.weight()
		}
	}
	return math.Sqrt(total*light) / float64(wanted)
}

// encode gives each row a level. A cell of no piece gets one at random, by its row's own coin and the noisy counts.
func (c *Column) encode(data *Data, j int, rows float64) aim.Column {
	cells, levelOf := &data.columns[j], c.leveller()
	known := make([]int32, len(cells.distinct))
	for i, cell := range cells.distinct {
		known[i] = levelOf(cell)
	}
	encoded := aim.Column{Size: len(c.levels), Levels: make([]int32, len(cells.rows))}
	reach, total := make([]float64, len(c.levels)), 0.0
	for level, pieces := range c.levels {
		for _, p := range pieces {
			total += p.weight()
		}
		reach[level] = total
	}
	for i, number := range cells.rows {
		encoded.Levels[i] = known[number]
		if known[number] < 0 {
			encoded.Levels[i] = int32(sort.SearchFloat64s(reach, total*random.Uniform(random.Key(data.coins[i], uint64(j)))))
		}
	}
	if c.scale == nil && c.rest == nil { // the levels are measured already
		for _, p := range c.values {
			encoded.Counts = append(encoded.Counts, p.count+p.weight()/total*(rows-total))
			encoded.Sigma = p.sigma
		}
	}
	return encoded
}

// leveller returns the function from a cell to its level, or to −1. A number of no piece goes to the nearest.
func (c *Column) leveller() func(cell string) int32 {
	exact := map[string]int32{}
	for _, p := range c.values {
		exact[p.cell] = p.level
	}
	ranges := c.bins
	if ranges == nil {
		ranges = slices.DeleteFunc(slices.Concat(c.levels...), func(p *piece) bool { return !p.isNumeric() })
	}
	return func(cell string) int32 {
		if level, ok := exact[c.key(cell)]; ok {
			return level
		}
		x, isNumber := c.scale.read(cell)
		blank, hasBlanks := exact[""]
		switch {
		case isNumber && len(ranges) > 0:
			k := sort.Search(len(ranges)-1, func(k int) bool { return x <= (ranges[k].high+ranges[k+1].above)/2 })
			return ranges[k].level
		case hasBlanks && c.IsGap(cell):
			return blank
		case c.rest != nil:
			return c.rest.level
		}
		return -1
	}
}
