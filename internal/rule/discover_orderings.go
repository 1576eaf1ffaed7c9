package rule

import (
	"math"
	"slices"
)

// rowsPerStray lets an ordering survive a slip of typing, such as a house that was rebuilt before it was built.
const rowsPerStray = 2000

// findOrderings looks for a ≤ b where the columns overlap, so that their ranges alone would not see to it.
func (b *book) findOrderings(probe *sample) {
	after := make([][]int, len(b.terms)) // by column: those found to be no less
	for _, like := range []func(j int) bool{
		func(j int) bool { return b.terms[j].Kind.IsMoment() },
		func(j int) bool { return b.terms[j].Kind.IsNumber() },
	} {
		columns, sorted := b.choose(like), make([][]float64, len(b.terms))
		for _, j := range columns {
			sorted[j] = slices.DeleteFunc(slices.Clone(probe.column(j)), math.IsNaN)
			slices.Sort(sorted[j])
		}
		for low, high := range nearPairs(columns) {
			if b.trials < maxTrials && b.inOrder(probe, sorted, low, high) && !b.related(low, high) && !b.reaches(after, low, high) &&
				b.propose(b.name(low)+" <= "+b.name(high), len(b.rows)/rowsPerStray, low, high) {
				after[low] = append(after[low], high)
			}
		}
	}
}

// inOrder reports whether the probe has strong evidence that low ≤ high is a bound, and no effect of scale.
func (b *book) inOrder(probe *sample, sorted [][]float64, low, high int) bool {
	if b.terms[low].Range[0].High <= b.terms[high].Range[0].Low {
		return false
	}
	rows, least, total := 0.0, math.Inf(1), 0.0
	highs, strays := probe.column(high), min(len(b.rows)/rowsPerStray, 2)
	for i, x := range probe.column(low) {
		if distance := highs[i] - x; distance < 0 {
			if strays--; strays < 0 {
				return false
			}
		} else if distance >= 0 {
			rows, least, total = rows+1, min(least, distance), total+distance
		}
	}
	touches := b.terms[low].Kind.IsMoment() || least <= total/rows/10
	return touches && rows*chanceAbove(sorted[low], sorted[high]) >= max(minEvidence, rows/20)
}

// chanceAbove is P(x > y) for independent draws from two sorted lists.
func chanceAbove(xs, ys []float64) float64 {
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
func (b *book) related(x, y int) bool {
	return slices.ContainsFunc(b.rules, func(r *Rule) bool { return r.defines && usesAll(r, x, y) })
}

// reaches reports whether found orderings lead from low to high through columns without gaps.
func (b *book) reaches(after [][]int, low, high int) bool {
	seen := []int{low}
	for k := 0; k < len(seen); k++ {
		for _, next := range after[seen[k]] {
			if next == high {
				return true
			}
			if b.terms[next].Gaps == 0 && !slices.Contains(seen, next) {
				seen = append(seen, next)
			}
		}
	}
	return false
}
