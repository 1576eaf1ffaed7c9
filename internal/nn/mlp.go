package nn

import "github.com/impugen/impugen/internal/kernel"

// MLP is a chain of layers with SiLU between each and the next.
type MLP []*Linear

// MLPTape is what an MLP's backward needs from its forward.
type MLPTape struct {
	input        kernel.Matrix
	sums, active []kernel.Matrix // before and after each SiLU
}

// Forward sets y. It keeps a view of x for Backward.
func (m MLP) Forward(d *kernel.Device, t *MLPTape, y, x kernel.Matrix) {
	last := len(m) - 1
	t.input = x
	t.sums = Resized(t.sums, last)
	t.active = Resized(t.active, last)
	for i, layer := range m[:last] {
		t.sums[i].Resize(x.Rows, layer.Weight.Value.Cols)
		t.active[i].Resize(x.Rows, layer.Weight.Value.Cols)
		layer.Forward(d, t.sums[i], x, 0)
		d.SiLU(t.active[i], t.sums[i])
		x = t.active[i]
	}
	m[last].Forward(d, y, x, 0)
}

// Backward sets the layers' gradients, and dx unless that is empty. It overwrites
// the tape, and dx may be the forward's own x.
func (m MLP) Backward(d *kernel.Device, t *MLPTape, dx, dy kernel.Matrix) {
	for i := len(m) - 1; i > 0; i-- {
		gradient := t.active[i-1]
		m[i].Backward(d, gradient, dy, t.active[i-1], 0)
		d.SiLUBackward(gradient, gradient, t.sums[i-1])
		dy = gradient
	}
	if dx.Cols == 0 {
		m[0].WeightGradient(d, dy, t.input)
	} else {
		m[0].Backward(d, dx, dy, t.input, 0)
	}
}
