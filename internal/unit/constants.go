package unit

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/schema"
)

// slipShare is that of the groups in which a constant may vary, by a slip of the pen.
const slipShare = 0.01

// findConstants lists the columns that keep one value in a group, and those that count its rows.
func (l *Layout) findConstants(terms []codec.Term, rows [][]string) {
	if l.Group == nil {
		return
	}
	groups, count := l.numberGroups(terms, rows)
	units := timed(groups, count, l.readTimes(terms, rows))
	for j := range terms {
		t := &terms[j]
		if !l.Varies(j) || t.Distinct < 2 {
			continue
		}
		judged, varying, scattered := countVarying(t, rows, units)
		switch {
		case slices.Contains(l.Group, j), judged >= 2 && float64(varying) <= slipShare*float64(judged) && isTelling(t, rows, units):
			l.Constants = append(l.Constants, j)
			if float64(scattered) > slipShare*float64(count) {
				l.Scattered = append(l.Scattered, j)
			}
		case l.Ordered() && t.Kind == schema.Integer && countsRows(t, rows, units):
			l.Counters = append(l.Counters, j)
		}
	}
}

// countVarying counts the units with two known cells, those in which they differ, and those with both a cell and a gap.
func countVarying(t *codec.Term, rows [][]string, units []Unit) (judged, varying, scattered int) {
	for _, u := range units {
		var first string
		known, differs := 0, false
		for _, i := range u.Rows {
			cell := strings.TrimSpace(rows[i][t.At])
			if t.IsGap(cell) {
				continue
			}
			if known == 0 {
				first = cell
			}
			known++
			differs = differs || cell != first && t.Read(cell) != t.Read(first)
		}
		judged += oneIf(known > 1)
		varying += oneIf(differs)
		scattered += oneIf(known > 0 && known < len(u.Rows))
	}
	return judged, varying, scattered
}

// isTelling is false of a column that is nearly always the same, whose rare values vary in few groups because they are in few.
func isTelling(t *codec.Term, rows [][]string, units []Unit) bool {
	var differing, inside int
	previous := ""
	for _, u := range units {
		isFirst := true
		for _, i := range u.Rows {
			cell := strings.TrimSpace(rows[i][t.At])
			if t.IsGap(cell) {
				continue
			}
			if previous != "" && cell != previous && t.Read(cell) != t.Read(previous) {
				differing++
				inside += oneIf(!isFirst)
			}
			previous, isFirst = cell, false
		}
	}
	return 5*inside <= differing
}

// FirstCount is where a column that numbers a group's rows starts: at 0 or at 1.
func FirstCount(t *codec.Term) int { return oneIf(!t.Range.Has(0)) }

// countsRows allows for some rows that the table lacks, such as missed visits.
func countsRows(t *codec.Term, rows [][]string, units []Unit) bool {
	const skipShare = 0.25
	var late, skips, steps int
	for _, u := range units {
		next, known := float64(FirstCount(t)), 0
		for _, i := range u.Rows {
			cell := rows[i][t.At]
			if t.IsGap(cell) {
				next++
				continue
			}
			count := t.Read(cell)
			if !(count >= next) {
				return false
			}
			late += oneIf(count > next && known == 0)
			skips += oneIf(count > next)
			known, next = known+1, count+1
		}
		steps += max(known-1, 0)
	}
	return float64(late) <= skipShare*float64(len(units)) && float64(skips) <= skipShare*float64(steps)
}
