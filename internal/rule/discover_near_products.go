package rule

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// findNearProducts looks for a number that stays close to the product of two others, as the sum of someone's bills does
// to months × this month's bill. The rule bounds their ratio, as range_by does a level's values.
func (f *fitter) findNearProducts(subsample *sample) {
	const reach = 6
	columns := f.choose(func(j int) bool {
		t := &f.terms[j]
		inFormula := slices.ContainsFunc(f.rules, func(r *Rule) bool { return r.computed && r.Uses(j) })
		return t.Kind.IsNumber() && t.Range[0].Low >= 0 && t.Distinct >= minRangeDistinct && !inFormula
	})
	logs := make([][]float64, len(f.terms))
	for _, j := range columns {
		for _, x := range subsample.column(j)[:min(len(subsample.rows), 256)] {
			logs[j] = append(logs[j], math.Log(x))
		}
	}
	for k, result := range columns {
		near := slices.Concat(columns[max(k-reach, 0):k], columns[k+1:min(k+1+reach, len(columns))])
		for n, b := range near {
			for _, a := range near[:n] {
				if isNearSum(logs[result], logs[a], logs[b]) {
					f.proposeRatio(result, a, b)
				}
			}
		}
	}
}

// isNearSum reports whether y − a − b varies under a fifth as much as each of the three does.
func isNearSum(ys, as, bs []float64) bool {
	const fewestRows, share = 50, 0.2
	var sums, squares [4]float64
	n := 0.0
	for i, y := range ys {
		rest := y - as[i] - bs[i]
		if math.IsNaN(rest) || math.IsInf(rest, 0) {
			continue
		}
		n++
		for k, x := range [...]float64{rest, y, as[i], bs[i]} {
			sums[k] += x
			squares[k] += x * x
		}
	}
	spread := func(k int) float64 { return squares[k] - sums[k]*sums[k]/n }
	return n >= fewestRows && spread(0) < share*share*min(spread(1), spread(2), spread(3))
}

func (f *fitter) proposeRatio(result, a, b int) {
	ratios := make([]float64, len(f.rows))
	var rows []int
	for i, y := range f.column(result) {
		ratios[i] = y / f.column(a)[i] / f.column(b)[i]
		if ratios[i] < math.Inf(1) {
			rows = append(rows, i)
		}
	}
	slices.SortFunc(rows, func(i, k int) int { return cmp.Compare(ratios[i], ratios[k]) })
	var values []float64
	for _, i := range withoutUnsharedEnds(rows, f.shared) {
		values = append(values, ratios[i])
	}
	if len(values) < minConstantRows {
		return
	}
	bounds := widen(withoutSlips(values), len(rows)-len(values), 0)
	text := fmt.Sprintf("%s / (%s * %s) in %s..%s", f.name(result), f.name(a), f.name(b), spellNumber(bounds.Low), spellNumber(bounds.High))
	f.propose(text, f.rareSlips(), result, a, b)
}
