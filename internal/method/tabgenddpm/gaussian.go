package tabgenddpm

import "math"

// noisedNumber is xₜ = √ᾱₜ·x₀ + √(1−ᾱₜ)·ε.
func (s *step) noisedNumber(clean, noise float64) float64 {
	return math.Sqrt(s.alphaBar)*clean + math.Sqrt(1-s.alphaBar)*noise
}

// predictedNoise is ε_θ = √(1−ᾱₜ)·xₜ + √ᾱₜ·output. The first term is exact for
// a standard normal column. Without it, the first reverse step would multiply
// the network's error by 1/√α_T, about 30.
func (s *step) predictedNoise(noisy, output float64) float64 {
	return math.Sqrt(1-s.alphaBar)*noisy + math.Sqrt(s.alphaBar)*output
}

// numberLoss returns (ε_θ − ε)² and its derivative by the output.
func (s *step) numberLoss(noisy, output, noise float64) (loss, slope float64) {
	residual := s.predictedNoise(noisy, output) - noise
	return residual * residual, 2 * residual * math.Sqrt(s.alphaBar)
}

// previousNumber is a draw from p_θ(xₜ₋₁ | xₜ) = N(μ_θ, βₜ), given a standard normal z.
// The last step adds no noise.
//
//	μ_θ = (xₜ − βₜ/√(1−ᾱₜ)·ε_θ)/√αₜ
func (s *step) previousNumber(noisy, output, z float64) float64 {
	beta := 1 - s.alpha
	mean := (noisy - beta/math.Sqrt(1-s.alphaBar)*s.predictedNoise(noisy, output)) / math.Sqrt(s.alpha)
	if s.previousBar == 1 {
		return mean
	}
	return mean + math.Sqrt(beta)*z
}
