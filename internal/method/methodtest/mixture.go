package methodtest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// Mixture is a sum of weighted Gaussians. Its denoiser is known exactly, and so tests a solver apart from any network.
type Mixture map[distuv.Normal]float64

// Skewed has its median far from its mean (rank 0.74) and from its mode (0.32).
var Skewed = Mixture{{Mu: -0.5, Sigma: 0.1}: 0.55, {Mu: -0.3, Sigma: 0.2}: 0.2, {Mu: 1.5, Sigma: 0.5}: 0.25}

// Posterior is the mean of x given y = x + σε:
//
//	Σ wₖ (μₖ + sₖ²/(sₖ²+σ²)·(y − μₖ)),  wₖ ∝ πₖ N(y; μₖ, sₖ²+σ²)
func (m Mixture) Posterior(y, sigma float64) float64 {
	var sum, total float64
	for part, weight := range m {
		noised := distuv.Normal{Mu: part.Mu, Sigma: math.Hypot(part.Sigma, sigma)}
		weight *= noised.Prob(y)
		sum += weight * (part.Mu + part.Variance()/noised.Variance()*(y-part.Mu))
		total += weight
	}
	return sum / total
}

// Denoise implements edm.Denoiser.
func (m Mixture) Denoise(clean, x []float32, sigma float32) {
	for i, y := range x {
		clean[i] = float32(m.Posterior(float64(y), float64(sigma)))
	}
}

// Rank is the distribution function.
func (m Mixture) Rank(x float64) (sum float64) {
	for part, weight := range m {
		sum += weight * part.CDF(x)
	}
	return sum
}

// CheckDraws checks that draws follow the mixture, by their ranks at some quantiles.
func (m Mixture) CheckDraws(t *testing.T, draws []float32, tolerance float64) {
	t.Helper()
	slices.Sort(draws)
	for _, rank := range []float64{0.05, 0.3, 0.5, 0.7, 0.8, 0.95} {
		quantile := float64(draws[int(rank*float64(len(draws)))])
		Near(t, fmt.Sprintf("the true rank of the draws' quantile %v", rank), m.Rank(quantile), rank, tolerance)
	}
}
