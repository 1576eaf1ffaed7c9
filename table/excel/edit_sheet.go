package excel

import (
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// sheetColumn is where a table's column goes. Appended ones follow everything on the sheet.
func (l *layout) sheetColumn(j int) int {
	if j < len(l.columns) {
		return l.columns[j]
	}
	return l.width + j - len(l.columns)
}

func (w *Writer) appendHeaders(batch *table.Table) error {
	l := w.layout
	if l.header < 0 {
		return nil
	}
	style, err := w.book.GetCellStyle(l.sheet, cellName(l.header, l.columns[len(l.columns)-1]))
	for j := len(l.columns); err == nil && j < len(batch.Columns); j++ {
		err = w.set(cellName(l.header, l.sheetColumn(j)), batch.Columns[j].Name, style)
	}
	return err
}

func (w *Writer) editRows(batch *table.Table) error {
	for i := range batch.Rows {
		for j := range batch.Columns {
			if batch.Filled(i, j) || j >= len(w.layout.columns) {
				if err := w.edit(batch, i, j); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (w *Writer) edit(batch *table.Table, i, j int) error {
	l := w.layout
	p := place{l.rows[w.written+i], l.sheetColumn(j)}
	if _, hidden := l.merged[p]; hidden { // it shows the first cell of its merge, and a write would land there
		return nil
	}
	name := p.String()
	if formula, err := w.book.GetCellFormula(l.sheet, name); err != nil || formula != "" {
		w.formulas++
		return err
	}
	style, err := w.book.GetCellStyle(l.sheet, name)
	if err != nil {
		return err
	}
	if style == 0 && j < len(l.styles) {
		style = l.styles[j]
	}
	c, err := w.cell(batch, i, j, style)
	if err != nil {
		return err
	}
	return w.set(name, c.Value, c.StyleID)
}

func (w *Writer) set(name string, value any, style int) (err error) {
	w.edited = true
	switch value := value.(type) {
	case float64: // SetCellValue would cut it to 15 digits
		err = w.book.SetCellDefault(w.layout.sheet, name, typed.Float(value, 64))
	case string:
		err = setText(w.book, w.layout.sheet, name, value)
	default:
		err = w.book.SetCellValue(w.layout.sheet, name, value)
	}
	if err != nil || style == 0 {
		return err
	}
	return w.book.SetCellStyle(w.layout.sheet, name, name, style)
}
