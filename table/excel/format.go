package excel

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A numberFormat is a format code such as 0.0%, or the number of a built-in format after an equals sign.
type numberFormat string

const general numberFormat = "=0"

func formatOf(style *excelize.Style) numberFormat {
	if style.CustomNumFmt != nil {
		return numberFormat(*style.CustomNumFmt)
	}
	return numberFormat("=" + strconv.Itoa(style.NumFmt))
}

func (f numberFormat) builtIn() (int, bool) {
	digits, ok := strings.CutPrefix(string(f), "=")
	id, err := strconv.Atoi(digits)
	return id, ok && err == nil
}

func (f numberFormat) applyTo(style *excelize.Style) {
	style.NumFmt, style.CustomNumFmt, style.DecimalPlaces = 0, new(string(f)), nil
	if id, ok := f.builtIn(); ok {
		style.NumFmt, style.CustomNumFmt = id, nil
	}
}

// literals are the parts of a format code that show no part of a date: text, padding, colours and locales.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*[^\]hms][^\]]*\]|general|am/pm`)

// shows returns Date, Time or Timestamp for a format that shows a number as one, and otherwise Float.
func (f numberFormat) shows() table.Type {
	if id, ok := f.builtIn(); ok {
		switch {
		case id == 22:
			return table.Timestamp
		case 18 <= id && id <= 21 || 32 <= id && id <= 33 || 45 <= id && id <= 47:
			return table.Time
		case 14 <= id && id <= 17 || 27 <= id && id <= 36 || 50 <= id && id <= 58:
			return table.Date
		}
		return table.Float
	}
	code := literals.ReplaceAllString(strings.ToLower(string(f)), "")
	switch day, clock := strings.ContainsAny(code, "yd"), strings.ContainsAny(code, "hs"); {
	case day && clock:
		return table.Timestamp
	case clock:
		return table.Time
	case day || strings.Contains(code, "m"):
		return table.Date
	}
	return table.Float
}

// A Native is "excel text", "mixed excel" and a format, or "excel value" and a format.
const (
	nativeText  = "excel text"
	nativeMixed = native.Mixed + "excel "
	nativeValue = "excel value "
)

// columnFormat is the format for a column's new numbers and dates.
func columnFormat(column table.Column) numberFormat {
	for _, prefix := range []string{nativeValue, nativeMixed} {
		if code, ok := strings.CutPrefix(column.Native, prefix); ok && code != "" {
			return numberFormat(code)
		}
	}
	switch column.Type {
	case table.Date:
		return "yyyy-mm-dd"
	case table.Time:
		return "hh:mm:ss"
	case table.Timestamp:
		return "yyyy-mm-dd hh:mm:ss"
	}
	return general
}

// A calendar says how a workbook counts days: from 1900, or from 1904.
type calendar struct{ from1904 bool }

const (
	dayMillis = 24 * 60 * 60 * 1000
	// Excel counts a 29 February 1900 that never was, as day 60.
	leapDay1900 = 60
	lastDay     = 2_958_465 // 9999-12-31
)

func (c calendar) epoch() int64 {
	if c.from1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).UnixMilli()
}

// instant rounds to the millisecond, which is as fine as Excel goes.
func (c calendar) instant(serial float64) time.Time {
	if !c.from1904 && serial < leapDay1900 {
		serial++
	}
	return time.UnixMilli(c.epoch() + int64(math.Round(serial*dayMillis))).UTC()
}

// serial fails for what a sheet cannot hold as a number: an offset, microseconds, or a day before its first.
func (c calendar) serial(cell string, kind table.Type) (float64, bool) {
	t, zoned, err := typed.ParseTime(cell)
	if err != nil || zoned || t.Nanosecond()%int(time.Millisecond) != 0 {
		return 0, false
	}
	if kind == table.Time {
		return float64(t.UnixMilli()) / dayMillis, true
	}
	serial := float64(t.UnixMilli()-c.epoch()) / dayMillis
	if !c.from1904 && serial < leapDay1900+1 {
		return serial - 1, serial >= 2
	}
	return serial, serial >= 0
}

func calendarOf(book *excelize.File) (calendar, error) {
	properties, err := book.GetWorkbookProps()
	return calendar{properties.Date1904 != nil && *properties.Date1904}, err
}
