package codec

import (
	"fmt"
	"strconv"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// typedColumn adds to a column what a typed format needs to write it.
func typedColumn(column table.Column, f *field, coder coder, isGap func(string) bool) table.Column {
	if column.Type == table.Text && native.Untyped(column.Native) {
		column = withType(column, f, coder, isGap)
	}
	if m, ok := coder.(*moment); ok {
		column.Needs.Offset = column.Needs.Offset || m.layout.HasZone()
		column.Needs.Nanoseconds = m.Tick.Nanoseconds%1000 != 0
		column.Needs.Infinity = m.Infinite
	}
	n := f.Number
	if n != nil && f.outgrows64Bits(column.Type) {
		column.Needs.Places = max(n.style.Places, n.style.MinPlaces)
		column.Needs.Digits = column.Needs.Places + len(strconv.FormatFloat(max(-n.Min, n.Max), 'f', 0, 64))
	}
	return column
}

// outgrows64Bits reports whether the fit saw a number that is too long for the usual storage of a type.
func (f *field) outgrows64Bits(as table.Type) bool {
	huge := f.Number.Huge
	if huge != nil {
		return as == table.Decimal || as == table.Integer && huge.tableType() != table.Integer
	}
	return as == table.Decimal && (f.Type == table.Decimal || f.Type == table.Text)
}

// withType gives a column of untyped text the type of its values, and the means to respell its cells.
func withType(column table.Column, f *field, coder coder, isGap func(string) bool) table.Column {
	as, respell := f.Type, func(string, table.Type) (string, bool) { return "", false }
	switch {
	case coder != nil:
		respell = coder.canonical
	case f.Identifier != nil && f.Identifier.style != nil:
		respell = func(cell string, _ table.Type) (string, bool) { return f.Identifier.style.Whole(cell) }
	}
	n, isNumber := coder.(*number)
	if isNumber && n.style.NeedsText() {
		as = table.Text // a typed number has no place for a limit, a flag or a duration's unit
	}
	if isNumber && as != table.Text {
		column.Prefix, column.Suffix = n.style.Prefix, n.style.Suffix
	}
	column.Type = as
	column.Canonical = func(cell string) (string, error) {
		if isGap(trim(cell)) {
			return "", nil
		}
		if as == table.Text {
			return cell, nil
		}
		if text, ok := respell(trim(cell), as); ok {
			return text, nil
		}
		return "", fault.WithHint(fmt.Errorf("%.60q does not fit the type %s, which the rest of the column has", cell, as),
			"fix the cell, treat it as a gap with %v, or write CSV", fault.NA)
	}
	return column
}

// TypedSpelling gives the type of cells that are spelled in a style or a layout, and respells one as that type demands.
func TypedSpelling(style *numeral.Style, layout *calendar.Layout) (table.Type, func(cell string) (string, bool)) {
	switch {
	case layout != nil:
		as := momentType(layout)
		return as, func(cell string) (string, bool) { return canonicalMoment(layout, cell, as) }
	case style.Places > 0 || style.MinPlaces > 0:
		return table.Float, style.Canonical
	}
	return table.Integer, style.Whole
}
