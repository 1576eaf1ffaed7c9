package schema

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/impugen/impugen/table"
)

// Pattern is a set of columns, and the number of rows whose gaps are exactly
// those. Empty columns are left out. No columns means complete rows.
type Pattern struct {
	Columns []string `json:"columns"`
	Rows    int      `json:"rows"`
}

const shownPatterns = 8

func commonestPatterns(s *Schema, sample *table.Table) []Pattern {
	var columns []int
	var gaps []Gaps
	for j, c := range s.Columns {
		if c.Gaps > 0 && c.Kind != Empty {
			columns = append(columns, j)
			gaps = append(gaps, NewGaps(c.Missing, c.Style))
		}
	}
	if columns == nil {
		return nil
	}
	counts := map[string]int{} // by the packed indices of the columns
	var key []byte
	for _, row := range sample.Rows {
		key = key[:0]
		for n, j := range columns {
			if gaps[n].Has(strings.TrimSpace(row[j])) {
				key = binary.BigEndian.AppendUint32(key, uint32(j))
			}
		}
		counts[string(key)]++
	}
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var patterns []Pattern
	for _, key := range keys[:min(len(keys), shownPatterns)] {
		pattern := Pattern{[]string{}, counts[key]}
		for index := range slices.Chunk([]byte(key), 4) {
			pattern.Columns = append(pattern.Columns, s.Columns[binary.BigEndian.Uint32(index)].Name)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}
