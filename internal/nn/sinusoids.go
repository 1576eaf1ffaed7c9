package nn

import "math"

// SinusoidCount is the number of features that Sinusoids gives.
const SinusoidCount = 16

// Sinusoids sets dst to sin ωx and cos ωx for ω = 1, 1.5, 1.5², …, which suits an x of order 1.
func Sinusoids(dst []float32, x float64) {
	for i := 0; i < SinusoidCount; i += 2 {
		sin, cos := math.Sincos(x)
		dst[i], dst[i+1] = float32(sin), float32(cos)
		x *= 1.5
	}
}

// SinusoidMLP makes the usual embedding of a noise level or a step, from its Sinusoids.
func (p *Params) SinusoidMLP(name string, width int) MLP {
	return MLP{
		p.Linear(name+".in", Edge, SinusoidCount, width, FanIn(SinusoidCount)),
		p.Linear(name+".out", Edge, width, width, FanIn(width)),
	}
}
