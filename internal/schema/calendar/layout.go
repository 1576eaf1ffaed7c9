// Package calendar reads and writes dates, times and timestamps as people spell them.
package calendar

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// LastCentury is the greatest FirstYear.
const LastCentury = 9900

// Layout is how one column spells its dates or times.
type Layout struct {
	// Patterns are layouts of the time package. New values follow the first.
	Patterns []string `json:"patterns"`
	// ShortHour writes 9:05 for 09:05, and Unpadded 1032024 for 01032024, as a whole number does.
	// Upper and Lower write JAN and jan for Jan. No pattern can.
	ShortHour bool `json:"short_hour,omitempty"`
	Unpadded  bool `json:"unpadded,omitempty"`
	Upper     bool `json:"upper,omitempty"`
	Lower     bool `json:"lower,omitempty"`
	// FirstYear starts the hundred years that two digits stand for. Without it they start in 1969.
	FirstYear int `json:"first_year,omitempty"`
	// Zone is the name to write for a time that has none of its own.
	Zone string `json:"zone,omitempty"`
}

// The patterns of typed formats.
const (
	DatePattern      = "2006-01-02"
	TimePattern      = "15:04:05.999999999"
	TimestampPattern = DatePattern + "T" + TimePattern
	ZonedPattern     = TimestampPattern + "Z07:00"
)

// zoneName is the part of a pattern that stands for a name such as CET.
const zoneName = "MST"

// Validate checks a layout that came from a file.
func (l Layout) Validate() error {
	if len(l.Patterns) == 0 {
		return errors.New("a date layout has no pattern")
	}
	if l.FirstYear < 0 || l.FirstYear > LastCentury {
		return errors.New("a date layout has an impossible century")
	}
	return nil
}

// Parse reads a trimmed cell. One without an offset is taken as UTC.
func (l *Layout) Parse(cell string) (time.Time, bool) {
	cell = plainSpaces(cell)
	if l.Unpadded && len(cell) == len(l.Patterns[0])-1 {
		cell = "0" + cell
	}
	for _, pattern := range l.Patterns {
		t, err := time.ParseInLocation(pattern, cell, time.UTC)
		if err != nil {
			continue
		}
		if l.FirstYear != 0 && hasShortYear(pattern) {
			return l.inCentury(t)
		}
		return t, true
	}
	return time.Time{}, false
}

// plainSpaces replaces the no-break spaces that web pages and newer systems put before AM and PM.
func plainSpaces(cell string) string {
	return strings.ReplaceAll(strings.ReplaceAll(cell, "\u00a0", " "), "\u202f", " ")
}

// Format spells t.
func (l *Layout) Format(t time.Time) string {
	name, offset := t.Zone()
	if l.isUniversal() {
		t = t.UTC()
	} else if l.Zone != "" && (name == "" || t.Location() == time.UTC) {
		t = t.In(time.FixedZone(l.Zone, offset))
	}
	text := ""
	if before, after, ok := strings.Cut(l.Patterns[0], "15"); ok && l.ShortHour {
		text = t.Format(before) + strconv.Itoa(t.Hour()) + t.Format(after)
	} else {
		text = t.Format(l.Patterns[0])
	}
	switch {
	case l.Unpadded:
		return strings.TrimPrefix(text, "0")
	case l.Upper:
		return recase(text, t, strings.ToUpper)
	case l.Lower:
		return recase(text, t, strings.ToLower)
	}
	return text
}

// recase changes the letter case of the month's and the weekday's names in text.
func recase(text string, t time.Time, change func(string) string) string {
	for _, name := range []string{t.Month().String(), t.Weekday().String()} {
		text = strings.Replace(text, name, change(name), 1)
		text = strings.Replace(text, name[:3], change(name[:3]), 1)
	}
	return text
}

// HasDate reports whether cells name at least a year and a month.
func (l *Layout) HasDate() bool { return strings.Contains(l.Patterns[0], "06") }

// HasClock reports whether cells give a time of day.
func (l *Layout) HasClock() bool { return hasClock(l.Patterns[0]) }

func hasClock(pattern string) bool { return strings.Contains(pattern, "4") }

// HasZone reports whether cells give their offset from UTC, or say that they are in UTC.
func (l *Layout) HasZone() bool { return l.hasOffset() || l.isUniversal() && !l.NamesZone() }

func (l *Layout) hasOffset() bool {
	return strings.Contains(l.Patterns[0], "Z07") || strings.Contains(l.Patterns[0], "-07")
}

func (l *Layout) isUniversal() bool { return !l.hasOffset() && namesUniversal(l.Patterns[0]) }

func namesUniversal(text string) bool {
	return strings.Contains(text, "UTC") || strings.Contains(text, "GMT")
}

// NamesZone reports whether cells have a name such as CST, which does not tell their offset.
func (l *Layout) NamesZone() bool {
	return slices.ContainsFunc(l.Patterns, func(pattern string) bool { return strings.Contains(pattern, zoneName) })
}

// HasDay reports whether cells name a day of the month.
func (l *Layout) HasDay() bool {
	return strings.Contains(strings.Replace(l.Patterns[0], "2006", "", 1), "2")
}

var fieldNames = strings.NewReplacer(
	zoneName, "Zone", "2006", "YYYY", "January", "Month", "Jan", "Mon", "Monday", "Weekday", "Mon", "Wkd",
	"Z07:00", "±hh:mm", "-07:00", "±hh:mm", "Z0700", "±hhmm", "-0700", "±hhmm", "Z07", "±hh", "-07", "±hh",
	".999999999", ".f", ",999999999", ",f", "15", "hh", "01", "MM", "02", "DD", "03", "hh", "04", "mm", "05", "ss",
	"06", "YY", "_2", "D", "1", "M", "2", "D", "3", "h", "0", "f")

// String shows the layout as people write one, such as DD/MM/YYYY.
func (l *Layout) String() string { return fieldNames.Replace(l.Patterns[0]) }
