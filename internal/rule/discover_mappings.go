package rule

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/schema"
)

// findMappings looks for a column whose value decides another's, as a city does its
// country. The closest pairs go first, and a pair that others already link is left out.
func (f *fitter) findMappings(subsample *sample) {
	pairs := f.mappingCandidates(subsample)
	decides := make([][]int, len(f.terms)) // by column: those that follow from it
	link := func(from, to int) {
		decides[from] = append(decides[from], to)
		if f.terms[from].Distinct == f.terms[to].Distinct {
			decides[to] = append(decides[to], from)
		}
	}
	for _, r := range f.rules {
		if r.defines && len(r.columns) == 2 {
			link(r.columns[1], r.columns[0])
		}
	}
	for _, pair := range pairs {
		from, to := pair[0], pair[1]
		if f.reaches(decides, from, to) || f.taken(from, to) || f.trials >= maxTrials/2 || !f.mayTry() {
			continue
		}
		// A value that few rows share is all but a person, whose other cells a rule would copy.
		m := newMapping(f.column(from), f.column(to))
		if !isEvident(m.byChance, m.slips) || m.common < 0.8 {
			continue
		}
		e := Entry{Text: f.spellTogether(from, to), Lists: f.combinations([]int{from, to}, f.shared)}
		e.Combinations = slices.DeleteFunc(e.Combinations, m.isSlip)
		if f.try(e, f.rareSlips(), from, to) {
			link(from, to)
		}
	}
}

func (f *fitter) spellTogether(a, b int) string {
	return togetherName + "(" + f.name(a) + ", " + f.name(b) + ")"
}

func (f *fitter) mappingCandidates(subsample *sample) (pairs [][2]int) {
	columns := f.choose(func(j int) bool { return 2*f.terms[j].Distinct <= len(f.rows) })
	codes, common := make([][]int, len(f.terms)), make([]int, len(f.terms))
	for _, j := range columns {
		codes[j], common[j] = codesOf(subsample.column(j)), countCommon(subsample.column(j))
	}
	seen := make([]int, len(subsample.rows)+1)
	for from, to := range nearPairs(columns) {
		mayDecide := isListable(&f.terms[from]) && (f.terms[from].Distinct >= f.terms[to].Distinct || common[from] >= common[to])
		if !mayDecide || len(pairs) == maxPairs || !seldomDiffers(codes[from], codes[to], seen) {
			continue
		}
		m := newMapping(subsample.column(from), subsample.column(to))
		if m.byChance >= float64(1+5*m.slips) {
			pairs = append(pairs, [2]int{from, to})
		}
	}
	ratio := func(pair [2]int) float64 { return float64(common[pair[0]]) / float64(common[pair[1]]) }
	slices.SortStableFunc(pairs, func(p, q [2]int) int { return cmp.Compare(ratio(p), ratio(q)) })
	return pairs
}

// countCommon counts the values that recur, which typing errors do not add to. It is at least 1.
func countCommon(xs []float64) (common int) {
	counts := map[float64]int{}
	for _, x := range xs {
		if !math.IsNaN(x) {
			counts[x]++
			if counts[x] == 2 {
				common++
			}
		}
	}
	return max(common, 1)
}

// isListable is true of a number only if its values are few and whole, so that the table has all that matter.
func isListable(t *codec.Term) bool {
	return t.Levels != nil || t.Kind == schema.Integer && t.Distinct <= 256 && t.Range[0].High-t.Range[0].Low < 2*float64(t.Distinct)
}

// seldomDiffers is a quick test that a code of x has the y that it had when it was last seen, far more often than
// the row before has. Seen is its buffer.
func seldomDiffers(xs, ys, seen []int) bool {
	clear(seen)
	changes, byChance, before := 0, 0, 0
	for i, x := range xs {
		if x == 0 || ys[i] == 0 {
			continue
		}
		if seen[x] != 0 && seen[x] != ys[i] {
			changes++
			if changes > 2*fewOf(len(xs)) {
				return false
			}
		}
		if ys[i] != before {
			byChance++
		}
		seen[x], before = ys[i], ys[i]
	}
	return changes <= 2 || 3*changes <= 2*byChance
}

// A mapping gives each value of x its usual y.
type mapping struct {
	usual map[float64]float64
	pairs map[[2]float64]int
	// slips counts the rows with another y, and byChance those that would have one were the columns unrelated:
	//
	//	byChance = (rows − values of x) · (1 − Σ P(y)²)
	slips    int
	byChance float64
	// common is the share of rows whose x is in several.
	common float64
}

func newMapping(xs, ys []float64) mapping {
	pairs := countPairs(xs, ys)
	m := mapping{usual: map[float64]float64{}, pairs: pairs}
	ofX, ofY, most := map[float64]int{}, map[float64]int{}, map[float64]int{}
	rows, shared := 0, 0
	for pair, count := range pairs {
		x, y := pair[0], pair[1]
		rows += count
		ofX[x] += count
		ofY[y] += count
		if count > most[x] || count == most[x] && y < m.usual[x] {
			most[x], m.usual[x] = count, y
		}
	}
	for x, count := range ofX {
		m.slips += count - most[x]
		if count >= minLevelRows {
			shared += count
		}
	}
	n := float64(max(rows, 1))
	m.byChance, m.common = float64(rows-len(ofX))*disagreements(maps.Values(ofY))/n, float64(shared)/n
	return m
}

// isSlip is true of a combination that is neither usual nor repeated.
func (m mapping) isSlip(pair []float64) bool {
	return m.usual[pair[0]] != pair[1] && m.pairs[[2]float64(pair)] < minLevelRows
}

func countPairs(xs, ys []float64) map[[2]float64]int {
	pairs := map[[2]float64]int{}
	for i, x := range xs {
		if !math.IsNaN(x) && !math.IsNaN(ys[i]) {
			pairs[[2]float64{x, ys[i]}]++
		}
	}
	return pairs
}
