package tabgenddpm

import (
	"math"
	"testing"

	"github.com/impugen/impugen/internal/method/methodtest"
)

func TestTheScheduleRunsFromSignalToNoise(t *testing.T) {
	steps := cosineSchedule(50)
	methodtest.Near(t, "ᾱ₀", steps[0].previousBar, 1, 0)
	methodtest.Near(t, "ᾱ at half way", steps[24].alphaBar, 0.49384, 1e-5)
	methodtest.Near(t, "the last ᾱ", steps[49].alphaBar, 0, 1e-5)
}

// With the true noise, a reverse step must have the forward posterior's mean and variance.
func TestAGaussianStepInvertsTheForwardProcess(t *testing.T) {
	const clean, noise = 0.7, -1.3
	for _, s := range cosineSchedule(10) {
		noisy := s.noisedNumber(clean, noise)
		output := math.Sqrt(s.alphaBar)*noise - math.Sqrt(1-s.alphaBar)*clean
		methodtest.Near(t, "ε", s.predictedNoise(noisy, output), noise, 1e-12)

		// xₜ₋₁ and xₜ are jointly normal given x₀.
		covariance := math.Sqrt(s.alpha) * (1 - s.previousBar)
		mean := math.Sqrt(s.previousBar)*clean + covariance/(1-s.alphaBar)*(noisy-math.Sqrt(s.alphaBar)*clean)
		variance := 1 - s.previousBar - covariance*covariance/(1-s.alphaBar)
		methodtest.Near(t, "a draw one deviation up", s.previousNumber(noisy, output, 1), mean+math.Sqrt(variance), 1e-9)
	}
}

func TestTheMultinomialPosteriorFollowsBayesRule(t *testing.T) {
	// From level 0 of 2, xₜ₋₁ is (0.9, 0.1), and xₜ = 1 has chance (0.25, 0.75).
	s, c := &step{alpha: 0.5, previousBar: 0.8, alphaBar: 0.4}, category{}
	c.predict(s, []float32{100, -100}, 1)
	methodtest.Near(t, "the chance of level 0", c.reverse[0], 0.225/(0.225+0.075), 1e-12)
	methodtest.Near(t, "the divergence of a right prediction", c.divergence(s, 1, 0), 0, 1e-12)
	// From level 1, the posterior is (1, 27)/28.
	methodtest.Near(t, "that of a wrong one", c.divergence(s, 1, 1), (math.Log(1/28./0.75)+27*math.Log(27/28./0.25))/28, 1e-12)
	if c.draw(0.74) != 0 || c.draw(0.76) != 1 {
		t.Error("draws do not follow the reverse distribution")
	}
}
