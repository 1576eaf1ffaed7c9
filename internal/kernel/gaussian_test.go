package kernel

import (
	"math"
	"testing"
)

// In a chain with cov(a, b) = ρ^|a−b|, a value depends only on the nearest observed one at each side.
func TestConditioningAChain(t *testing.T) {
	const rho, seen = 0.8, 1.5
	eachSet(t, func(t *testing.T, set *instructionSet) {
		var c Conditional
		for _, size := range []int{4, 17, 64, 117} {
			mean, covariance := make([]float32, size), NewMatrix(size, size)
			for a := range size {
				mean[a] = float32(a)
				for b := range size {
					covariance.Row(a)[b] = float32(math.Pow(rho, math.Abs(float64(a-b))))
				}
			}
			g := newDevice(set, 1).NewGaussian(mean, covariance)
			for _, last := range []int{size - 2, size / 3} {
				c.Reset(g)
				c.Observe(last, mean[last]+seen, 1e-4)
				for v := range last {
					c.Observe(v, mean[v]-2, 1e-4)
				}
				requireNear(t, "an observed mean", c.Mean[last], float64(last)+seen, 1e-5)
				for a := last + 1; a < size; a++ {
					tie := math.Pow(rho, float64(a-last))
					requireNear(t, "a mean", c.Mean[a], float64(a)+tie*seen, 1e-5)
					requireNear(t, "a variance", c.Variance[a], 1-tie*tie, 1e-5)
				}
			}
		}
	})
}
