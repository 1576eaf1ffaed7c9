package excel

import (
	"math"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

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

// instant rounds to the millisecond, which is as fine as Excel goes. The library would round to the second.
func (c calendar) instant(serial float64) time.Time {
	days, fraction := math.Modf(serial)
	day, _ := excelize.ExcelDateToTime(days, c.from1904) // it fails only below zero
	return day.Add(time.Duration(math.Round(fraction*dayMillis)) * time.Millisecond)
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
