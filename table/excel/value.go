package excel

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// storedValue returns what to store for a cell: nil, a string, a bool or a float64. A string is
// stored as text and never as a formula. It also stands in for any value that a sheet would change.
func storedValue(column table.Column, format styleFormat, cell string, c calendar) (any, error) {
	asText, mixed := column.Native == nativeText, strings.HasPrefix(column.Native, nativeMixed)
	if mixed { // a sheet can hold it as it was
		column.Canonical = nil
	}
	text, err := typed.Cell(column, cell, asText)
	if err != nil || text == "" {
		return nil, err
	}
	if x, ok := unmasked(text, format.mask); ok {
		return x, nil
	}
	if mixed && format.shows == table.Time {
		if days, ok := parseDuration(text); ok {
			return days, nil
		}
	}
	kind := column.Type
	if mixed {
		kind = kindAmongText(text, format.shows)
	}
	value, ok := typedValue(text, kind, c)
	if !ok || asText {
		return cell, checkText(cell)
	}
	return value, nil
}

// kindAmongText types a new cell in a column that mixes values with text, such as numbers with "n/a".
func kindAmongText(text string, shows table.Type) table.Type {
	if x, ok := exactNumber(text); ok && typed.Float(x, 64) == typed.Plain(text) {
		return table.Float
	}
	if text == "true" || text == "false" {
		return table.Boolean
	}
	if shows != table.Float {
		return shows
	}
	return table.Text
}

func typedValue(text string, kind table.Type, c calendar) (any, bool) {
	switch kind {
	case table.Boolean:
		return text == "true", text == "true" || text == "false"
	case table.Float:
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && !math.IsInf(x, 0) && !math.IsNaN(x)
	case table.Integer, table.Decimal:
		return exactNumber(text)
	case table.Date, table.Time, table.Timestamp:
		return c.serial(text, kind)
	}
	return nil, false
}

// excelDigits are the significant digits that Excel shows, and that every float keeps.
const excelDigits = 15

// exactNumber fails for an integer with more than the 15 digits that Excel keeps, or a decimal that no float holds.
func exactNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(typed.Plain(mantissa), ".")
	digits := len(strings.Trim(whole+fraction, "+-0"))
	return x, err == nil && !math.IsInf(x, 0) && !math.IsNaN(x) && (digits <= excelDigits || fraction != "" && typed.Float(x, 64) == typed.Plain(text))
}

const highlightColour = "FFF2CC"

// A stylist derives styles, and makes each only once.
type stylist struct {
	book *excelize.File
	made map[styleChange]int
}

// A styleChange is a style with, perhaps, another number format and a highlight.
type styleChange struct {
	base      int
	format    numberFormat
	highlight bool
}

func (s stylist) derive(change styleChange) (int, error) {
	if id, ok := s.made[change]; ok {
		return id, nil
	}
	style, err := s.book.GetStyle(change.base)
	if err != nil {
		style = new(excelize.Style) // a workbook need not define any style
	}
	id, reformat := change.base, change.format != "" && change.format != formatOf(style)
	if reformat {
		change.format.applyTo(style)
	}
	if change.highlight {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{highlightColour}}
	}
	if reformat || change.highlight {
		if id, err = s.book.NewStyle(style); err != nil {
			return 0, err
		}
	}
	s.made[change] = id
	return id, nil
}
