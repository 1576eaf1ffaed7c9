package edm

import (
	"math"
	"testing"
)

func TestPreconditioningMatchesItsFormulas(t *testing.T) {
	p := Precondition(0.75) // √(1+σ²) = 1.25
	for name, pair := range map[string][2]float32{
		"skip": {p.Skip, 0.64}, "out": {p.Out, 0.6}, "in": {p.In, 0.8}, "noise": {float32(p.Noise), -0.0719205},
		"the denoised target": {p.Denoised(2, p.Target(2, -1)), -1},
	} {
		if math.Abs(float64(pair[0]-pair[1])) > 1e-6 {
			t.Errorf("%s is %g, want %g", name, pair[0], pair[1])
		}
	}
}
