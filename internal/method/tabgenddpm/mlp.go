package tabgenddpm

import (
	"fmt"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// plainMLP is TabDDPM's denoiser, the paper's baseline. It takes the sum of the
// noised row's embedding, the step's, and the condition's.
type plainMLP struct{ layers nn.MLP }

func newPlainMLP(params *nn.Params, s settings) plainMLP {
	var m plainMLP
	for i := range s.MLPLayers {
		// This bound keeps the signal's size through a stack with no skips or norms.
		const gain = 2.45 // √6
		m.layers = append(m.layers, params.Linear(fmt.Sprintf("layer%d", i), nn.Hidden, s.MLPWidth, s.MLPWidth, gain*nn.FanIn(s.MLPWidth)))
	}
	return m
}

type mlpBody struct {
	plainMLP
	tape                   nn.MLPTape
	condition, sum, active kernel.Matrix
}

func (m plainMLP) newBody() body { return &mlpBody{plainMLP: m} }

func (m *mlpBody) encode(_ *kernel.Device, visible kernel.Matrix, _ *batch) {
	m.condition = visible
	m.sum.Resize(visible.Rows, visible.Cols)
	m.active.Resize(visible.Rows, visible.Cols)
}

func (m *mlpBody) decode(d *kernel.Device, hidden kernel.Matrix) kernel.Matrix {
	d.Combine(hidden, 1, hidden, 1, m.condition)
	m.layers.Forward(d, &m.tape, m.sum, hidden)
	d.SiLU(m.active, m.sum)
	return m.active
}

func (m *mlpBody) backward(d *kernel.Device, dVisible, dHidden, gradient kernel.Matrix) {
	d.SiLUBackward(gradient, gradient, m.sum)
	m.layers.Backward(d, &m.tape, dHidden, gradient)
	d.Copy(dVisible, dHidden)
}
