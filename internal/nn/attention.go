package nn

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
)

// Attention is the residual block x += out(softmax(QKᵀ/√size)V), head by head,
// with Q = query(LayerNorm(x)). K and V come from the same normalised x in
// self-attention, and from another sequence, the memory, in cross-attention.
type Attention struct {
	query, keyValue, out *Linear
	heads                int
	scale                float32
}

// Attention makes a block whose width is a multiple of its count of heads.
func (p *Params) Attention(name string, width, heads int) Attention {
	return Attention{
		query:    p.Linear(name+".query", Hidden, width, width, FanIn(width)),
		keyValue: p.Linear(name+".key_value", Hidden, width, 2*width, FanIn(width)),
		out:      p.Linear(name+".out", Hidden, width, width, FanIn(width)),
		heads:    heads,
		scale:    float32(1 / math.Sqrt(float64(width/heads))),
	}
}

// AttentionTape is what an Attention's backward needs from its forward.
type AttentionTape struct {
	heads
	norm   Norm
	memory kernel.Matrix
}

// AttentionScratch holds the gradients inside a backward. Blocks may share one.
type AttentionScratch struct {
	headGradients
	normalised kernel.Matrix
}

// Self updates x in place, from its own sequences.
func (a Attention) Self(d *kernel.Device, t *AttentionTape, x kernel.Matrix, pairing *Pairing) {
	t.norm.Forward(d, x)
	a.Remember(d, t, t.norm.Output)
	a.attend(d, t, x, pairing)
}

// Remember works out a memory's keys and values, for any number of calls of Cross.
func (a Attention) Remember(d *kernel.Device, t *AttentionTape, memory kernel.Matrix) {
	t.memory = memory
	t.keyValues.Resize(memory.Rows, 2*memory.Cols)
	a.keyValue.Forward(d, t.keyValues, memory, 0)
}

// Cross updates x in place, from the remembered sequences.
func (a Attention) Cross(d *kernel.Device, t *AttentionTape, x kernel.Matrix, pairing *Pairing) {
	t.norm.Forward(d, x)
	a.attend(d, t, x, pairing)
}

func (a Attention) attend(d *kernel.Device, t *AttentionTape, x kernel.Matrix, pairing *Pairing) {
	t.resize(a.heads, pairing, x.Rows, x.Cols)
	a.query.Forward(d, t.queries, t.norm.Output, 0)
	d.Combine(t.queries, a.scale, t.queries, 0, t.queries)
	d.Each(len(pairing.groups), &t.heads)
	a.out.Forward(d, x, t.mixed, kernel.Accumulate)
}

// SelfBackward turns dx from the gradient of Self's output into that of its input.
func (a Attention) SelfBackward(d *kernel.Device, t *AttentionTape, s *AttentionScratch, dx kernel.Matrix) {
	s.normalised.Resize(dx.Rows, dx.Cols)
	a.CrossBackward(d, t, s, dx, s.normalised)
}

// CrossBackward does the same for Cross, and adds to the memory's gradient.
func (a Attention) CrossBackward(d *kernel.Device, t *AttentionTape, s *AttentionScratch, dx, dMemory kernel.Matrix) {
	s.forward = &t.heads
	s.resize(a.heads, t.pairing, dx.Rows, dx.Cols)
	s.keyValues.Resize(t.keyValues.Rows, t.keyValues.Cols)
	s.normalised.Resize(dx.Rows, dx.Cols)

	a.out.Backward(d, s.mixed, dx, t.mixed, 0)
	d.Each(len(t.pairing.groups), &s.headGradients)
	d.Combine(s.queries, a.scale, s.queries, 0, s.queries)
	a.query.Backward(d, s.normalised, s.queries, t.norm.Output, 0)
	a.keyValue.Backward(d, dMemory, s.keyValues, t.memory, kernel.Accumulate)
	t.norm.Backward(d, dx, s.normalised, kernel.Accumulate)
}
