// Package budget keeps the account of a private fit, in zero-concentrated differential privacy (zCDP).
//
// Two tables are neighbours if one has a unit that the other lacks. A unit has at most Accountant.Rows rows. The costs ρ of
// all queries add up, and so do the δ of those with a threshold. That holds even though each cost is chosen from earlier
// answers, as long as the totals are fixed first and never passed (Whitehouse and others, 2023). The whole is then
// (Epsilon(ρ, δ′), δ′ + δ)-differentially private, for any δ′.
package budget

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/privacy/noise"
)

// A Stage is what the queries of one purpose spent.
type Stage struct {
	Name    string  `json:"name"`
	Queries int     `json:"queries"`
	Rho     float64 `json:"rho"`
	Delta   float64 `json:"delta"`
}

// An Accountant answers queries until its budget is spent. To ask for more is a bug, and panics.
type Accountant struct {
	// Rho is the whole budget. ConversionDelta is the part of δ that turns it into ε.
	Rho, ConversionDelta float64
	// Rows is the most rows that a unit has in what is counted.
	Rows   int
	Stages []Stage

	mechanisms noise.Mechanisms
	spent      float64
	thresholds int // that are left
	deltaEach  float64
}

// margin covers the rounding of the sums and logarithms.
const margin = 1e-9

// New opens an account for at most so many queries with a threshold. If there are any, they share half of δ.
func New(mechanisms noise.Mechanisms, epsilon, delta float64, thresholds int) *Accountant {
	a := &Accountant{ConversionDelta: delta, Rows: 1, mechanisms: mechanisms, thresholds: thresholds}
	if thresholds > 0 {
		a.ConversionDelta = delta / 2
		a.deltaEach = delta / 2 / float64(thresholds) * (1 - margin)
	}
	a.Rho = Rho(epsilon, a.ConversionDelta) * (1 - margin)
	return a
}

// Left is the ρ that is not yet spent.
func (a *Accountant) Left() float64 { return a.Rho - a.spent }

// Sigma is the noise that a histogram gets for ρ. At worst all of a unit's rows fall in one cell, so Δ = Rows.
func (a *Accountant) Sigma(rho float64) float64 { return float64(a.Rows) / math.Sqrt(2*rho) }

// Histogram releases counts of fixed cells, in which each row counts at most once. It returns the noise's σ too.
func (a *Accountant) Histogram(stage string, counts []int64, rho float64) (noisy []float64, sigma float64) {
	v := a.variance(rho)
	a.charge(stage, gaussianCost(float64(a.Rows), v.Sigma()), 0)
	for _, count := range a.mechanisms.Gaussian(counts, v) {
		noisy = append(noisy, float64(count))
	}
	return noisy, v.Sigma()
}

// Frequent releases the frequent keys of a histogram whose keys come from the data. Each row counts at most once.
// But for a chance δ, no key of the added unit's own appears, and the other keys are a Histogram.
func (a *Accountant) Frequent(stage string, counts map[string]int64, rho float64) (noisy map[string]float64, sigma float64) {
	v := a.variance(rho)
	a.thresholds--
	a.charge(stage, gaussianCost(float64(a.Rows), v.Sigma()), a.deltaEach)
	noisy = map[string]float64{}
	for key, count := range a.mechanisms.Threshold(counts, v, threshold(float64(a.Rows), v.Sigma(), a.deltaEach)) {
		noisy[key] = float64(count)
	}
	return noisy, v.Sigma()
}

// Select releases an eligible candidate of high score. One row moves each score by at most perRow.
func (a *Accountant) Select(stage string, scores []int64, perRow int, rho float64, eligible func(int) bool) int {
	sensitivity := float64(perRow * a.Rows)
	scale := math.Ceil(sensitivity / math.Sqrt(2*rho))
	a.charge(stage, selectionCost(sensitivity, scale), 0)
	return a.mechanisms.Select(scores, int64(scale), eligible)
}

// variance rounds the noise up, so that a query costs at most what was offered.
func (a *Accountant) variance(rho float64) noise.Variance {
	if !(a.Sigma(rho) <= noise.MaxSigma) {
		panic("a query's share of the privacy budget is too small")
	}
	return noise.AtLeast(a.Sigma(rho))
}

// charge comes before the answer.
func (a *Accountant) charge(stage string, rho, delta float64) {
	a.spent += rho
	if !(a.spent <= a.Rho*(1+margin/2)) || a.thresholds < 0 {
		panic("a query would overspend the privacy budget")
	}
	i := slices.IndexFunc(a.Stages, func(s Stage) bool { return s.Name == stage })
	if i < 0 {
		i = len(a.Stages)
		a.Stages = append(a.Stages, Stage{Name: stage})
	}
	a.Stages[i].Queries++
	a.Stages[i].Rho += rho
	a.Stages[i].Delta += delta
}
