package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// maxEndGaps is the longest run of blank rows at the end that can be rows of gaps rather than padding.
const maxEndGaps = 10

// Body tells the data rows under a header from spacing and totals.
//
// A blank row is a row of gaps where one could arise by chance, which is when every
// column has gaps in other rows. Anywhere else it is spacing.
type Body struct {
	between, atEnd bool // whether blank rows there are data
	totalIsLevel   bool

	skipped, gaps int
	total         string
}

// NewBody takes the first rows under the header. For a table of one column, these include the blank lines.
func NewBody(sample [][]string, width int) *Body {
	rows := slices.DeleteFunc(slices.Clone(sample), Blank)
	b := &Body{between: len(rows) > 0}
	for j := range width {
		b.between = b.between && len(column(rows, j)) < len(rows)
	}
	b.atEnd = b.between
	if width == 1 {
		b.between = true
		b.atEnd = slices.ContainsFunc(sample[:len(rows)], Blank)
	}
	b.totalIsLevel = width == 1 || len(rows) > 0 && slices.ContainsFunc(rows[:len(rows)-1], totalLabel)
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

// MayBeTotal reports whether a row would be a row of totals if it were the last.
func (b *Body) MayBeTotal(row []string) bool { return !b.totalIsLevel && totalLabel(row) }

// SkipTotal records that a row of totals, at a place such as "line 9", is not data.
func (b *Body) SkipTotal(place string) { b.total = place }

func totalLabel(row []string) bool {
	i := slices.IndexFunc(row, holdsValue)
	if i < 0 || len(row[i]) < len("total") || len(row[i]) > len(" grand total: ") {
		return false
	}
	label := strings.Trim(row[i], " :")
	return strings.EqualFold(label, "total") || strings.EqualFold(label, "totals") || strings.EqualFold(label, "grand total")
}

// Notes says what became of the rows that were not plain data.
func (b *Body) Notes() (notes []string) {
	if b.skipped > 0 {
		notes = append(notes, fmt.Sprintf("%s taken as spacing, not as data", english.Plural(b.skipped, "empty row", "")))
	}
	if b.gaps > 0 {
		notes = append(notes, fmt.Sprintf("%s taken as data, with a gap in every column", english.Plural(b.gaps, "empty row", "")))
	}
	if b.total != "" {
		notes = append(notes, b.total+" taken as totals, not as data")
	}
	return notes
}

// Name is what a column without a header is called. The index starts at 0.
func Name(index int) string { return fmt.Sprintf("column%d", index+1) }
