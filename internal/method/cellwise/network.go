package cellwise

import (
	"fmt"
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/nn"
)

// network is an embedding, a trunk of residual blocks, and a linear head for each column.
type network struct {
	settings
	columns []column
	sizes   sizes
	copula  copula

	embedding *nn.Param // inputs × width
	blocks    []nn.GatedBlock
	heads     *nn.Param // outputs × (width + guided)
	offsets   *nn.Param // 1 × outputs
}

func newNetwork(params *nn.Params, columns []column, s settings) *network {
	n := &network{settings: s, columns: columns, sizes: layOut(columns, s)}
	n.embedding = params.Add("embedding", nn.Edge, n.sizes.inputs, s.Width, nn.FanIn(n.sizes.inputs))
	for i := range s.Blocks {
		n.blocks = append(n.blocks, params.GatedBlock(fmt.Sprintf("block%d", i), s.Width, s.Hidden))
	}
	n.heads = params.Add("heads.weight", nn.Edge, n.sizes.outputs, s.Width+len(n.sizes.guided), 0)
	n.embedding.Pace, n.heads.Pace = 2, 0.5
	n.offsets = params.Add("heads.bias", nn.Offset, 1, n.sizes.outputs, 0)
	return n
}

// startAtMarginals makes each head of a fresh network close to its column's own distribution.
func (n *network) startAtMarginals() {
	for j := range n.columns {
		c := &n.columns[j]
		offsets := n.offsets.Value.Row(0)[c.outputs.start:c.outputs.end]
		if c.Scale == nil {
			copy(offsets, c.logShare)
			continue
		}
		logits, spreads, means := n.mixtureRows(c)
		fill(offsets[:logits.end], -2) // for the echoes
		copy(offsets[n.Components:], c.logShare)
		for k := range n.Components {
			offsets[logits.start+k] = float32(-math.Log(float64(n.Components)))
			offsets[spreads.start+k] = -0.75
			offsets[means.start+k] = float32(0.9 * marginal.Probit((float64(k)+0.5)/float64(n.Components)))
		}
	}
}

// pass is a batch of rows on its way through the trunk.
type pass struct {
	rows     []row
	features [][]kernel.Entry
	trunk    kernel.Matrix // rows × width
	tapes    []nn.GatedTape
	last     nn.Norm
	// cases lists, for each column, the rows whose cell is to be predicted.
	cases [][]int32
}

// resize makes room for so many rows, whose contents are left unspecified.
func (p *pass) resize(n *network, rows int) {
	p.rows, p.features = nn.Resized(p.rows, rows), nn.Resized(p.features, rows)
	for i := range p.rows {
		if r := &p.rows[i]; r.states == nil {
			r.cells, r.states = make([]cell, len(n.columns)), make([]state, len(n.columns))
			r.guess.reserve(len(n.sizes.guided))
		}
	}
	p.trunk.Resize(rows, n.Width)
	p.cases = nn.Resized(p.cases, len(n.columns))
}

func (p *pass) clearCases() {
	for j := range p.cases {
		p.cases[j] = p.cases[j][:0]
	}
}

// guess conditions the copula on a row's visible cells.
func (n *network) guess(r *row) {
	r.guess.reset(n.copula)
	for place, j := range n.sizes.guided {
		if r.states[j] == visible {
			r.guess.observe(place, r.cells[j].z)
		}
	}
}

// read takes the features of a row whose guess is made.
func (p *pass) read(n *network, i int) {
	r := &p.rows[i]
	p.features[i] = features(p.features[i][:0]).withRow(n.columns, r).withGuesses(n, &r.guess).withEchoes(n, r)
}

// forward runs rows that have been read.
func (n *network) forward(d *kernel.Device, p *pass) {
	d.SparseMul(p.trunk, p.features, n.embedding.Value, 0)
	n.runTrunk(d, p)
}

// runTrunk takes p.trunk from the embedding to the input of the heads.
func (n *network) runTrunk(d *kernel.Device, p *pass) {
	for i, block := range n.blocks {
		// Sampling keeps one tape, which stays in the cache.
		block.Forward(d, &p.tapes[i%len(p.tapes)], p.trunk)
	}
	p.last.Forward(d, p.trunk)
}

// backward takes the gradient of the heads' input down to the embedding. It overwrites p.trunk.
func (n *network) backward(d *kernel.Device, p *pass, scratch *nn.GatedTape, gradient kernel.Matrix) {
	p.last.Backward(d, p.trunk, gradient, 0)
	for i := len(n.blocks) - 1; i >= 0; i-- {
		n.blocks[i].Backward(d, &p.tapes[i], scratch, p.trunk)
	}
	d.Zero(n.embedding.Gradient)
	d.SparseMulTransposed(n.embedding.Gradient, p.features, p.trunk)
}
