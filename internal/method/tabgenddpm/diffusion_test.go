package tabgenddpm

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/random"
)

func TestTheScheduleRunsFromSignalToNoise(t *testing.T) {
	steps := cosineSchedule(50)
	methodtest.Near(t, "ᾱ₀", steps[0].previousBar, 1, 0)
	methodtest.Near(t, "ᾱ at half way", steps[24].alphaBar, 0.49384, 1e-5)
	methodtest.Near(t, "the last ᾱ", steps[49].alphaBar, 0, 1e-5)
}

// With the true noise, a reverse step must have the forward posterior's mean.
func TestAGaussianStepInvertsTheForwardProcess(t *testing.T) {
	const clean, noise = 0.7, -1.3
	for _, s := range cosineSchedule(10) {
		noisy := s.noisedNumber(clean, noise)
		output := math.Sqrt(s.alphaBar)*noise - math.Sqrt(1-s.alphaBar)*clean
		methodtest.Near(t, "ε", s.predictedNoise(noisy, output), noise, 1e-12)

		// xₜ₋₁ and xₜ are jointly normal given x₀.
		covariance := math.Sqrt(s.alpha) * (1 - s.previousBar)
		mean := math.Sqrt(s.previousBar)*clean + covariance/(1-s.alphaBar)*(noisy-math.Sqrt(s.alphaBar)*clean)
		methodtest.Near(t, "the mean of a draw", s.previousNumber(noisy, output, 0), mean, 1e-9)
	}
}

// exactStep is a reverse step with the output of a perfect network.
func exactStep(data methodtest.Mixture, s *step, x, z float64) float64 {
	signal, noise := math.Sqrt(s.alphaBar), math.Sqrt(1-s.alphaBar)
	clean := data.Posterior(x/signal, noise/signal)
	return s.previousNumber(x, (signal*x-clean)/noise, z)
}

// For normal data a step is a·x + b·z, which takes a variance v to a²·v + b².
func TestWithAnExactDenoiserDrawsKeepTheirVariance(t *testing.T) {
	for _, c := range []struct {
		timesteps           int
		variance, tolerance float64
	}{{25, 1, 0.02}, {50, 1, 0.01}, {50, 0.01, 0.12}} {
		data, variance := methodtest.Mixture{{Sigma: math.Sqrt(c.variance)}: 1}, 1.0
		for _, s := range slices.Backward(cosineSchedule(c.timesteps)) {
			a, b := exactStep(data, &s, 1, 0), exactStep(data, &s, 0, 1)
			variance = a*a*variance + b*b
		}
		methodtest.Near(t, fmt.Sprintf("the share of a variance of %v after %d steps", c.variance, c.timesteps), variance/c.variance, 1, c.tolerance)
	}
}

func TestWithAnExactDenoiserNoiseBecomesTheData(t *testing.T) {
	stream, steps, draws := random.New(1), cosineSchedule(50), make([]float32, 6000)
	for i := range draws {
		x := stream.NormFloat64()
		for _, s := range slices.Backward(steps) {
			x = exactStep(methodtest.Skewed, &s, x, stream.NormFloat64())
		}
		draws[i] = float32(x)
	}
	methodtest.Skewed.CheckDraws(t, draws, 0.025)
}

// The posterior brings in xₜ itself, so a perfect network's x̂₀ is the levels' shares.
func TestWithAnExactDenoiserLevelsKeepTheirShares(t *testing.T) {
	const draws = 4000
	shares, stream, steps := []float64{0.9, 0.07, 0.03}, random.New(1), cosineSchedule(50)
	var logits []float32
	for _, share := range shares {
		logits = append(logits, float32(math.Log(share)))
	}
	var c category
	var drawn [3]float64
	for range draws {
		level := stream.IntN(len(shares))
		for _, s := range slices.Backward(steps) {
			c.predict(&s, logits, level)
			level = c.draw(stream.Float64())
		}
		drawn[level] += 1.0 / draws
	}
	for level, share := range shares {
		methodtest.Near(t, "a level's share", drawn[level], share, 0.015)
	}
}
