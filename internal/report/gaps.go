package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/metric"
)

const (
	maxGapColumns = 16
	maxPatterns   = 8
)

// gapRates draws the columns with the most gaps, or is nil if there are none.
func (p *Page) gapRates() *figure {
	var rates, shown [2][]float64
	most := make([]float64, len(p.Columns))
	for side, cells := range p.Sides {
		for j := range p.Columns {
			rates[side] = append(rates[side], metric.GapRate(metric.Column(cells, j)))
			most[j] = max(most[j], rates[side][j])
		}
	}
	var names []string
	for _, j := range greatest(most, maxGapColumns) {
		if most[j] > 0 {
			names = append(names, p.Columns[j].Name)
			shown[0], shown[1] = append(shown[0], rates[0][j]), append(shown[1], rates[1][j])
		}
	}
	if names == nil {
		return nil
	}
	return pairedBars("Gaps in each column", names, shown, 460)
}

// gapPatterns lists the sets of columns that are most often missing together.
func (p *Page) gapPatterns() Table {
	shares := map[string][2]float64{}
	pattern := make([]byte, len(p.Columns))
	for side, cells := range p.Sides {
		for i := range cells.Len() {
			for j, x := range cells.Row(i) {
				if pattern[j] = 0; math.IsNaN(x) {
					pattern[j] = 1
				}
			}
			both := shares[string(pattern)]
			both[side] += 1 / float64(cells.Len())
			shares[string(pattern)] = both
		}
	}
	commonest := slices.SortedFunc(maps.Keys(shares), func(a, b string) int {
		return cmp.Or(cmp.Compare(shares[b][0]+shares[b][1], shares[a][0]+shares[a][1]), cmp.Compare(a, b))
	})
	table := Table{Header: []string{"Rows that lack", p.SideNames[0], p.SideNames[1]}}
	for _, key := range commonest[:min(len(commonest), maxPatterns)] {
		table.Rows = append(table.Rows, Row{Name: p.describe(key), Figures: []string{Percent(shares[key][0]), Percent(shares[key][1])}})
	}
	return table
}

func (p *Page) describe(pattern string) string {
	var names []string
	for j, gap := range []byte(pattern) {
		if gap == 1 {
			names = append(names, p.Columns[j].Name)
		}
	}
	if names == nil {
		return "(nothing)"
	}
	return List(names)
}
