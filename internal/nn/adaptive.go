package nn

import "github.com/impugen/impugen/internal/kernel"

// AdaptiveNorm is y = LayerNorm(x)⊙(1 + scale(c)) + shift(c) for a condition c.
// Both maps are linear and start at zero.
type AdaptiveNorm struct{ modulation *Linear }

// AdaptiveNorm makes a layer for a condition of so many features.
func (p *Params) AdaptiveNorm(name string, width, condition int) AdaptiveNorm {
	return AdaptiveNorm{p.Linear(name+".modulation", Hidden, condition, 2*width, 0)}
}

// AdaptiveNormTape holds an AdaptiveNorm's result, and what its backward needs.
type AdaptiveNormTape struct {
	Output     kernel.Matrix
	norm       Norm
	modulation kernel.Matrix // [scale | shift]
}

func halves(m kernel.Matrix) (left, right kernel.Matrix) {
	return m.Columns(0, m.Cols/2), m.Columns(m.Cols/2, m.Cols)
}

// Forward sets t.Output.
func (a AdaptiveNorm) Forward(d *kernel.Device, t *AdaptiveNormTape, x, c kernel.Matrix) {
	t.Output.Resize(x.Rows, x.Cols)
	t.modulation.Resize(x.Rows, 2*x.Cols)
	scale, shift := halves(t.modulation)

	t.norm.Forward(d, x)
	a.modulation.Forward(d, t.modulation, c, 0)
	d.Combine(t.Output, 1, t.norm.Output, 1, shift)
	d.Multiply(t.Output, t.norm.Output, scale, kernel.Accumulate)
}

// Backward takes the output's gradient from t.Output, adds to dx and dc, and overwrites the tape.
func (a AdaptiveNorm) Backward(d *kernel.Device, t *AdaptiveNormTape, dx, dc, c kernel.Matrix) {
	scale, dShift := halves(t.modulation)
	d.Copy(dShift, t.Output)
	d.Multiply(t.Output, dShift, scale, kernel.Accumulate)
	t.norm.Backward(d, dx, t.Output, kernel.Accumulate)
	dScale := scale
	d.Multiply(dScale, dShift, t.norm.Output, 0)
	a.modulation.Backward(d, dc, t.modulation, c, kernel.Accumulate)
}

// AdaptiveBlock is the AdaLN-Zero block of Peebles and Xie (2023):
//
//	x += gate(c) ⊙ MLP(AdaptiveNorm(x, c))
//
// The gate starts at zero, so a fresh block changes nothing.
type AdaptiveBlock struct {
	norm AdaptiveNorm
	mlp  MLP
	gate *Linear
}

// AdaptiveBlock makes a block with so many hidden units.
func (p *Params) AdaptiveBlock(name string, width, hidden, condition int) AdaptiveBlock {
	return AdaptiveBlock{
		norm: p.AdaptiveNorm(name, width, condition),
		mlp: MLP{
			p.Linear(name+".up", Hidden, width, hidden, FanIn(width)),
			p.Linear(name+".down", Hidden, hidden, width, FanIn(hidden)),
		},
		gate: p.Linear(name+".gate", Hidden, condition, width, 0),
	}
}

// AdaptiveTape is what an AdaptiveBlock's backward needs from its forward.
type AdaptiveTape struct {
	norm         AdaptiveNormTape
	mlp          MLPTape
	update, gate kernel.Matrix
}

// Forward updates x in place.
func (b AdaptiveBlock) Forward(d *kernel.Device, t *AdaptiveTape, x, c kernel.Matrix) {
	t.update.Resize(x.Rows, x.Cols)
	t.gate.Resize(x.Rows, x.Cols)

	b.norm.Forward(d, &t.norm, x, c)
	b.mlp.Forward(d, &t.mlp, t.update, t.norm.Output)
	b.gate.Forward(d, t.gate, c, 0)
	d.Multiply(x, t.gate, t.update, kernel.Accumulate)
}

// Backward turns dx from the gradient of the block's output into that of its
// input, adds to dc, and overwrites the tape.
func (b AdaptiveBlock) Backward(d *kernel.Device, t *AdaptiveTape, dx, dc, c kernel.Matrix) {
	dGate, dUpdate := t.update, t.gate
	d.Multiply(dGate, dx, t.update, 0)
	d.Multiply(dUpdate, dx, t.gate, 0)
	b.gate.Backward(d, dc, dGate, c, kernel.Accumulate)
	b.mlp.Backward(d, &t.mlp, t.norm.Output, dUpdate)
	b.norm.Backward(d, &t.norm, dx, dc, c)
}
