package grid

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// maxEndGaps is the longest run of blank rows at the end that can be rows of gaps rather than padding.
const maxEndGaps = 10

// Body tells the data rows under a header from spacing, totals and notes.
//
// A blank row is a row of gaps where one could arise by chance, which is when every
// column has gaps in other rows. Anywhere else it is spacing.
type Body struct {
	footerTest
	between, atEnd bool // whether blank rows there are data

	skipped, gaps int
	footer        []string // notes on it
}

// NewBody takes the first rows under the header. For a table of one column, these include the blank lines.
func NewBody(sample [][]string, width int) *Body {
	b := &Body{footerTest: newFooterTest(sample, width)}
	rows := slices.DeleteFunc(slices.Clone(sample[:b.FooterStart(sample)]), Blank)
	b.between = len(rows) > 0
	used := 0
	for j := range width {
		values := len(column(rows, j))
		b.between = b.between && values < len(rows)
		used += min(values, 1)
	}
	b.atEnd = b.between
	if width == 1 || used == 1 { // each gap of the only column with values is a blank row
		b.between = true
		b.atEnd = slices.ContainsFunc(sample[:len(rows)], Blank)
	}
	return b
}

// Gaps reports whether a run of n blank rows is data, and counts it for the notes.
func (b *Body) Gaps(n int, atEnd bool) bool {
	data := b.between
	if atEnd {
		data = b.atEnd && n <= maxEndGaps
	}
	if data {
		b.gaps += n
	} else {
		b.skipped += n
	}
	return data
}

// SkipFooter records that some rows are not data. The first has a number, as a "line" or a "row".
func (b *Body) SkipFooter(rows [][]string, unit string, number int) {
	what := "totals"
	if loneText(rows[0]) && !totalLabel(rows[0]) || startsNote(rows[0]) {
		what = "a note"
	}
	place := fmt.Sprint(unit, " ", number)
	if more := len(rows) - countRows(rows, Blank) - 1; more > 0 {
		place, what = place+" and "+english.Plural(more, "later "+unit, ""), "totals or notes"
	}
	b.footer = append(b.footer, place+" taken as "+what+", not as data")
}

// Notes says what became of the rows that were not plain data.
func (b *Body) Notes() (notes []string) {
	if b.skipped > 0 {
		notes = append(notes, fmt.Sprintf("%s taken as spacing, not as data", english.Plural(b.skipped, "empty row", "")))
	}
	if b.gaps > 0 {
		notes = append(notes, fmt.Sprintf("%s taken as data, with a gap in every column", english.Plural(b.gaps, "empty row", "")))
	}
	return append(notes, b.footer...)
}

// Name is what a column without a header is called. The index starts at 0.
func Name(index int) string { return fmt.Sprintf("column%d", index+1) }
