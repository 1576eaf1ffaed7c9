// Package edm solves the probability flow of Karras et al. (2022),
//
//	dx/dσ = (x − D(x, σ)) / σ,
//
// from a high noise level to a low one, for any denoiser D, with or without fresh noise on the way.
package edm

import (
	"math"

	"github.com/impugen/impugen/internal/nn"
)

// A Denoiser sets clean to its estimate of E[x₀ | x₀ + σε = x].
type Denoiser interface {
	Denoise(clean, x []float32, sigma float32)
}

// A Diffusion can also add normal noise of a deviation to x.
type Diffusion interface {
	Denoiser
	Perturb(x []float32, deviation float32)
}

// Solver holds the buffers of a solve. The zero value is ready.
type Solver struct{ clean, other, trial []float32 }

// Heun moves x through the falling levels by the trapezoid rule, at two
// evaluations a step. A last step to σ = 0 is Euler's.
//
//	d = (x − D(x, σ))/σ,  x̃ = x + (σ′ − σ)·d,  d̃ = (x̃ − D(x̃, σ′))/σ′,  x′ = x + (σ′ − σ)·(d + d̃)/2
func (s *Solver) Heun(d Denoiser, x, sigmas []float32) {
	s.resize(len(x))
	for step, next := range sigmas[1:] {
		sigma := sigmas[step]
		d.Denoise(s.clean, x, sigma)
		if next == 0 {
			copy(x, s.clean)
			return
		}
		for i := range x {
			s.trial[i] = x[i] + (next-sigma)*(x[i]-s.clean[i])/sigma
		}
		d.Denoise(s.other, s.trial, next)
		for i := range x {
			x[i] += (next - sigma) * ((x[i]-s.clean[i])/sigma + (s.trial[i]-s.other[i])/next) / 2
		}
	}
}

// Multistep is the stochastic DPM-Solver++(2M), at one evaluation a step, over positive levels.
// With h = ln(σ/σ′), k = exp(−(1 + η)·h) and the step before marked ⁻,
//
//	x′ = k·x + (1 − k)·(D + h/(2h⁻)·(D − D⁻)) + σ′·√(1 − exp(−2ηh))·ε
func (s *Solver) Multistep(d Diffusion, x, sigmas []float32) {
	const eta = 0.5 // 0 would be the flow, and 1 the reverse diffusion
	s.resize(len(x))
	clear(s.other)
	previous := math.Inf(1)
	for step, next := range sigmas[1:] {
		d.Denoise(s.clean, x, sigmas[step])
		h := math.Log(float64(sigmas[step] / next))
		kept := float32(math.Exp(-(1 + eta) * h))
		lead := float32(h / (2 * previous))
		for i, clean := range s.clean {
			x[i] = kept*x[i] + (1-kept)*(clean+lead*(clean-s.other[i]))
		}
		d.Perturb(x, next*float32(math.Sqrt(1-math.Exp(-2*eta*h))))
		s.clean, s.other = s.other, s.clean
		previous = h
	}
}

func (s *Solver) resize(n int) {
	s.clean = nn.Resized(s.clean, n)
	s.other = nn.Resized(s.other, n)
	s.trial = nn.Resized(s.trial, n)
}
