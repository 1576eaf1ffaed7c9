package rule

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/schema"
)

// rowsPerException lets an ordering survive a typing error, such as a house that was rebuilt before it was built.
const rowsPerException = 2000

// findOrderings looks for a ≤ b where the columns overlap, so that their ranges alone would not see to it.
func (f *fitter) findOrderings(subsample *sample) {
	after := make([][]int, len(f.terms)) // by column: those found to be no less
	for _, ofClass := range []func(schema.Kind) bool{schema.Kind.IsMoment, schema.Kind.IsNumber} {
		columns := f.choose(func(j int) bool { return ofClass(f.terms[j].Kind) })
		sorted := make([][]float64, len(f.terms))
		for _, j := range columns {
			sorted[j] = slices.DeleteFunc(slices.Clone(subsample.column(j)), math.IsNaN)
			slices.Sort(sorted[j])
		}
		for low, high := range nearPairs(columns) {
			candidate := f.trials < maxTrials && f.inOrder(subsample, sorted, low, high) && !f.related(low, high) && !f.reaches(after, low, high)
			if candidate && f.propose(f.name(low)+" <= "+f.name(high), len(f.rows)/rowsPerException, low, high) {
				after[low] = append(after[low], high)
			}
		}
	}
}

// inOrder reports whether the subsample has strong evidence that low ≤ high is a bound, and no effect of scale.
// With d = high − low over n rows, and the last part waived for dates and times:
//
//	n · P(low > high, if independent) ≥ max(minEvidence, n/20),  min d ≤ mean d / 10
func (f *fitter) inOrder(subsample *sample, sorted [][]float64, low, high int) bool {
	if f.terms[low].Range[0].High <= f.terms[high].Range[0].Low {
		return false
	}
	rows, least, total := 0.0, math.Inf(1), 0.0
	highs, exceptions := subsample.column(high), min(len(f.rows)/rowsPerException, 2)
	for i, x := range subsample.column(low) {
		distance := highs[i] - x
		if distance < 0 {
			exceptions--
			if exceptions < 0 {
				return false
			}
		} else if distance >= 0 {
			rows = rows + 1
			least = min(least, distance)
			total = total + distance
		}
	}
	touches := f.terms[low].Kind.IsMoment() || least <= total/rows/10
	return touches && rows*probabilityAbove(sorted[low], sorted[high]) >= max(minEvidence, rows/20)
}

// probabilityAbove is P(x > y) for independent draws from two sorted lists.
func probabilityAbove(xs, ys []float64) float64 {
	below, pairs := 0, 0
	for _, x := range xs {
		for below < len(ys) && ys[below] < x {
			below++
		}
		pairs += below
	}
	return float64(pairs) / float64(len(xs)*len(ys))
}

// related reports whether a sum or a mapping already ties two columns.
func (f *fitter) related(x, y int) bool {
	return slices.ContainsFunc(f.rules, func(r *Rule) bool { return r.defines && usesAll(r, x, y) })
}

// reaches reports whether found orderings lead from low to high through columns without gaps.
func (f *fitter) reaches(after [][]int, low, high int) bool {
	seen := []int{low}
	for k := 0; k < len(seen); k++ {
		for _, next := range after[seen[k]] {
			if next == high {
				return true
			}
			if f.terms[next].Gaps == 0 && !slices.Contains(seen, next) {
				seen = append(seen, next)
			}
		}
	}
	return false
}
