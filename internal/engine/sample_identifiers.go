package engine

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/schema"
)

const (
	// keptHighest leaves room for codes of a gap, such as 999999, above a column's identifiers.
	keptHighest = 4
	// longestIdentifier bounds the bytes of a cell that is worth a look.
	longestIdentifier = 128
)

// highestCells are the cells of one column whose digits spell the highest numbers, the highest first.
type highestCells []rankedCell

type rankedCell struct {
	text   string
	digits []byte
}

// appendDigits leaves out leading zeros. The buffer must be empty.
func appendDigits(buffer []byte, cell string) []byte {
	for i := range len(cell) {
		c := cell[i]
		if '1' <= c && c <= '9' || c == '0' && len(buffer) > 0 {
			buffer = append(buffer, c)
		}
	}
	return buffer
}

func compareDigits(a, b []byte) int { return cmp.Or(cmp.Compare(len(a), len(b)), bytes.Compare(a, b)) }

func (h *highestCells) offer(cell string) {
	if len(cell) > longestIdentifier {
		return
	}
	var buffer [longestIdentifier]byte
	digits := appendDigits(buffer[:0], cell)
	place := len(*h)
	for place > 0 && compareDigits(digits, (*h)[place-1].digits) >= 0 {
		place--
	}
	if place == keptHighest || place < len(*h) && bytes.Equal(digits, (*h)[place].digits) {
		return
	}
	*h = slices.Insert(*h, place, rankedCell{cell, bytes.Clone(digits)})
	*h = (*h)[:min(len(*h), keptHighest)]
}

// raiseIdentifiers writes the table's highest identifier over the sample's, so that fresh ones
// count on from above every real one. Identifiers are not learned, so nothing else changes.
func (s *sample) raiseIdentifiers(columns []schema.Column) {
	for j, column := range columns {
		if column.Kind != schema.Identifier || s.whole() {
			continue
		}
		gaps := schema.NewGaps(column.Missing, column.Style)
		isValue := func(cell string) bool { return !gaps.Has(strings.TrimSpace(cell)) }
		k := slices.IndexFunc(s.highest[j], func(c rankedCell) bool { return isValue(c.text) })
		if k >= 0 {
			s.replaceHighest(j, s.highest[j][k], isValue)
		}
	}
}

func (s *sample) replaceHighest(j int, highest rankedCell, isValue func(string) bool) {
	at := -1
	var most []byte
	for i, row := range s.Rows {
		digits := appendDigits(nil, row[j])
		if isValue(row[j]) && compareDigits(digits, most) > 0 {
			at, most = i, digits
		}
	}
	if at >= 0 && compareDigits(highest.digits, most) > 0 {
		s.Rows[at] = slices.Clone(s.Rows[at]) // it may be the caller's
		s.Rows[at][j] = highest.text
	}
}
