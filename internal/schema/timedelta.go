package schema

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// timedelta is a length of time as pandas writes it to CSV: 2 days 01:30:00.
var timedelta = definition{
	kind:     "timedelta",
	class:    numbers,
	force:    forceNumber,
	notation: &numeral.Notation{Unit: "seconds", Parse: parseTimedelta, Format: formatTimedelta},
}

const secondsInDay = 24 * 60 * 60

var timedeltaParts = regexp.MustCompile(`^(\d+) days? (\+?)(\d\d):([0-5]\d):([0-5]\d(?:\.\d+)?)$`)

// parseTimedelta sees no minus sign. A plus follows one, as in -1 days +23:00:00, which is an hour.
func parseTimedelta(cell string) (float64, bool) {
	parts := timedeltaParts.FindStringSubmatch(cell)
	if parts == nil {
		return 0, false
	}
	days, _ := strconv.ParseFloat(parts[1], 64)
	clock, _ := time.ParseDuration(parts[3] + "h" + parts[4] + "m" + parts[5] + "s")
	if parts[2] == "+" {
		clock = -clock
	}
	return math.Round((days*secondsInDay+clock.Seconds())*1e6) / 1e6, true
}

func formatTimedelta(seconds float64) string {
	days := math.Floor(seconds / secondsInDay)
	clock := time.UnixMicro(int64(math.Round((seconds - days*secondsInDay) * 1e6))).UTC()
	return fmt.Sprintf("%.0f days %s", days, clock.Format("15:04:05.999999"))
}

// UnitSeconds is the length of one unit of a column of durations, or 0 for any other column.
// 39:16 has none, since it may count minutes or seconds.
func (c Column) UnitSeconds() float64 {
	switch {
	case !c.Kind.IsNumber():
		return 0
	case c.Style.Colons == 2 || c.Kind == timedelta.kind:
		return 1
	}
	return native.UnitSeconds(c.Native)
}

// DurationBound reads a length of time such as 1:30:00, 1h30m or 2 days 01:30:00, in the unit of a column of durations.
func (c Column) DurationBound(bound string) (float64, bool) {
	seconds, ok := parseTimedelta(bound)
	if !ok {
		seconds, ok = (&numeral.Spelling{Mark: ".", Colons: 2}).Parse(bound)
	}
	if d, err := time.ParseDuration(strings.ReplaceAll(bound, " ", "")); err == nil {
		seconds, ok = d.Seconds(), true
	}
	return seconds * math.Round(1/c.UnitSeconds()), ok && c.UnitSeconds() > 0
}
