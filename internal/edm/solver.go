// Package edm solves the probability flow of Karras et al. (2022),
//
//	dx/dσ = (x − D(x, σ)) / σ,
//
// from a high noise level to a low one, for any denoiser D.
package edm

import (
	"math"

	"github.com/impugen/impugen/internal/nn"
)

// A Denoiser sets clean to its estimate of E[x₀ | x₀ + σε = x].
type Denoiser interface {
	Denoise(clean, x []float32, sigma float32)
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

// Multistep is DPM-Solver++(2M), at one evaluation a step, over positive levels.
// With h = ln(σ/σ′) and the step before marked ⁻,
//
//	x′ = (σ′/σ)·x + (1 − σ′/σ)·(D + h/(2h⁻)·(D − D⁻))
func (s *Solver) Multistep(d Denoiser, x, sigmas []float32) {
	s.resize(len(x))
	clear(s.other)
	previous := math.Inf(1)
	for step, next := range sigmas[1:] {
		d.Denoise(s.clean, x, sigmas[step])
		kept := next / sigmas[step]
		h := -math.Log(float64(kept))
		lead := float32(h / (2 * previous))
		for i, clean := range s.clean {
			x[i] = kept*x[i] + (1-kept)*(clean+lead*(clean-s.other[i]))
		}
		s.clean, s.other = s.other, s.clean
		previous = h
	}
}

func (s *Solver) resize(n int) {
	s.clean = nn.Resized(s.clean, n)
	s.other = nn.Resized(s.other, n)
	s.trial = nn.Resized(s.trial, n)
}
