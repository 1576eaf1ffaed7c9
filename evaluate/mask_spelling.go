package evaluate

import (
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// gapSpellings says what hides a cell of each column. Beside a blank, NA among text would be read
// as a level. So a column keeps its own spelling of a gap, and one without gaps takes the table's.
func gapSpellings(terms []codec.Term, columns []table.Column) []string {
	spellings, usual := make([]string, len(terms)), usualToken(terms)
	for j := range terms {
		t := &terms[j]
		switch {
		case hasNulls(columns[j]):
		case t.Gaps > 0:
			spellings[j] = t.Blank()
		case math.IsNaN(t.Read(usual)):
			spellings[j] = usual
		}
	}
	return spellings
}

// hasNulls is false of CSV and of a sheet, where any cell can hold a token.
func hasNulls(column table.Column) bool {
	return native.HasNulls(column.Native) || column.Native == "" && column.Type != table.Text
}

// usualToken is the gap of the most cells, among the spellings that need no declaration.
func usualToken(terms []codec.Term) (usual string) {
	gaps := map[string]int{}
	for j := range terms {
		t := &terms[j]
		token := strings.TrimSpace(t.Blank())
		if token == "" || slices.Contains(t.GuessedMissing, token) && schema.IsTextGapToken(token) {
			gaps[token] += t.Gaps
		}
		if gaps[token] > gaps[usual] {
			usual = token
		}
	}
	return usual
}

// withNullGaps lets a typed format store a null for each gap that is spelled with a token.
func (m *masker) withNullGaps(columns []table.Column) []table.Column {
	columns = slices.Clone(columns)
	for j, column := range columns {
		if m.spellings[j] == "" || column.Canonical != nil {
			continue
		}
		if !native.Untyped(column.Native) {
			columns[j].Type, columns[j].Native = table.Text, native.AsMixed(column.Native)
		}
		columns[j].Canonical = func(cell string) (string, error) {
			if cell == m.spellings[j] || m.terms[j].IsGap(cell) {
				return "", nil
			}
			return cell, nil
		}
	}
	return columns
}
