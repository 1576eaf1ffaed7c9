package impugen

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/method/methodtest"
)

// In one dimension the flow keeps each point's rank. So noise becomes the data,
// and zero becomes its median.
func TestWithAnExactDenoiserTheFlowKeepsRanks(t *testing.T) {
	for _, steps := range []int{25, 50} {
		for _, rank := range []float64{0.05, 0.3, 0.5, 0.7, 0.8, 0.95} {
			x := []float32{float32(fromNoise * distuv.UnitNormal.Quantile(rank))}
			new(edm.Solver).Heun(methodtest.Skewed, x, noiseLevels(steps))
			methodtest.Near(t, fmt.Sprintf("the rank after %d steps", steps), methodtest.Skewed.Rank(float64(x[0])), rank, 0.3/float64(steps))
		}
	}
}
