package cellwise

import (
	"testing"

	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/random"
)

type exactDiffusion struct {
	methodtest.Mixture
	stream *random.Stream
}

func (d exactDiffusion) Perturb(x []float32, deviation float32) {
	for i := range x {
		x[i] += deviation * d.stream.Normal()
	}
}

func TestWithAnExactDenoiserNoiseBecomesTheData(t *testing.T) {
	exact, sigmas, x := exactDiffusion{methodtest.Skewed, random.New(1)}, drawingLevels(), make([]float32, 10_000)
	exact.Perturb(x, sigmas[0])
	new(edm.Solver).Multistep(exact, x, sigmas)
	exact.CheckDraws(t, x, 0.02)
}

func TestWithAnExactDenoiserZeroBecomesTheMedian(t *testing.T) {
	x := []float32{0}
	new(edm.Solver).Heun(methodtest.Skewed, x, zeroStartLevels())
	methodtest.Near(t, "its rank", methodtest.Skewed.Rank(float64(x[0])), 0.5, 0.02)
}
