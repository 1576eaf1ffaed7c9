package excel

import (
	"math"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/typed"
)

// A cellReader gives cells their types, which in a sheet belong to each cell and not to its column.
type cellReader struct {
	*sheet
	calendar calendar
	formats  map[int]styleFormat
	errors   int
}

type cell struct {
	text  string
	kind  table.Type
	style int
}

// shaped is the kind of a number that shows as no table's type does: as a code with leading zeros, or a duration.
const shaped table.Type = "shaped"

func (r *cellReader) format(style int) styleFormat {
	format, ok := r.formats[style]
	if !ok {
		code := general
		if definition, err := r.book.GetStyle(style); err == nil { // a workbook need not define any style
			code = formatOf(definition)
		}
		format = code.parse()
		r.formats[style] = format
	}
	return format
}

func (r *cellReader) read(p place) (c cell) {
	if c.text = r.value(p); c.text == "" {
		return c
	}
	stored := r.cell(r.shown(p))
	switch c.style = int(stored.style); stored.kind {
	case excelize.CellTypeError:
		r.errors++
		c.text = ""
	case excelize.CellTypeBool:
		c.text, c.kind = strconv.FormatBool(c.text != "0" && c.text != "false"), table.Boolean
	case excelize.CellTypeDate:
		if t, _, err := typed.ParseTime(c.text); err == nil {
			c.text, c.kind = t.Format(typed.TimestampLayout), table.Timestamp
		}
	case excelize.CellTypeNumber:
		if x, err := strconv.ParseFloat(c.text, 64); err == nil {
			c.text, c.kind = r.number(x, c.text, r.format(c.style))
		}
	}
	return c
}

func (r *cellReader) number(x float64, stored string, format styleFormat) (string, table.Type) {
	const exactIntegers = 1 << 53
	switch shows := format.shows; {
	case format.mask != "" && 0 <= x && x < exactIntegers && x == math.Trunc(x):
		return masked(typed.Float(x, 64), format.mask), shaped
	case shows == table.Time && 0 <= x && x < 1:
		return r.calendar.instant(x).Format(typed.TimeLayout), table.Time
	case shows == table.Date && 0 <= x && x <= lastDay && x == math.Trunc(x):
		return r.calendar.instant(x).Format(typed.DateLayout), table.Date
	case (shows == table.Date || shows == table.Timestamp || format.hidesDay(x)) && 0 <= x && x < lastDay+1:
		return r.calendar.instant(x).Format(typed.TimestampLayout), table.Timestamp
	case shows == table.Time && math.Abs(x) <= lastDay:
		return spellDuration(x), shaped
	}
	if _, err := strconv.ParseInt(stored, 10, 64); err == nil {
		return stored, table.Integer
	}
	if x == math.Trunc(x) && math.Abs(x) < exactIntegers {
		return typed.Float(x, 64), table.Integer
	}
	return typed.Float(x, 64), table.Float
}

// name reads a column's header. The further columns under a merged header are numbered.
func (r *cellReader) name(j int) string {
	if r.header < 0 {
		return grid.Name(j)
	}
	p := place{r.header, r.columns[j]}
	c := r.read(p)
	if first := r.shown(p); first.column < p.column && c.text != "" {
		c.text += "_" + strconv.Itoa(p.column-first.column+1)
		r.notef("the column under %v shares a merged header, and is called %q", p, c.text)
	}
	return c.text
}

// readColumn fills column j of rows, and describes it.
func (r *cellReader) readColumn(rows [][]string, j int) (column table.Column, style int) {
	column.Name = r.name(j)
	kinds, styles := map[table.Type]bool{}, map[int]int{}
	for i, row := range r.rows {
		c := r.read(place{row, r.columns[j]})
		if rows[i][j] = c.text; c.text == "" {
			continue
		}
		kinds[c.kind] = true
		if c.kind != table.Text || len(kinds) == 1 {
			if styles[c.style]++; styles[c.style] > styles[style] {
				style = c.style
			}
		}
	}
	column.Type, column.Native = describe(kinds, r.format(style).code)
	for _, row := range rows {
		if !r.literal && column.Type == table.Timestamp && len(row[j]) == len(typed.DateLayout) {
			row[j] += "T00:00:00"
		}
	}
	return column, style
}

func describe(kinds map[table.Type]bool, format numberFormat) (table.Type, string) {
	if kinds[table.Float] {
		delete(kinds, table.Integer)
	}
	if kinds[table.Timestamp] {
		delete(kinds, table.Date)
	}
	if len(kinds) > 1 || kinds[shaped] {
		return table.Text, nativeMixed + string(format)
	}
	for kind := range kinds {
		if kind == table.Text {
			return kind, nativeText
		}
		return kind, nativeValue + string(format)
	}
	return table.Text, ""
}
