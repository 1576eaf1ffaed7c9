package tabgenddpm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// noisedLevel draws from q(xₜ | x₀) = Cat(ᾱₜ·x₀ + (1−ᾱₜ)/K).
func (s *step) noisedLevel(clean, levels int, stream *random.Stream) int {
	if stream.Float64() < s.alphaBar {
		return clean
	}
	return stream.IntN(levels)
}

// prior is ᾱₜ₋₁·x₀ + (1−ᾱₜ₋₁)/K for one level. At t = 1 the floor keeps its logarithm finite.
func (s *step) prior(clean float64, levels int) float64 {
	return s.previousBar*clean + (1-s.previousBar)/float64(levels) + 1e-30
}

// posterior sets dst to q(xₜ₋₁ | xₜ, x₀), where x₀ is a distribution, and may be dst:
//
//	π ∝ [αₜ·xₜ + (1−αₜ)/K] ⊙ [ᾱₜ₋₁·x₀ + (1−ᾱₜ₋₁)/K]
func (s *step) posterior(dst, clean []float64, noisy int) {
	for k := range dst {
		likelihood := (1 - s.alpha) / float64(len(dst))
		if k == noisy {
			likelihood += s.alpha
		}
		dst[k] = likelihood * s.prior(clean[k], len(dst))
	}
	floats.Scale(1/floats.Sum(dst), dst)
}

// category holds the distributions of one cell.
type category struct {
	clean   []float64 // x̂₀
	reverse []float64 // p_θ(xₜ₋₁ | xₜ) = q(xₜ₋₁ | xₜ, x̂₀)
	truth   []float64 // q(xₜ₋₁ | xₜ, x₀)
}

// predict sets x̂₀ = softmax(logits), and the reverse distribution.
func (c *category) predict(s *step, logits []float32, noisy int) {
	c.clean = nn.Resized(c.clean, len(logits))
	c.reverse = nn.Resized(c.reverse, len(logits))
	peak := slices.Max(logits)
	for k, logit := range logits {
		c.clean[k] = math.Exp(float64(logit - peak))
	}
	floats.Scale(1/floats.Sum(c.clean), c.clean)
	s.posterior(c.reverse, c.clean, noisy)
}

// divergence is the bound's term KL(q(xₜ₋₁ | xₜ, x₀) ‖ p_θ(xₜ₋₁ | xₜ)). At t = 1 that is −ln p_θ(x₀ | x₁).
func (c *category) divergence(s *step, noisy, clean int) (sum float64) {
	c.truth = nn.Resized(c.truth, len(c.clean))
	clear(c.truth)
	c.truth[clean] = 1
	s.posterior(c.truth, c.truth, noisy)
	for k, q := range c.truth {
		sum += q * math.Log(q/c.reverse[k])
	}
	return sum
}

// gradient sets dLogits to weight times the last divergence's gradient, through
//
//	∂KL/∂x̂₀ = ᾱₜ₋₁·(p_θ − q) / (ᾱₜ₋₁·x̂₀ + (1−ᾱₜ₋₁)/K)
func (c *category) gradient(s *step, dLogits []float32, weight float64) {
	slopes := c.truth
	for k, q := range c.truth {
		slopes[k] = s.previousBar * (c.reverse[k] - q) / s.prior(c.clean[k], len(slopes))
	}
	mean := floats.Dot(c.clean, slopes)
	for k, slope := range slopes {
		dLogits[k] = float32(weight * c.clean[k] * (slope - mean))
	}
}

// draw returns the level at which the reverse distribution passes a uniform draw.
func (c *category) draw(uniform float64) int {
	last := len(c.reverse) - 1
	for k, chance := range c.reverse[:last] {
		uniform -= chance
		if uniform < 0 {
			return k
		}
	}
	return last
}
