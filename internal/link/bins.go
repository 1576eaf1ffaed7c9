package link

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/protect"
)

// Bins cut a column into a few classes, from 1. A gap, or a level that has no bin of its own, is in bin 0.
type Bins struct {
	Edges  []float64      `json:"edges,omitempty"`
	Levels map[string]int `json:"levels,omitempty"`
}

// newBins cuts a quantity into up to so many parts of equal size, and keeps up to so many of a category's commonest levels.
func newBins(c *Column, cells []string, parts, levels int) (b Bins) {
	if c.isQuantity() {
		var values []float64
		for _, cell := range cells {
			x := c.value(cell)
			if !math.IsNaN(x) {
				values = append(values, x)
			}
		}
		slices.Sort(values)
		for k := 1; k < parts && len(values) > 0; k++ {
			edge := values[k*len(values)/parts]
			if edge == values[len(values)-1] { // the greatest value is common, and gets a bin of its own
				first, _ := slices.BinarySearch(values, edge)
				edge = values[max(first-1, 0)]
			}
			b.Edges = append(b.Edges, edge)
		}
		b.Edges = slices.Compact(b.Edges)
		return b
	}
	rows := map[string]int{}
	for _, cell := range cells {
		if !c.isGap(cell) {
			rows[strings.TrimSpace(cell)]++
		}
	}
	b.Levels = map[string]int{}
	for _, level := range slices.SortedFunc(maps.Keys(rows), func(p, q string) int { return cmp.Or(rows[q]-rows[p], cmp.Compare(p, q)) }) {
		if len(b.Levels) < levels && rows[level] >= protect.MinPeople {
			b.Levels[level] = len(b.Levels) + 1
		}
	}
	return b
}

func (b Bins) of(c *Column, cell string) uint8 {
	if !c.isQuantity() {
		return uint8(b.Levels[strings.TrimSpace(cell)])
	}
	x := c.value(cell)
	if math.IsNaN(x) {
		return 0
	}
	bin, _ := slices.BinarySearch(b.Edges, x)
	return uint8(1 + bin)
}

func (b Bins) ofAll(c *Column, cells []string) []uint8 {
	bins := make([]uint8, len(cells))
	for i, cell := range cells {
		bins[i] = b.of(c, cell)
	}
	return bins
}

func columnAt(rows [][]string, j int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row[j]
	}
	return cells
}
