package nn

import "github.com/impugen/impugen/internal/kernel"

// GatedBlock is the residual block x += down(SwiGLU(up(LayerNorm(x)))).
type GatedBlock struct {
	up, down *Linear
	hidden   int
}

// GatedBlock makes a block with so many hidden units.
func (p *Params) GatedBlock(name string, width, hidden int) GatedBlock {
	return GatedBlock{
		up:     p.Linear(name+".up", Hidden, width, 2*hidden, FanIn(width)),
		down:   p.Linear(name+".down", Hidden, hidden, width, FanIn(hidden)),
		hidden: hidden,
	}
}

// GatedTape is what a GatedBlock's backward needs from its forward.
type GatedTape struct {
	norm   Norm
	gates  kernel.Matrix // rows × 2·hidden
	active kernel.Matrix // rows × hidden
}

// Forward updates x in place.
func (b GatedBlock) Forward(d *kernel.Device, t *GatedTape, x kernel.Matrix) {
	t.gates.Resize(x.Rows, 2*b.hidden)
	t.active.Resize(x.Rows, b.hidden)

	t.norm.Forward(d, x)
	b.up.Forward(d, t.gates, t.norm.Output, 0)
	d.SwiGLU(t.active, t.gates)
	b.down.Forward(d, x, t.active, kernel.Accumulate)
}

// Backward turns dx from the gradient of the block's output into that of its
// input. The gradients in between go in scratch, which blocks may share.
func (b GatedBlock) Backward(d *kernel.Device, t, scratch *GatedTape, dx kernel.Matrix) {
	scratch.active.Resize(dx.Rows, b.hidden)
	scratch.gates.Resize(dx.Rows, 2*b.hidden)
	scratch.norm.Output.Resize(dx.Rows, dx.Cols)

	b.down.Backward(d, scratch.active, dx, t.active, 0)
	d.SwiGLUBackward(scratch.gates, scratch.active, t.gates)
	b.up.Backward(d, scratch.norm.Output, scratch.gates, t.norm.Output, 0)
	t.norm.Backward(d, dx, scratch.norm.Output, kernel.Accumulate)
}
