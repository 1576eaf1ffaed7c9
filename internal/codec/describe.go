package codec

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Patterns words what was found of a column's cycles, placeholders and wrapping. It names no Hidden value.
func (t *Term) Patterns() (patterns []string) {
	switch c := t.bound.coder.(type) {
	case *number:
		if c.Period > 0 {
			patterns = append(patterns, fmt.Sprintf("wraps around every %.4g", c.Period))
		}
	case *moment:
		if c.Wraps {
			patterns = append(patterns, "wraps around midnight")
		}
		for _, found := range c.Cycles {
			patterns = append(patterns, found.String())
		}
		for _, x := range t.Placeholders {
			name := trim(t.Spell(x))
			if t.Hidden.Has(x) {
				name = "a withheld date"
			}
			patterns = append(patterns, name+" is a placeholder")
		}
	}
	return patterns
}

func (c cycle) String() string {
	switch {
	case c.Period == weekly && slices.Equal(c.Closed, []int{5, 6}):
		return "weekdays only"
	case c.Period == weekly && c.Closed != nil:
		var days []string
		for _, phase := range c.Closed {
			days = append(days, time.Weekday((phase + 1) % 7).String()[:3])
		}
		return "never on " + strings.Join(days, ", ")
	case c.Period == daily && c.Closed != nil:
		return "some hours only"
	case c.Closed != nil:
		return "some months only"
	}
	return "follows the " + map[period]string{yearly: "season", weekly: "weekday", daily: "time of day"}[c.Period]
}
