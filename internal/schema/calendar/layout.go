// Package calendar reads and writes dates, times and timestamps as people spell them.
package calendar

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Layout is how one column spells its dates or times.
type Layout struct {
	// Patterns are layouts of the time package. New values follow the first.
	Patterns []string `json:"patterns"`
	// ShortHour writes 9:05 for 09:05, and Upper writes JAN for Jan. No pattern can.
	ShortHour bool `json:"short_hour,omitempty"`
	Upper     bool `json:"upper,omitempty"`
}

// The patterns of typed formats.
const (
	DatePattern      = "2006-01-02"
	TimePattern      = "15:04:05.999999999"
	TimestampPattern = DatePattern + "T" + TimePattern
	ZonedPattern     = TimestampPattern + "Z07:00"
)

// Validate checks a layout that came from a file.
func (l Layout) Validate() error {
	if len(l.Patterns) == 0 {
		return errors.New("a date layout has no pattern")
	}
	return nil
}

// Parse reads a trimmed cell. One without an offset is taken as UTC.
func (l *Layout) Parse(cell string) (time.Time, bool) {
	for _, pattern := range l.Patterns {
		if t, err := time.ParseInLocation(pattern, cell, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// Format spells t.
func (l *Layout) Format(t time.Time) string {
	text := ""
	if before, after, ok := strings.Cut(l.Patterns[0], "15"); ok && l.ShortHour {
		text = t.Format(before) + strconv.Itoa(t.Hour()) + t.Format(after)
	} else {
		text = t.Format(l.Patterns[0])
	}
	if l.Upper {
		return strings.ToUpper(text)
	}
	return text
}

// HasDate reports whether cells name at least a year and a month.
func (l *Layout) HasDate() bool { return strings.Contains(l.Patterns[0], "06") }

// HasClock reports whether cells give a time of day.
func (l *Layout) HasClock() bool { return hasClock(l.Patterns[0]) }

func hasClock(pattern string) bool { return strings.Contains(pattern, "4") }

// HasZone reports whether cells give their offset from UTC.
func (l *Layout) HasZone() bool {
	return strings.Contains(l.Patterns[0], "Z07") || strings.Contains(l.Patterns[0], "-07")
}

// HasDay reports whether cells name a day of the month.
func (l *Layout) HasDay() bool {
	return strings.Contains(strings.Replace(l.Patterns[0], "2006", "", 1), "2")
}

var fieldNames = strings.NewReplacer(
	"2006", "YYYY", "January", "Month", "Jan", "Mon", "Monday", "Weekday", "Mon", "Wkd",
	"Z07:00", "±hh:mm", "-07:00", "±hh:mm", "Z0700", "±hhmm", "-0700", "±hhmm", "Z07", "±hh", "-07", "±hh",
	".999999999", ".f", ",999999999", ",f", "15", "hh", "01", "MM", "02", "DD", "03", "hh", "04", "mm", "05", "ss",
	"06", "YY", "_2", "D", "1", "M", "2", "D", "3", "h", "0", "f")

// String shows the layout as people write one, such as DD/MM/YYYY.
func (l *Layout) String() string { return fieldNames.Replace(l.Patterns[0]) }
