package train

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

const (
	muonMomentum      = 0.95
	newtonSchulzSteps = 5
	// X ← aX + b(XXᵀ)X + c(XXᵀ)²X drives every singular value towards 1.
	newtonSchulzA, newtonSchulzB, newtonSchulzC = 3.4445, -4.7750, 2.0315
)

// muon updates one matrix along its orthogonalised Nesterov momentum.
type muon struct {
	param                       *nn.Param
	momentum, direction         kernel.Matrix
	gram, factor, product, temp kernel.Matrix // square, on the shorter side
}

func newMuon(param *nn.Param) *muon {
	rows, cols := param.Value.Rows, param.Value.Cols
	side := min(rows, cols)
	square := func() kernel.Matrix { return kernel.NewMatrix(side, side) }
	return &muon{param, kernel.NewMatrix(rows, cols), kernel.NewMatrix(rows, cols), square(), square(), square(), square()}
}

// update leaves the parameter's gradient spent.
func (m *muon) update(d *kernel.Device, a kernel.Adam) {
	weights, gradient := m.param.Value, m.param.Gradient
	d.Combine(m.momentum, muonMomentum, m.momentum, a.GradientScale, gradient)
	d.Combine(gradient, muonMomentum, m.momentum, a.GradientScale, gradient)
	m.orthogonalise(d, gradient)
	// 0.2·√side gives the update the size of AdamW's, so one rate serves both.
	size := 0.2 * float32(math.Sqrt(float64(max(weights.Rows, weights.Cols))))
	d.Combine(weights, 1-a.Rate*a.Decay, weights, -a.Rate*size, m.direction)
}

// orthogonalise sets direction to the Newton-Schulz iterate of x/‖x‖. Each
// step multiplies X by F = aI + bG + cG² with G = XXᵀ, so it is enough to track
// G ← FGF and the product of the Fs. Those are small and symmetric, which takes
// a third of the arithmetic, but G squares the condition number and needs float32.
func (m *muon) orthogonalise(d *kernel.Device, x kernel.Matrix) {
	const symmetric = kernel.Exact | kernel.Symmetric
	d.Combine(x, float32(1/(math.Sqrt(d.SumSquares(x))+1e-7)), x, 0, x)
	wide := x.Rows <= x.Cols
	if wide {
		d.MatMul(m.gram, x, x, symmetric|kernel.TransposeB)
	} else {
		d.MatMul(m.gram, x, x, symmetric|kernel.TransposeA)
	}
	for step := range newtonSchulzSteps {
		d.MatMul(m.factor, m.gram, m.gram, symmetric)
		d.Combine(m.factor, newtonSchulzC, m.factor, newtonSchulzB, m.gram)
		for i := range m.factor.Rows {
			m.factor.Row(i)[i] += newtonSchulzA
		}
		if step == 0 {
			d.Copy(m.product, m.factor)
		} else {
			d.MatMul(m.temp, m.factor, m.product, symmetric)
			m.product, m.temp = m.temp, m.product
		}
		if step < newtonSchulzSteps-1 {
			d.MatMul(m.temp, m.factor, m.gram, symmetric)
			d.MatMul(m.gram, m.temp, m.factor, symmetric)
		}
	}
	if wide {
		d.MatMul(m.direction, m.product, x, kernel.Exact)
	} else {
		d.MatMul(m.direction, x, m.product, kernel.Exact)
	}
}
