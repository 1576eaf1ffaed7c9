package train

import (
	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// gpuMuon is a [muon] on the GPU.
type gpuMuon struct {
	*gpuOptimiser
	nn.Resident
	size float32

	momentum, direction cuda.Matrix
	// The parts of a sum of squares: the direction's when the whitener was made, and any other.
	freshSquares, otherSquares cuda.Matrix

	whitener     cuda.Matrix
	makeWhitener []cuda.Operation
}

func newGPUMuon(o *gpuOptimiser, r nn.Resident, size float64) *gpuMuon {
	d := o.device
	m := &gpuMuon{gpuOptimiser: o, Resident: r, size: float32(size), momentum: o.newState(r.Value), direction: d.NewLike(r.Value)}
	m.freshSquares = d.NewMatrix(1, cuda.SumParts(r.Value), cuda.Float32)
	m.otherSquares = d.NewLike(m.freshSquares)
	m.planWhitener()
	return m
}

func (m *gpuMuon) isWide() bool { return m.Value.Rows() <= m.Value.Cols() }

// update lists what muon.update does.
func (m *gpuMuon) update(fresh bool) []cuda.Operation {
	x, squares := m.Gradient, m.otherSquares
	steps := []cuda.Operation{cuda.Nesterov{Momentum: m.momentum, Gradient: x, Squares: m.squares, Kept: muonMomentum}}
	if fresh {
		steps, squares = append(steps, m.makeWhitener...), m.freshSquares
	}
	left, right := m.whitener, x
	if !m.isWide() {
		left, right = right, left
	}
	return append(steps,
		cuda.NewProduct(m.direction, left, right, 0),
		cuda.Sum{Parts: squares, X: m.direction, Squared: 1},
		cuda.Descend{
			Value: m.Value, Rounded: m.Rounded, Direction: m.direction, Squares: squares, WantedSquares: m.freshSquares,
			Rates: m.rates, Size: m.size, Decay: m.adam.Decay,
		})
}

// planWhitener lists what muon.makeWhitener does.
func (m *gpuMuon) planWhitener() {
	x, side := m.Gradient, min(m.Value.Rows(), m.Value.Cols())
	square := func() cuda.Matrix { return m.device.NewMatrix(side, side, cuda.Float32) }
	add := func(operations ...cuda.Operation) { m.makeWhitener = append(m.makeWhitener, operations...) }
	times := func(a, b cuda.Matrix, mode kernel.Mode) cuda.Matrix {
		c := square()
		add(cuda.NewProduct(c, a, b, mode))
		return c
	}
	gram, mode := m.newState(square()), kernel.TransposeA
	if m.isWide() {
		mode = kernel.TransposeB
	}
	mean := cuda.NewProduct(gram, x, x, mode)
	mean.Scale, mean.Addend, mean.AddendScale = 0.5, gram, 0.5
	add(cuda.Sum{Parts: m.otherSquares, X: x, Squared: 1}, cuda.ScaleToUnit{X: x, Squares: m.otherSquares}, mean)
	for step := range newtonSchulzSteps {
		factor := cuda.NewProduct(square(), gram, gram, kernel.TransposeB)
		factor.Scale, factor.Addend, factor.AddendScale, factor.Diagonal = newtonSchulzC, gram, newtonSchulzB, newtonSchulzA
		add(factor)
		if step == 0 {
			m.whitener = factor.C
		} else {
			m.whitener = times(factor.C, m.whitener, 0)
		}
		if step < newtonSchulzSteps-1 {
			gram = times(times(factor.C, gram, 0), factor.C, kernel.TransposeB)
		}
	}
}
