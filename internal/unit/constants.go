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

func countsRows(t *codec.Term, rows [][]string, units []Unit) bool {
	for _, u := range units {
		for k, i := range u.Rows {
			cell := rows[i][t.At]
			if !t.IsGap(cell) && t.Read(cell) != float64(k+1) {
				return false
			}
		}
	}
	return true
}
