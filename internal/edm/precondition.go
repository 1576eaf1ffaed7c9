package edm

import "math"

// Preconditioning turns a network F into a denoiser, for data of deviation 1:
//
//	D(x, σ) = Skip·x + Out·F(In·x, Noise)
type Preconditioning struct {
	Skip, Out, In float32
	Noise         float64
}

// Precondition returns the factors at a noise level:
//
//	Skip = 1/(1+σ²),  Out = σ/√(1+σ²),  In = 1/√(1+σ²),  Noise = ln(σ)/4
func Precondition(sigma float32) Preconditioning {
	in := float32(1 / math.Sqrt(float64(1+sigma*sigma)))
	return Preconditioning{Skip: in * in, Out: sigma * in, In: in, Noise: math.Log(float64(sigma)) / 4}
}

// Denoised is D, given F's output at x.
func (p Preconditioning) Denoised(x, output float32) float32 { return p.Skip*x + p.Out*output }

// Target is the output for which D is the clean value. The loss weight is
// λ = 1/Out², so λ·(D − clean)² is the squared distance from this target.
func (p Preconditioning) Target(x, clean float32) float32 { return (clean - p.Skip*x) / p.Out }

// TrainingSigma maps a standard normal draw to a level with ln σ ~ N(−0.8, 1.4²).
// EDM's N(−1.2, 1.2²) is for data of deviation ½, and leaves the high levels, which decide the categories, undertrained.
func TrainingSigma(normal float64) float32 { return float32(math.Exp(-0.8 + 1.4*normal)) }
