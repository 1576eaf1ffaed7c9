package rule

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
)

const togetherName = "together"

// together states that some columns hold a combination of values that the source has.
// An unpaired value is in none, and so needs a gap beside it. The rule says nothing of any other level that no stored combination has.
type together struct {
	columns      []int
	combinations [][]float64
	holding      []map[float64][]int32 // for each column: by value, the combinations that have it
	unlisted     []interval.Set        // for each column: its levels that no combination has, and that are not unpaired
	unpaired     []interval.Set
	hasGaps      []bool
}

func newTogether(columns []int, lists Lists, terms []codec.Term) (*together, error) {
	combinations := lists.Combinations
	t := &together{columns: columns, combinations: combinations}
	if slices.ContainsFunc(combinations, func(values []float64) bool { return len(values) != len(columns) }) {
		return nil, errors.New("a combination of values has the wrong length")
	}
	for k, column := range columns {
		holding := map[float64][]int32{}
		for i, values := range combinations {
			if terms[column].Levels != nil && !terms[column].Range.Has(values[k]) {
				return nil, errors.New("a combination of values has an unknown level")
			}
			holding[values[k]] = append(holding[values[k]], int32(i))
		}
		t.holding = append(t.holding, holding)
		var unpaired interval.Set
		if k < len(lists.Unpaired) {
			unpaired = points(lists.Unpaired[k])
		}
		t.unpaired = append(t.unpaired, unpaired)
		t.unlisted = append(t.unlisted, interval.Indices(len(terms[column].Levels), func(level int) bool {
			return holding[float64(level)] == nil && !unpaired.Has(float64(level))
		}))
		t.hasGaps = append(t.hasGaps, terms[column].Gaps > 0)
	}
	return t, nil
}

// mayEmpty reports whether a column has gaps, and another has values that need one.
func (t *together) mayEmpty(column int) bool {
	own := slices.Index(t.columns, column)
	for k, unpaired := range t.unpaired {
		if own >= 0 && k != own && len(unpaired) > 0 {
			return t.hasGaps[own]
		}
	}
	return false
}

// hasUnpaired reports whether the row has an unpaired value, but for one column.
func (t *together) hasUnpaired(row []value, except int) bool {
	for k, column := range t.columns {
		if column != except && row[column].isKnown() && t.unpaired[k].Has(row[column].Low) {
			return true
		}
	}
	return false
}

// applies reports whether all the columns, but for one, have known values that are listed.
func (t *together) applies(row []value, except int) bool {
	for k, column := range t.columns {
		v := row[column]
		if column != except && (!v.isKnown() || t.unlisted[k].Has(v.Low)) {
			return false
		}
	}
	return true
}

// candidates are combinations among which lie all that agree with a row, but for one column.
func (t *together) candidates(row []value, except int) (fewest []int32) {
	for k, column := range t.columns {
		if column == except {
			continue
		}
		listed := t.holding[k][row[column].Low]
		if len(listed) <= 1 {
			return listed
		}
		if fewest == nil || len(listed) < len(fewest) {
			fewest = listed
		}
	}
	return fewest
}

func (t *together) agrees(combination int32, row []value, except int) bool {
	for k, x := range t.combinations[combination] {
		if t.columns[k] != except && x != row[t.columns[k]].Low {
			return false
		}
	}
	return true
}

func (t *together) evaluate(row []value) truthRange {
	if !t.applies(row, -1) {
		return truthRange{}
	}
	found := slices.ContainsFunc(t.candidates(row, -1), func(i int32) bool { return t.agrees(i, row, -1) })
	return possibleTruths(found, !found, false)
}

func (t *together) solve(column int, row []value, _ goal) interval.Set {
	k := slices.Index(t.columns, column)
	if !t.applies(row, column) {
		return interval.All
	}
	var suited []float64
	for _, i := range t.candidates(row, column) {
		if t.agrees(i, row, column) {
			suited = append(suited, t.combinations[i][k])
		}
	}
	if suited == nil && !t.hasUnpaired(row, column) {
		return t.unlisted[k]
	}
	return points(suited)
}

// maxCombinations bounds what one rule adds to a model.
const maxCombinations = 1 << 17

// combinations lists what together() needs of some columns. If shared is set, it leaves out what too few people have.
func (s *sample) combinations(columns []int, shared func(rows []int) bool) Lists {
	var values [][]float64
	for _, j := range columns {
		values = append(values, s.column(j))
	}
	lists := Lists{Combinations: combinationsOf(values, shared)}
	for k := range columns {
		rowsOf, paired := map[float64][]int{}, map[float64]bool{}
		for i, x := range values[k] {
			switch {
			case math.IsNaN(x):
			case slices.ContainsFunc(columns, func(j int) bool { return s.value(i, j).isGap() }):
				rowsOf[x] = append(rowsOf[x], i)
			default:
				paired[x] = true
			}
		}
		maps.DeleteFunc(rowsOf, func(x float64, rows []int) bool { return paired[x] || shared != nil && !shared(rows) })
		lists.Unpaired = append(lists.Unpaired, slices.Sorted(maps.Keys(rowsOf)))
	}
	return lists
}

// combinationsOf lists the complete combinations, or only the shared ones.
func combinationsOf(columns [][]float64, shared func(rows []int) bool) [][]float64 {
	values := make([][]float64, len(columns[0]))
	var rows []int
	for i := range values {
		for _, column := range columns {
			values[i] = append(values[i], column[i])
		}
		if !slices.ContainsFunc(values[i], math.IsNaN) {
			rows = append(rows, i)
		}
	}
	slices.SortFunc(rows, func(a, b int) int { return slices.Compare(values[a], values[b]) })
	kept := [][]float64{}
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && slices.Equal(values[rows[start]], values[rows[end]]) {
			end++
		}
		if shared == nil || shared(rows[start:end]) {
			kept = append(kept, values[rows[start]])
		}
	}
	return kept
}
