package rule

import (
	"math"

	"github.com/impugen/impugen/internal/schema"
)

// oneHotSets is the form of neighbouring booleans of which one is true, or at most one where a level was dropped.
// Unlike a relation, it needs no complete rows, and takes a set of any width.
func oneHotSets(f *fitter, subsample *sample) (found []derivation) {
	columns := f.choose(func(j int) bool { return f.terms[j].Kind == schema.Boolean })
	for len(columns) > 0 {
		set := oneHot{ones: make([]int, len(subsample.rows)), open: make([]bool, len(subsample.rows))}
		size := 0
		for size < len(columns) && set.add(subsample.quantities(columns[size])) {
			size++
		}
		if size < 3 || !isEvident(set.byChance, set.slips) {
			columns = columns[1:]
			continue
		}
		d := derivation{text: f.sumOf(columns[:size]) + " <= 1", columns: columns[:size], slips: set.slips}
		complete, empty := set.countComplete()
		if complete >= minEvidence && empty <= min(fewOf(complete), complete/30) {
			d.text = f.sumOf(d.columns) + " == 1"
			d.slips += empty
		}
		found = append(found, d)
		columns = columns[size:]
	}
	return found
}

type oneHot struct {
	ones []int  // by row
	open []bool // the row has a gap
	// slips counts the ones in rows that had one already, and byChance how many independent columns would have.
	slips    int
	byChance float64
}

// add takes a column, unless its ones fall in rows that have one.
func (s *oneHot) add(column []float64) bool {
	ones, taken, shared := 0, 0, 0
	for i, x := range column {
		taken += min(s.ones[i], 1)
		if x == 1 {
			ones++
			shared += min(s.ones[i], 1)
		}
	}
	if shared > ones/10 || s.slips+shared > fewOf(len(column)) {
		return false
	}
	s.slips += shared
	s.byChance += float64(ones) * float64(taken) / float64(len(column))
	for i, x := range column {
		s.open[i] = s.open[i] || math.IsNaN(x)
		if x == 1 {
			s.ones[i]++
		}
	}
	return true
}

// countComplete counts the rows without a gap, and those of them without a one.
func (s *oneHot) countComplete() (complete, empty int) {
	for i, ones := range s.ones {
		if !s.open[i] {
			complete++
			empty += 1 - min(ones, 1)
		}
	}
	return complete, empty
}
