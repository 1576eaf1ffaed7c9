package numeral

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A duration such as 39:16:00 is a number in base 60. It counts the unit of its last part, here seconds.
var duration = regexp.MustCompile(`^(-?)(\d{1,9})((?::[0-5]\d){1,2})([.,]\d+)?$`)

// AreDurations reports whether nine trimmed cells in ten are spelled like 39:16 or like 39:16:00,
// and some can be no time of day.
func AreDurations(cells []string) bool {
	colons, _ := learnDurations(cells)
	return colons > 0 && slices.ContainsFunc(cells, func(cell string) bool {
		parts := duration.FindStringSubmatch(cell)
		if parts == nil {
			return false
		}
		hours, _ := strconv.Atoi(parts[2])
		return hours >= 24 || parts[1] == "-"
	})
}

// learnDurations returns the colons that nine cells in ten have as durations, or 0, and the fewest digits before the first.
func learnDurations(cells []string) (colons, width int) {
	var counts [3]int
	width = 2
	for _, cell := range cells {
		if !strings.Contains(cell, ":") {
			continue
		}
		parts := duration.FindStringSubmatch(cell)
		if parts != nil {
			counts[strings.Count(cell, ":")]++
			width = min(width, len(parts[2]))
		}
	}
	colons = slices.IndexFunc(counts[:], func(count int) bool { return count > 0 && 10*count >= 9*len(cells) })
	return max(colons, 0), width
}

// count respells a duration in base 10, or gives "" for any other cell.
func (s *Spelling) count(cell string) string {
	parts := duration.FindStringSubmatch(cell)
	if parts == nil || strings.Count(cell, ":") != s.Colons {
		return ""
	}
	total := int64(0)
	for part := range strings.SplitSeq(parts[2]+parts[3], ":") {
		n, _ := strconv.ParseInt(part, 10, 64)
		total = 60*total + n
	}
	return parts[1] + strconv.FormatInt(total, 10) + parts[4]
}

// appendDuration undoes count, for the digits before the mark.
func (s *Spelling) appendDuration(out, whole []byte, width int) []byte {
	total, _ := strconv.ParseInt("0"+string(whole), 10, 64)
	rest := ""
	for range s.Colons {
		rest = fmt.Sprintf(":%02d%s", total%60, rest)
		total /= 60
	}
	return fmt.Appendf(out, "%0*d%s", width, total, rest)
}
