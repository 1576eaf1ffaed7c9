package rule

import (
	"math"
	"slices"
)

// sharedSigns is the form of two columns that never have opposite signs, as the amounts of a refund do not.
func sharedSigns(f *fitter, subsample *sample) (found []derivation) {
	signed := f.choose(func(j int) bool {
		t := &f.terms[j]
		return t.Kind.IsNumber() && t.Range[0].Low < 0 && t.Range[0].High > 0
	})
	linked := newLinks(len(f.terms))
	trials := 0
	for a, b := range nearPairs(signed) {
		if a < b || linked.root(a) == linked.root(b) || trials == maxFound || haveOppositeSigns(subsample.column(a), subsample.column(b)) {
			continue
		}
		trials++
		xs, ys := f.column(b), f.column(a) // of the whole sample, since refunds are rare
		if !haveOppositeSigns(xs, ys) && isEvident(flipsByChance(xs, ys), 0) {
			if hasSigns(xs) && hasSigns(ys) {
				linked.join(a, b)
			}
			found = append(found, derivation{text: f.name(b) + " * " + f.name(a) + " >= 0", columns: []int{a, b}})
		}
	}
	return found
}

// hasSigns reports whether a column is so seldom zero or a gap that a chain of rules holds through it.
func hasSigns(xs []float64) bool {
	signless := slices.DeleteFunc(slices.Clone(xs), func(x float64) bool { return x < 0 || x > 0 })
	return 100*len(signless) <= len(xs)
}

func haveOppositeSigns(xs, ys []float64) bool {
	for i, x := range xs {
		if x*ys[i] < 0 {
			return true
		}
	}
	return false
}

// flipsByChance counts the rows that would have opposite signs with another row's residual about y = slope · x.
// Columns that only lie close to a line have few.
func flipsByChance(xs, ys []float64) (flips float64) {
	var rows []int
	var products, squares float64
	for i, x := range xs {
		if !math.IsNaN(x + ys[i]) {
			rows = append(rows, i)
			products += x * ys[i]
			squares += x * x
		}
	}
	slope := products / squares
	for k, other := range slices.Concat(rows[len(rows)/2:], rows[:len(rows)/2]) {
		x := xs[rows[k]]
		if x*(slope*x+ys[other]-slope*xs[other]) < 0 {
			flips++
		}
	}
	return flips
}
