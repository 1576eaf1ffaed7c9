package nn

import "github.com/impugen/impugen/internal/kernel"

// layer is a Linear, or a band's view of one. In Backward, dx may be x.
type layer interface {
	Forward(d *kernel.Device, y, x kernel.Matrix, mode kernel.Mode)
	Backward(d *kernel.Device, dx, dy, x kernel.Matrix, mode kernel.Mode)
}

// Gated is the residual block x += down(SwiGLU(up(LayerNorm(x)))).
type Gated[L layer] struct {
	up, down L
	hidden   int
}

// GatedBlock is such a block for whole batches.
type GatedBlock = Gated[*Linear]

// GatedBlock makes a block with so many hidden units.
func (p *Params) GatedBlock(name string, width, hidden int) GatedBlock {
	return GatedBlock{
		up:     p.Linear(name+".up", Hidden, width, 2*hidden, FanIn(width)),
		down:   p.Linear(name+".down", Hidden, hidden, width, FanIn(hidden)),
		hidden: hidden,
	}
}

// GatedTape is what a block's backward needs from its forward.
type GatedTape struct {
	norm   Norm
	gates  kernel.Matrix // rows × 2·hidden
	active kernel.Matrix // rows × hidden
}

// Forward updates x in place.
func (b Gated[L]) Forward(d *kernel.Device, t *GatedTape, x kernel.Matrix) {
	t.gates.Resize(x.Rows, 2*b.hidden)
	t.active.Resize(x.Rows, b.hidden)

	t.norm.Forward(d, x)
	b.up.Forward(d, t.gates, t.norm.Output, 0)
	d.SwiGLU(t.active, t.gates)
	b.down.Forward(d, x, t.active, kernel.Accumulate)
}

// Backward turns dx from the gradient of the block's output into that of its input.
// It overwrites the tape, and a scratch matrix that blocks may share.
func (b Gated[L]) Backward(d *kernel.Device, t *GatedTape, scratch *kernel.Matrix, dx kernel.Matrix) {
	scratch.Resize(dx.Rows, dx.Cols)

	b.down.Backward(d, t.active, dx, t.active, 0)
	d.SwiGLUBackward(t.gates, t.active, t.gates)
	b.up.Backward(d, *scratch, t.gates, t.norm.Output, 0)
	t.norm.Backward(d, dx, *scratch, kernel.Accumulate)
}
