package excel

import (
	"cmp"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// MaxRows is the most rows that a sheet holds under its header.
const MaxRows = excelize.TotalRows - 1

// CheckRows refuses a number of rows that no sheet holds.
func CheckRows(rows int) error {
	if rows <= MaxRows {
		return nil
	}
	return fault.WithHint(fmt.Errorf("an Excel sheet holds at most %d rows", MaxRows), "write CSV or Parquet instead")
}

func (w *Writer) startSheet(batch *table.Table) (err error) {
	first := w.book.GetSheetName(0)
	sheet := cmp.Or(w.options.Sheet, first)
	if err := w.book.SetSheetName(first, sheet); err != nil {
		return fmt.Errorf("sheet %q: %w", sheet, err)
	}
	if w.stream, err = w.book.NewStreamWriter(sheet); err != nil {
		return err
	}
	for j := range batch.Columns {
		if err := w.stream.SetColWidth(j+1, j+1, columnWidth(batch, j)); err != nil {
			return err
		}
	}
	if batch.Dialect.NoHeader {
		return nil
	}
	bold, err := w.book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	header := make([]any, len(batch.Columns))
	for j, column := range batch.Columns {
		header[j] = excelize.Cell{StyleID: bold, Value: column.Name}
	}
	return w.stream.SetRow("A1", header)
}

// columnWidth leaves room for the values, since Excel shows a date that lacks it as ####.
func columnWidth(batch *table.Table, j int) float64 {
	const narrowest, widest, margin = 9, 40, 2
	width := max(narrowest, utf8.RuneCountInString(batch.Columns[j].Name))
	for _, cell := range typed.Values(batch, j) {
		width = max(width, utf8.RuneCountInString(cell))
	}
	return float64(min(width, widest) + margin)
}

func (w *Writer) appendRows(batch *table.Table) error {
	if err := CheckRows(w.written + len(batch.Rows)); err != nil {
		return err
	}
	top := w.written + 1
	if batch.Dialect.NoHeader {
		top--
	}
	row := make([]any, len(batch.Columns))
	for i := range batch.Rows {
		for j := range row {
			c, err := w.cell(batch, i, j, 0)
			if err != nil {
				return err
			}
			if x, ok := c.Value.(float64); ok {
				c.Value = w.round(x, batch.Columns[j])
			}
			row[j] = c
		}
		if err := w.stream.SetRow(cellName(top+i, 0), row); err != nil {
			return err
		}
	}
	return nil
}

// round keeps the digits that Excel shows, where the library's stream would cut them off.
func (w *Writer) round(x float64, column table.Column) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'g', excelDigits, 64), 64)
	if err != nil {
		return x
	}
	if rounded != x && column.Type != table.Time && column.Type != table.Timestamp {
		w.rounded++
	}
	return rounded
}
