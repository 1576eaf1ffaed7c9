package calendar

import (
	"slices"
	"strings"
)

var unpad = strings.NewReplacer("01", "1", "02", "2")

// Lenient completes a layout that was learned from a few cells. It also reads days and months
// without a zero in front, and writes both so if either was seen so.
func (l Layout) Lenient() Layout {
	pattern := l.Patterns[0]
	if !l.HasDay() || strings.Contains(pattern, "0102") || strings.Contains(pattern, "0201") {
		return l
	}
	padsOne := strings.Contains(pattern, "01") != strings.Contains(pattern, "02") && !strings.Contains(pattern, "Jan")
	if padsOne {
		l.Patterns = slices.Insert(slices.Clone(l.Patterns), 0, unpad.Replace(pattern))
	} else {
		l.Patterns = append(slices.Clone(l.Patterns), unpad.Replace(pattern))
	}
	return l
}
