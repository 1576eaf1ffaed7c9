package impugen

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/method/methodtest"
)

// mixture is a sum of weighted Gaussians, whose denoiser is known exactly.
type mixture map[distuv.Normal]float64

func (m mixture) Denoise(clean, x []float32, sigma float32) {
	for i, y := range x {
		var sum, total float64
		for part, weight := range m {
			noised := distuv.Normal{Mu: part.Mu, Sigma: math.Hypot(part.Sigma, float64(sigma))}
			weight *= noised.Prob(float64(y))
			sum += weight * (part.Mu + part.Sigma*part.Sigma/(noised.Sigma*noised.Sigma)*(float64(y)-part.Mu))
			total += weight
		}
		clean[i] = float32(sum / total)
	}
}

func (m mixture) cdf(x float64) (sum float64) {
	for part, weight := range m {
		sum += weight * part.CDF(x)
	}
	return sum
}

// In one dimension the flow keeps each point's rank. So noise becomes the data,
// and zero becomes its median, far here from its mean (rank 0.74) and its mode (0.32).
func TestWithAnExactDenoiserTheFlowKeepsRanks(t *testing.T) {
	skewed := mixture{{Mu: -0.5, Sigma: 0.1}: 0.55, {Mu: -0.3, Sigma: 0.2}: 0.2, {Mu: 1.5, Sigma: 0.5}: 0.25}
	for _, steps := range []int{25, 50} {
		for _, rank := range []float64{0.05, 0.3, 0.5, 0.7, 0.8, 0.95} {
			x := []float32{float32(fromNoise * distuv.UnitNormal.Quantile(rank))}
			new(edm.Solver).Heun(skewed, x, noiseLevels(steps))
			methodtest.Near(t, fmt.Sprintf("the rank after %d steps", steps), skewed.cdf(float64(x[0])), rank, 0.3/float64(steps))
		}
	}
}
