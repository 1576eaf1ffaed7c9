package train

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

const (
	muonMomentum      = 0.95
	newtonSchulzSteps = 5
	whitenerSteps     = 8
	freshSteps        = 20 // at the start, each with its own whitener
	// X ← aX + b(XXᵀ)X + c(XXᵀ)²X drives every singular value towards 1.
	newtonSchulzA, newtonSchulzB, newtonSchulzC = 3.4445, -4.7750, 2.0315
)

// muon updates one matrix along its orthogonalised Nesterov momentum X, which is (XXᵀ)^−½ X.
// That whitener costs a third of a step and changes slowly, so it serves several steps.
type muon struct {
	param               *nn.Param
	momentum, direction kernel.Matrix
	freshNorm           float64 // of the direction, when the whitener was made
	// These are square, on the shorter side.
	whitener, meanGram, gram, factor, temp kernel.Matrix
}

func newMuon(param *nn.Param) *muon {
	rows, cols := param.Value.Rows, param.Value.Cols
	square := func() kernel.Matrix { return kernel.NewMatrix(min(rows, cols), min(rows, cols)) }
	return &muon{param, kernel.NewMatrix(rows, cols), kernel.NewMatrix(rows, cols), 0, square(), square(), square(), square(), square()}
}

// update overwrites the parameter's gradient g, and takes this step:
//
//	M ← 0.95·M + g,  X = 0.95·M + g,  W ← (1 − rate·decay)·W − rate·0.2·√side·(XXᵀ)^−½ X
func (m *muon) update(d *kernel.Device, a kernel.Adam) {
	weights, x := m.param.Value, m.param.Gradient
	d.Combine(m.momentum, muonMomentum, m.momentum, a.GradientScale, x)
	d.Combine(x, muonMomentum, m.momentum, a.GradientScale, x)
	fresh := a.Step < freshSteps || a.Step%whitenerSteps == 0
	if fresh {
		m.makeWhitener(d, x)
	}
	if x.Rows <= x.Cols {
		d.MatMul(m.direction, m.whitener, x, 0)
	} else {
		d.MatMul(m.direction, x, m.whitener, 0)
	}
	norm := math.Sqrt(d.SumSquares(m.direction)) + 1e-20
	if fresh {
		m.freshNorm = norm
	}
	// 0.2·√side gives the update the size of AdamW's, so one rate serves both.
	size := float32(0.2 * math.Sqrt(float64(max(weights.Rows, weights.Cols))) * m.freshNorm / norm)
	d.Combine(weights, 1-a.Rate*a.Decay, weights, -a.Rate*size, m.direction)
}

// makeWhitener scales x to norm 1 and runs Newton-Schulz on a running mean of xxᵀ. Each
// step multiplies X by F = aI + bG + cG² with G = XXᵀ, so it is enough to track
// G ← FGF and the product of the Fs. Those are small and symmetric, which takes
// a third of the arithmetic, but G squares the condition number and needs float32.
func (m *muon) makeWhitener(d *kernel.Device, x kernel.Matrix) {
	const symmetric = kernel.Exact | kernel.Symmetric
	d.Combine(x, float32(1/(math.Sqrt(d.SumSquares(x))+1e-7)), x, 0, x)
	wide := x.Rows <= x.Cols
	if wide {
		d.MatMul(m.gram, x, x, symmetric|kernel.TransposeB)
	} else {
		d.MatMul(m.gram, x, x, symmetric|kernel.TransposeA)
	}
	d.Combine(m.meanGram, 0.5, m.meanGram, 0.5, m.gram)
	d.Copy(m.gram, m.meanGram)
	for step := range newtonSchulzSteps {
		d.MatMul(m.factor, m.gram, m.gram, symmetric)
		d.Combine(m.factor, newtonSchulzC, m.factor, newtonSchulzB, m.gram)
		for i := range m.factor.Rows {
			m.factor.Row(i)[i] += newtonSchulzA
		}
		if step == 0 {
			d.Copy(m.whitener, m.factor)
		} else {
			d.MatMul(m.temp, m.factor, m.whitener, symmetric)
			m.whitener, m.temp = m.temp, m.whitener
		}
		if step < newtonSchulzSteps-1 {
			d.MatMul(m.temp, m.factor, m.gram, symmetric)
			d.MatMul(m.gram, m.temp, m.factor, symmetric)
		}
	}
}
