package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Quantile interpolates between the values of a sorted, non-empty slice at
// position p(n−1), as NumPy does. Gonum has no such estimator.
func Quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	low := sorted[int(whole)]
	if fraction == 0 {
		return low
	}
	return low + fraction*(sorted[int(whole)+1]-low)
}

// Sorted returns a sorted copy.
func Sorted(values []float64) []float64 { return slices.Sorted(slices.Values(values)) }

// Standard returns the mean and the population deviation, or 1 for a deviation
// where the values do not vary.
func Standard(values []float64) (mean, deviation float64) {
	if len(values) == 0 {
		return 0, 1
	}
	if slices.Min(values) == slices.Max(values) {
		return values[0], 1
	}
	mean, deviation = stat.PopMeanStdDev(values, nil)
	return mean, max(deviation, 1e-50)
}

// auc is the chance that a positive outscores a negative, with a tie as half.
// It is 0.5 when either is lacking.
func auc(positives, negatives []float64) float64 {
	if len(positives) == 0 || len(negatives) == 0 {
		return 0.5
	}
	negatives = Sorted(negatives)
	var below, notAbove, halves int
	for _, x := range Sorted(positives) {
		for below < len(negatives) && negatives[below] < x {
			below++
		}
		for notAbove < len(negatives) && negatives[notAbove] <= x {
			notAbove++
		}
		halves += below + notAbove
	}
	return float64(halves) / 2 / float64(len(positives)) / float64(len(negatives))
}

// classAUC is the AUC of one class against the rest.
func classAUC(scores, labels []float64, class float64) float64 {
	var positives, negatives []float64
	for i, label := range labels {
		if label == class {
			positives = append(positives, scores[i])
		} else {
			negatives = append(negatives, scores[i])
		}
	}
	return auc(positives, negatives)
}

// share is the part of values that pass a test, or 0 if there are none.
func share(values []float64, pass func(float64) bool) float64 {
	passed := 0
	for _, x := range values {
		if pass(x) {
			passed++
		}
	}
	return float64(passed) / float64(max(len(values), 1))
}

// GapRate is the share of a column's cells that are unknown.
func GapRate(column []float64) float64 { return share(column, math.IsNaN) }
