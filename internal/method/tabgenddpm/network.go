package tabgenddpm

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
)

// network is the embeddings, a body between them and the output, and the schedule.
type network struct {
	settings
	columns paper.Columns
	label   int // its column, or noLabel
	steps   []step

	visible, hidden embedding
	time            nn.MLP
	// output gives every column's outputs: ε for a number, and logits for a category.
	output  *nn.Linear
	newBody func() body
}

// A body is one goroutine's use of the transformer or of the MLP.
type body interface {
	// encode reads the visible cells, once for any number of calls of decode.
	encode(d *kernel.Device, visible kernel.Matrix, b *batch)
	// decode takes the noised cells to the output layer's input, and may overwrite them.
	decode(d *kernel.Device, hidden kernel.Matrix) kernel.Matrix
	// backward overwrites both embedded matrices with their gradients.
	backward(d *kernel.Device, visible, hidden, gradient kernel.Matrix)
}

func newNetwork(params *nn.Params, columns paper.Columns, label int, s settings) *network {
	n := &network{settings: s, columns: columns, label: label, steps: cosineSchedule(s.Timesteps)}
	width, bound := s.Width, float32(1)
	if n.pooled() {
		width, bound = s.MLPWidth, nn.FanIn(len(columns))
		n.newBody = newPlainMLP(params, s).newBody
	} else {
		n.newBody = newTransformer(params, s).newBody
	}
	n.visible = newEmbedding(params, "visible", columns, s.Bins, width, bound)
	n.hidden = newEmbedding(params, "hidden", columns, s.Bins, width, bound)
	n.time = params.SinusoidMLP("time", width)
	n.output = params.Linear("output", nn.Edge, width, columns.Size(), 0)
	return n
}

// pooled reports whether a row's cells are summed into one token, as the MLP takes them.
func (n *network) pooled() bool { return n.Denoiser == "mlp" }

// pass is a batch of rows on its way through the network.
type pass struct {
	batch
	body body

	features, times             kernel.Matrix // by row
	visibleTokens, hiddenTokens kernel.Matrix
	decoded, outputs            kernel.Matrix // by hidden token
	timeTape                    nn.MLPTape
}

func (n *network) newPass() pass { return pass{batch: batch{network: n}, body: n.newBody()} }

// observe lists the rows' hidden cells and encodes their visible ones.
func (p *pass) observe(d *kernel.Device, rows []paper.Row) {
	p.list(rows)
	p.features.Resize(len(rows), nn.SinusoidCount)
	p.visible.forward(d, &p.visibleTokens, &p.given)
	p.body.encode(d, p.visibleTokens, &p.batch)
}

// forward sets outputs, from the hidden cells as they stand and each row's step.
func (p *pass) forward(d *kernel.Device) {
	for i, s := range p.stepOf {
		copy(p.features.Row(i), s.features[:])
	}
	p.listNoised()
	p.hidden.forward(d, &p.hiddenTokens, &p.noised)
	p.times.Resize(p.features.Rows, p.hiddenTokens.Cols)
	p.time.Forward(d, &p.timeTape, p.times, p.features)
	d.SparseMul(p.hiddenTokens, p.rowOf.terms, p.times, kernel.Accumulate)

	p.decoded = p.body.decode(d, p.hiddenTokens)
	p.outputs.Resize(p.decoded.Rows, p.columns.Size())
	p.output.Forward(d, p.outputs, p.decoded, 0)
}

// backward sets every gradient, given that of the outputs. dDecoded is scratch space.
func (p *pass) backward(d *kernel.Device, dOutputs kernel.Matrix, dDecoded *kernel.Matrix) {
	dDecoded.Resize(p.decoded.Rows, p.decoded.Cols)
	p.output.Backward(d, *dDecoded, dOutputs, p.decoded, 0)
	p.body.backward(d, p.visibleTokens, p.hiddenTokens, *dDecoded)
	p.visible.backward(d, p.visibleTokens, &p.given)
	p.hidden.backward(d, p.hiddenTokens, &p.noised)
	d.Zero(p.times)
	d.SparseMulTransposed(p.times, p.rowOf.terms, p.hiddenTokens)
	p.time.Backward(d, &p.timeTape, kernel.Matrix{}, p.times)
}
