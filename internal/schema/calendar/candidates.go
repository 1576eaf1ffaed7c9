package calendar

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Order is the order of the numbers in a date such as 01/02/03.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// Orders lists them all.
var Orders = []Order{DayFirst, MonthFirst, YearFirst}

const zoneExpression = `(?:( ?)(Z|[+-]\d\d(?::?\d\d)?))?( ?[A-Z]{3,4})?`

var (
	colonClock   = regexp.MustCompile(`^(|.*?[ T_:])\d\d?(:)\d\d(:\d\d([.,]\d{1,9})?)?( ?[AP]M| ?[ap]m)?` + zoneExpression + `( \d{4})?$`)
	dottedClock  = regexp.MustCompile(`^(|.*?[ T_])\d\d?(\.)\d\d(\.\d\d([.,]\d{1,9})?)?( ?[AP]M| ?[ap]m)?` + zoneExpression + `()$`)
	compactClock = regexp.MustCompile(`^(\d{8}[ T_]?)\d\d()\d\d(\d\d([.,]\d{1,9})?)?()` + zoneExpression + `()$`)
	dateToken    = regexp.MustCompile(`\d+|\pL+|[^\d\pL]+`)
)

// candidates lists the patterns that might spell cell, padded ones first.
func candidates(cell string, order Order) []string {
	if len(cell) > 64 || !couldBeMoment(cell) {
		return nil
	}
	cell = plainSpaces(cell)
	if len(cell) == len("2012006") && strings.Trim(cell, "0123456789") == "" { // a whole number drops the day's zero
		cell = "0" + cell
	}
	patterns := datePatterns(cell, order)
	for _, expression := range []*regexp.Regexp{colonClock, dottedClock, compactClock} {
		match := expression.FindStringSubmatch(cell)
		if match == nil {
			continue
		}
		date, year := match[1], match[9]
		if date == "" && match[2] == "." && match[3] == "" && match[5] == "" {
			continue // 12.30 is a number
		}
		dates := []string{""}
		if year != "" { // Mon Jan  2 15:04:05 2006
			dates, year = []string{"Mon Jan _2 ", "Mon Jan 02 "}, " 2006"
		} else if date != "" {
			dates = datePatterns(date, order)
		}
		patterns = append(patterns, product(dates, clockPatterns(match), zonePatterns(match), []string{year})...)
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool {
		t, err := time.Parse(pattern, cell)
		return err != nil || endsInYear(pattern) && !IsRecent(t)
	})
}

// endsInYear reports whether a pattern is eight digits with the year last, which many counts would fit.
func endsInYear(pattern string) bool { return pattern == "02012006" || pattern == "01022006" }

// IsRecent tells 20240331 from a count that happens to spell a date.
func IsRecent(t time.Time) bool { return t.Year() >= 1850 && t.Year() < 2150 }

// couldBeMoment cheaply rules out words and ordinary numbers.
func couldBeMoment(cell string) bool {
	if !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	rest := strings.TrimLeft(strings.TrimPrefix(cell, "-"), "0123456789.")
	points := strings.Count(cell, ".")
	return rest != "" || points > 1 || points == 0 && len(cell) >= len("2012006")
}

func clockPatterns(match []string) []string {
	separator, seconds, fraction, half := match[2], match[3], match[4], match[5]
	hours, rest, fractions := []string{"15"}, separator+"04", []string{""}
	if seconds != "" {
		rest += separator + "05"
		fractions = append(fractions, ".999999999")
	}
	if fraction != "" {
		fractions = []string{fraction[:1] + strings.Repeat("0", len(fraction)-1), fraction[:1] + "999999999"}
	}
	if half != "" {
		hours, half = []string{"03", "3"}, strings.NewReplacer("A", "P", "a", "p").Replace(half)
	}
	return product(hours, []string{rest}, fractions, []string{half})
}

// zonePatterns reads a zone's name as a label: only an offset, UTC or GMT says what it means.
func zonePatterns(match []string) []string {
	space, offset, name := match[6], match[7], match[8]
	names := []string{name}
	label := strings.Replace(name, strings.TrimSpace(name), zoneName, 1)
	if namesUniversal(name) {
		names = []string{name, label}
	} else if name != "" {
		names = []string{label, name}
	}
	if offset == "" {
		return names
	}
	form := map[int]string{1: "07:00", 3: "07", 5: "0700", 6: "07:00"}[len(offset)]
	return product([]string{space + "Z" + form, space + "-" + form}, names)
}

// datePatterns gives each number in a date its role, and keeps what lies between.
func datePatterns(date string, order Order) []string {
	tokens := dateToken.FindAllString(date, -1)
	choices := make([][]string, len(tokens))
	var numbers []int
	named := false
	for i, token := range tokens {
		if token[0] >= '0' && token[0] <= '9' {
			numbers = append(numbers, i)
			continue
		}
		choices[i] = wordPatterns(token)
		if choices[i] == nil {
			return nil
		}
		named = named || choices[i][0] == "Jan"
	}
	widths := make([]int, len(numbers))
	for n, i := range numbers {
		widths[n] = len(tokens[i])
	}
	roles := rolesOf(widths, named, order)
	if roles == "" || !named && !plausible(tokens, numbers) {
		return nil
	}
	for n, i := range numbers {
		choices[i] = numberPatterns(roles[n], widths[n], order)
	}
	return product(choices...)
}

// plausible rules out the decimals and version numbers that could pass for
// dates, such as 2024.03 and 1.2.10, lists such as 1,2,10, and mixed separators.
func plausible(tokens []string, numbers []int) bool {
	if len(numbers) == 1 {
		return true
	}
	first, last := numbers[0], numbers[len(numbers)-1]
	separator := tokens[first+1]
	if len(numbers) == 2 {
		return (separator == "-" || separator == "/") && len(tokens[first])+len(tokens[last]) == 6 || separator == "年"
	}
	short := len(strings.Join(tokens[first:last+1], "")) < len("01.02.06")
	return separator == "年" || separator == tokens[last-1] && separator != "," && (separator != "." || !short)
}

// rolesOf names the numbers of a date by the letters y, m and d, or c for eight digits.
func rolesOf(widths []int, namedMonth bool, order Order) string {
	switch {
	case namedMonth && len(widths) == 1:
		return "y"
	case namedMonth && len(widths) == 2 && widths[0] == 4:
		return "yd"
	case namedMonth && len(widths) == 2:
		return "dy"
	case namedMonth:
		return ""
	case len(widths) == 1 && widths[0] == 8:
		return "c"
	case len(widths) == 2 && widths[0] == 4:
		return "ym"
	case len(widths) == 2 && widths[1] == 4:
		return "my"
	case len(widths) == 3 && widths[0] == 4:
		return string(YearFirst)
	case len(widths) == 3:
		return string(order)
	}
	return ""
}

// compactDates are the patterns of eight digits. The year may come first in any order of day and month.
var compactDates = map[Order][]string{
	YearFirst: {"20060102"}, DayFirst: {"20060102", "02012006"}, MonthFirst: {"20060102", "01022006"},
}

func numberPatterns(role byte, width int, order Order) []string {
	switch {
	case role == 'c':
		return compactDates[order]
	case role == 'y' && width == 4:
		return []string{"2006"}
	case role == 'y':
		return []string{"06"}
	case role == 'm':
		return []string{"01", "1"}
	}
	return []string{"02", "2"}
}

func wordPatterns(word string) []string {
	for _, names := range [][]string{{"Jan", "January"}, {"Mon", "Monday"}} {
		for _, name := range names {
			if _, err := time.Parse(name, word); err == nil {
				return names
			}
		}
	}
	if word == "T" || word == "at" || strings.Trim(word, " -/.,_:年月日") == "" {
		return []string{word}
	}
	return nil
}

// product joins one choice from each list, in every way. It gives up past 256 ways.
func product(lists ...[]string) []string {
	joined := []string{""}
	for _, list := range lists {
		var longer []string
		for _, start := range joined {
			for _, choice := range list {
				longer = append(longer, start+choice)
			}
		}
		joined = longer
		if len(joined) > 256 {
			return nil
		}
	}
	return joined
}
