package calendar

import (
	"slices"
	"strings"
)

const (
	probeCells  = 200 // cells on which patterns compete
	maxPatterns = 4
)

// Learn finds the layout that reads the most of some distinct trimmed cells,
// and counts them. A column may mix a few patterns, as when midnight is left out.
func Learn(cells []string, order Order) (layout Layout, read int) {
	unread := cells
	for len(unread) > 0 && len(layout.Patterns) < maxPatterns {
		next, ok := bestLayout(spread(unread, probeCells), order)
		if !ok || layout.Patterns != nil && next.HasDate() != layout.HasDate() {
			break
		}
		if layout.Patterns == nil || next.HasClock() && !layout.HasClock() {
			layout, next = next, layout
		}
		layout.Patterns = append(layout.Patterns, next.Patterns...)
		unread = slices.DeleteFunc(slices.Clone(unread), func(cell string) bool {
			_, ok := layout.Parse(cell)
			return ok
		})
	}
	return layout, len(cells) - len(unread)
}

// spread picks at most n cells, evenly spaced.
func spread(cells []string, n int) []string {
	picked := make([]string, min(n, len(cells)))
	for i := range picked {
		picked[i] = cells[i*len(cells)/len(picked)]
	}
	return picked
}

// bestLayout returns the one-pattern layout that reads the most cells and,
// among those, writes the most back as they were.
func bestLayout(cells []string, order Order) (best Layout, ok bool) {
	var patterns []string
	for _, cell := range spread(cells, 12) {
		for _, pattern := range candidates(cell, order) {
			if !slices.Contains(patterns, pattern) {
				patterns = append(patterns, pattern)
			}
		}
	}
	most := 0
	for _, pattern := range patterns {
		for _, layout := range variants(pattern) {
			score := layout.score(cells)
			if score > most {
				best, most = layout, score
			}
		}
	}
	for i := 0; i < len(cells) && best.NamesZone() && best.Zone == ""; i++ {
		if t, ok := best.Parse(cells[i]); ok {
			best.Zone, _ = t.Zone()
		}
	}
	return best, most > 0
}

func variants(pattern string) []Layout {
	layouts := []Layout{{Patterns: []string{pattern}}}
	if strings.Contains(pattern, "15:") || strings.Contains(pattern, "15.") {
		layouts = append(layouts, Layout{Patterns: []string{pattern}, ShortHour: true})
	}
	if strings.Contains(pattern, "Jan") || strings.Contains(pattern, "Mon") {
		for _, layout := range layouts {
			upper, lower := layout, layout
			upper.Upper, lower.Lower = true, true
			layouts = append(layouts, upper, lower)
		}
	}
	if endsInYear(pattern) {
		layouts = append(layouts, Layout{Patterns: []string{pattern}, Unpadded: true})
	}
	return layouts
}

func (l *Layout) score(cells []string) int {
	score := 0
	for _, cell := range cells {
		if t, ok := l.Parse(cell); ok {
			score += 1 + len(cells)
			if l.Format(t) == cell {
				score++
			}
		}
	}
	return score
}
