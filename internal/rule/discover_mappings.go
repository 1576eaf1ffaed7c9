package rule

import (
	"cmp"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/schema"
)

// findMappings looks for a column whose value decides another's, as a city does its
// country. The closest pairs go first, and a pair that others already link is left out.
func (f *fitter) findMappings(subsample *sample) {
	var pairs [][2]int
	columns := f.choose(func(j int) bool { return 2*f.terms[j].Distinct <= len(f.rows) })
	for from, to := range nearPairs(columns) {
		if f.mayDecide(from, to) && len(pairs) < maxPairs {
			evidence, _ := mapping(subsample.column(from), subsample.column(to))
			if evidence >= 1 {
				pairs = append(pairs, [2]int{from, to})
			}
		}
	}
	ratio := func(pair [2]int) float64 {
		return float64(f.terms[pair[0]].Distinct) / float64(f.terms[pair[1]].Distinct)
	}
	slices.SortStableFunc(pairs, func(p, q [2]int) int { return cmp.Compare(ratio(p), ratio(q)) })
	linked := newLinks(len(f.terms))
	for _, r := range f.rules {
		if r.defines && (!r.computed || len(r.columns) == 2) {
			for _, j := range r.columns {
				linked.join(r.columns[0], j)
			}
		}
	}
	for _, pair := range pairs {
		from, to := pair[0], pair[1]
		if linked.root(from) == linked.root(to) || f.trials >= maxTrials/2 || !f.mayTry() {
			continue
		}
		// A value that few rows share is all but a person, whose other cells a rule would copy.
		evidence, common := mapping(f.column(from), f.column(to))
		if evidence >= minEvidence && common >= 0.8 && f.propose("together("+f.name(from)+", "+f.name(to)+")", 0, from, to) {
			linked.join(from, to)
		}
	}
}

func (f *fitter) mayDecide(from, to int) bool {
	return isListable(&f.terms[from]) && f.terms[from].Distinct >= f.terms[to].Distinct
}

// isListable is true of a number only if its values are few and whole, so that the table has all that matter.
func isListable(t *codec.Term) bool {
	return t.Levels != nil || t.Kind == schema.Integer && t.Distinct <= 256 && t.Range[0].High-t.Range[0].Low < 2*float64(t.Distinct)
}

// mapping returns zeros unless equal values of x have equal values of y. Then evidence is how many
// rows would show otherwise were the two unrelated, and common the share whose x is in five rows or more.
//
//	evidence = (rows − values of x) · (1 − Σ P(y)²)
func mapping(xs, ys []float64) (evidence, common float64) {
	type group struct {
		y    float64
		rows int
	}
	groups, rows := map[float64]group{}, 0
	for i, x := range xs {
		if math.IsNaN(x) || math.IsNaN(ys[i]) {
			continue
		}
		g := groups[x]
		if g.rows > 0 && g.y != ys[i] {
			return 0, 0
		}
		groups[x] = group{ys[i], g.rows + 1}
		rows = rows + 1
	}
	counts, squares, shared := map[float64]int{}, 0, 0
	for _, g := range groups {
		counts[g.y] += g.rows
		if g.rows >= 5 {
			shared += g.rows
		}
	}
	for _, count := range counts {
		squares += count * count
	}
	n := float64(max(rows, 1))
	return float64(rows-len(groups)) * (1 - float64(squares)/(n*n)), float64(shared) / n
}
