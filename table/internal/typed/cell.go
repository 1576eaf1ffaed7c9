// Package typed holds what the typed formats share: the spelling of values, and unique names.
package typed

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
)

// The spellings of table.Date, table.Time and table.Timestamp.
const (
	DateLayout      = time.DateOnly
	TimeLayout      = "15:04:05.999999999"
	TimestampLayout = DateLayout + "T" + TimeLayout
)

// Cell returns a cell as its column's Type spells it, or "" for a gap. Where the column is
// stored as text whatever it holds, asText keeps the cell's own spelling.
func Cell(column table.Column, cell string, asText bool) (string, error) {
	if column.Canonical == nil || cell == "" || asText && column.Type != table.Text {
		return cell, nil
	}
	return column.Canonical(cell)
}

// At says which cell of a batch an error is about.
func At(batch *table.Table, row, column int, err error) error {
	return fmt.Errorf("row %d, column %q: %w", batch.Offset+row+1, batch.Columns[column].Name, err)
}

// Misfit is the error for a cell that a storage type cannot hold.
func Misfit(cell string, storage any) error {
	return fmt.Errorf("%.60q cannot be stored as %v", cell, storage)
}

// Add appends a row that was read, and returns its size, unless that is past a limit.
func Add(batch *table.Table, row []string) (size int, err error) {
	for j, cell := range row {
		if len(cell) > limit.CellBytes {
			return 0, At(batch, len(batch.Rows), j, limit.ErrCell)
		}
		size += len(cell)
	}
	if size > limit.RowBytes {
		return 0, fmt.Errorf("row %d: %w", batch.Offset+len(batch.Rows)+1, limit.ErrRow)
	}
	batch.Rows = append(batch.Rows, row)
	return size, nil
}

// Each checks a table and passes its batches to write.
func Each(t *table.Table, write func(*table.Table) error) error {
	if err := t.Check(); err != nil {
		return err
	}
	for batch := range t.Batches() {
		if err := write(batch); err != nil {
			return err
		}
	}
	return nil
}

// Float spells a float with the fewest digits that give it back. NaN is a gap.
func Float(x float64, bits int) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "Inf"
	case size != 0 && size < 1e-7 || size >= 1e21:
		return strconv.FormatFloat(x, 'e', -1, bits)
	}
	return strconv.FormatFloat(x, 'f', -1, bits)
}

// Plain drops the zeros that end a number's fraction: 3.50 is 3.5, and 3.0 is 3.
func Plain(number string) string {
	if !strings.Contains(number, ".") || strings.ContainsAny(number, "eE") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// ParseTime reads a date, a time of day or a timestamp, and reports whether it has an offset.
// A time of day falls on the first day of 1970.
func ParseTime(cell string) (t time.Time, zoned bool, err error) {
	switch {
	case len(cell) > 2 && cell[2] == ':':
		cell = "1970-01-01T" + cell
	case len(cell) == len(DateLayout):
		cell += "T00:00:00"
	}
	layout := TimestampLayout
	if zoned = len(cell) > len(DateLayout) && strings.ContainsAny(cell[len(DateLayout):], "Z+-"); zoned {
		layout = time.RFC3339Nano
	}
	t, err = time.Parse(layout, cell)
	return t, zoned, err
}

// OtherWidth is the error for a batch that does not have the columns of the first.
func OtherWidth(batch *table.Table, first int) error {
	return fmt.Errorf("a batch has %d columns, but the first had %d", len(batch.Columns), first)
}
