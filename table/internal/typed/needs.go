package typed

import (
	"slices"
	"strconv"

	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// A new column's type is chosen at the first batch, from its cells and from what the column says that later ones need.

// Values returns a batch's canonical cells in one column, without the gaps and the faulty ones.
func Values(batch *table.Table, column int) (cells []string) {
	for _, row := range batch.Rows {
		if cell, err := Cell(batch.Columns[column], row[column], false); err == nil && cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Huge reports whether a column of integers has one that needs more than 64 bits.
func Huge(batch *table.Table, column int) bool {
	return batch.Columns[column].Needs.Digits > 0 || slices.ContainsFunc(Values(batch, column), func(cell string) bool {
		n, err := strconv.ParseInt(cell, 10, 64)
		return err != nil && n != 0
	})
}

// Precise reports whether a column has a number that a float64 would round.
func Precise(batch *table.Table, column int) bool {
	return batch.Columns[column].Needs.Digits > 0 || slices.ContainsFunc(Values(batch, column), func(cell string) bool {
		return numeral.FloatRounds(cell, 64)
	})
}

// Zoned reports whether a column of timestamps has offsets.
func Zoned(batch *table.Table, column int) bool {
	return batch.Columns[column].Needs.Offset || slices.ContainsFunc(Values(batch, column), func(cell string) bool {
		_, zoned, err := ParseTime(cell)
		return err == nil && zoned
	})
}

// Nanoseconds reports whether a column has a time that is finer than a microsecond.
func Nanoseconds(batch *table.Table, column int) bool {
	return batch.Columns[column].Needs.Nanoseconds || slices.ContainsFunc(Values(batch, column), func(cell string) bool {
		t, _, _ := ParseTime(cell)
		return t.Nanosecond()%1000 != 0
	})
}

// Infinite reports whether a column of dates or timestamps has an infinite one.
func Infinite(batch *table.Table, column int) bool {
	c := batch.Columns[column]
	if c.Type != table.Date && c.Type != table.Timestamp {
		return false
	}
	return c.Needs.Infinity || slices.ContainsFunc(Values(batch, column), calendar.IsInfinite)
}
