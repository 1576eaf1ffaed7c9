package schema

import (
	"fmt"
	"math"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// minExplained is the fewest gaps that make a pattern.
const minExplained = 10

// noteInapplicable points out the gaps that one value of another column explains,
// as "no garage" explains a gap in the year it was built. To fill those may be wrong.
func (s *Schema) noteInapplicable(sample *table.Table) {
	for j, c := range s.Columns {
		if c.Gaps < minExplained || c.WhyUnfilled() != "" {
			continue
		}
		gaps := findGapRows(sample, j, c)
		for k, other := range s.Columns {
			if k == j || !other.Kind.HasLevels() && !other.Kind.IsNumber() {
				continue
			}
			cell, ok := gaps.usualCell(k)
			otherGaps := NewGaps(other.Missing, other.Style)
			if ok && !otherGaps.Has(cell) && gaps.explainedBy(k, cell) {
				s.Notes = AddNote(s.Notes, c.Name, fmt.Sprintf(`gaps fall where %s is %s, so they may mean "does not apply"`, quote(other.Name), quote(cell)),
					"if impute should leave them, set fill: false for the column in a %v file", fault.Schema)
				break
			}
		}
	}
}

// gapRows are the rows of a sample in which one column has a gap.
type gapRows struct {
	sample *table.Table
	has    []bool
	rows   []int
}

func findGapRows(sample *table.Table, j int, c Column) gapRows {
	g := gapRows{sample: sample, has: make([]bool, len(sample.Rows))}
	gaps := NewGaps(c.Missing, c.Style)
	for i := range sample.Rows {
		g.has[i] = gaps.Has(g.cell(i, j))
		if g.has[i] {
			g.rows = append(g.rows, i)
		}
	}
	return g
}

func (g gapRows) cell(row, column int) string { return strings.TrimSpace(g.sample.Rows[row][column]) }

// usualCell is what another column holds in most of a few of the rows. It spares most columns a full pass.
func (g gapRows) usualCell(column int) (string, bool) {
	const probes, most = 8, 6
	probe := func(n int) string { return g.cell(g.rows[n*len(g.rows)/probes], column) }
	for first := range probes - most + 1 {
		cell, agree := probe(first), 1
		for n := first + 1; n < probes && agree+probes-n >= most; n++ {
			if probe(n) == cell {
				agree++
			}
		}
		if agree >= most {
			return cell, true
		}
	}
	return "", false
}

// explainedBy reports whether 98% of the rows with a value have the gap, they
// hold 90% of all the gaps, and chance would do that less than once in a million:
//
//	(gaps / rows) ^ (gaps beside the cell) < 10⁻⁶
func (g gapRows) explainedBy(column int, cell string) bool {
	with, without := 0, 0
	for i, gap := range g.has {
		if g.cell(i, column) != cell {
			continue
		}
		if gap {
			with++
		} else {
			without++
		}
		if 50*without > len(g.rows) {
			return false
		}
	}
	present := len(g.has) - len(g.rows)
	rate := float64(len(g.rows)) / float64(len(g.has))
	return 10*with >= 9*len(g.rows) && 10*without <= present && math.Pow(rate, float64(with)) < 1e-6
}
