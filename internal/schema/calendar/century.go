package calendar

import (
	"math"
	"slices"
	"strings"
	"time"
)

// HasShortYear reports whether some cells give the year in two digits.
func (l *Layout) HasShortYear() bool { return slices.ContainsFunc(l.Patterns, hasShortYear) }

func hasShortYear(pattern string) bool {
	return strings.Contains(strings.Replace(pattern, "2006", "", 1), "06")
}

// yearFrom returns the year, among the hundred from first on, that ends like year.
func yearFrom(first, year int) int { return first + ((year-first)%100+100)%100 }

// inCentury moves t to the layout's hundred years. It fails for a 29 February that they lack.
func (l *Layout) inCentury(t time.Time) (time.Time, bool) {
	moved := t.AddDate(yearFrom(l.FirstYear, t.Year())-t.Year(), 0, 0)
	return moved, moved.Day() == t.Day()
}

// GuessCentury sets FirstYear so that the cells lie close together, and near the
// present year or before it. If past is set, no cell is later than the present year.
// It returns the earliest and latest years that the cells then have.
func (l *Layout) GuessCentury(cells []string, present int, past bool) (first, last int) {
	var years []int
	for _, cell := range cells {
		if t, ok := l.Parse(cell); ok && !slices.Contains(years, t.Year()%100) {
			years = append(years, t.Year()%100)
		}
	}
	latest := present + 99
	if past {
		latest = present
	}
	least := math.MaxInt
	for end := present - 99; end <= latest; end++ {
		if !slices.Contains(years, end%100) {
			continue
		}
		start := end
		for _, year := range years {
			start = min(start, yearFrom(end-99, year))
		}
		// Records are mostly of the past, so a year ahead counts twice as much as a year ago.
		cost := 2*(end-start) + max(present-end, 0) + 2*max(end-present, 0) + 2*max(start-present, 0)
		if cost < least {
			first, last, least = start, end, cost
		}
	}
	l.SetCentury(first, last, present)
	return first, last
}

// SetCentury sets FirstYear to hold the years from first to last, with room on both sides for
// other tables. Where it can, it holds the present too, and starts a decade, which gives neither end away.
func (l *Layout) SetCentury(first, last, present int) {
	start := min(max((first+last)/2-50, present-99), first)
	for _, round := range []int{(start + 9) / 10 * 10, start / 10 * 10} {
		if round <= first && last < round+100 {
			l.FirstYear = round
			return
		}
	}
	l.FirstYear = max(start, last-99)
}
