package tabgenddpm

import (
	"math"

	"github.com/impugen/impugen/internal/nn"
)

// step is one step t of the forward process.
type step struct {
	alpha       float64 // αₜ = 1 − βₜ
	alphaBar    float64 // ᾱₜ = α₁⋯αₜ
	previousBar float64 // ᾱₜ₋₁
	features    [nn.SinusoidCount]float32
}

// cosineSchedule returns steps 1 to T of Nichol and Dhariwal's (2021) schedule:
//
//	ᾱₜ ∝ cos²(π/2 · (t/T + 0.008)/1.008),  βₜ ≤ 0.999
func cosineSchedule(count int) []step {
	curve := func(t int) float64 {
		return math.Pow(math.Cos(math.Pi/2*(float64(t)/float64(count)+0.008)/1.008), 2)
	}
	steps, alphaBar := make([]step, count), 1.0
	for t := range steps {
		alpha := max(curve(t+1)/curve(t), 0.001)
		steps[t] = step{alpha: alpha, alphaBar: alphaBar * alpha, previousBar: alphaBar}
		alphaBar *= alpha
		// The root spreads out the first steps, whose noise levels differ most.
		nn.Sinusoids(steps[t].features[:], 2*math.Sqrt(float64(t+1)/float64(count)))
	}
	return steps
}
