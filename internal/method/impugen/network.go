package impugen

import (
	"fmt"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
)

// network is F(c_in·x, c_noise | x_obs, m), the AdaLN-Zero MLP of section 3.2.
// The noise level and the observed cells reach the trunk only as its modulation,
//
//	c = SiLU(noise(c_noise) + observed(x_obs, m))
type network struct {
	settings
	columns paper.Columns

	noise    *nn.Linear
	observed nn.MLP
	input    *nn.Linear
	blocks   []nn.AdaptiveBlock
	last     nn.AdaptiveNorm
	output   *nn.Linear

	observedBins, inputBins paper.Bins

	gpu *nn.Evaluator[*gpuInputs] // nil if samplers run on the CPU
}

func newNetwork(params *nn.Params, columns paper.Columns, s settings) *network {
	inputs, bound := columns.Size()+len(columns), nn.FanIn(len(columns))
	n := &network{
		settings: s, columns: columns,
		noise: params.Linear("noise", nn.Edge, nn.SinusoidCount, s.Condition, nn.FanIn(nn.SinusoidCount)),
		observed: nn.MLP{
			params.Linear("observed.in", nn.Edge, inputs, s.Condition, bound),
			params.Linear("observed.out", nn.Hidden, s.Condition, s.Condition, nn.FanIn(s.Condition)),
		},
		input:  params.Linear("input", nn.Edge, inputs, s.Width, bound),
		last:   params.AdaptiveNorm("last", s.Width, s.Condition),
		output: params.Linear("output", nn.Edge, s.Width, columns.Size(), 0),

		observedBins: paper.NewBins(params, "observed.bins", columns, s.Bins, s.Condition),
		inputBins:    paper.NewBins(params, "input.bins", columns, s.Bins, s.Width),
	}
	for i := range s.Blocks {
		n.blocks = append(n.blocks, params.AdaptiveBlock(fmt.Sprintf("block%d", i), s.Width, s.Hidden, s.Condition))
	}
	return n
}

// noised reports whether a cell is part of x.
func (n *network) noised(state paper.State) bool { return state == paper.Hidden || n.literal() }

// pass is a batch of rows on its way through the network, on the CPU.
type pass struct {
	*inputs
	context, sum, condition, trunk, outputs kernel.Matrix

	observedTape nn.MLPTape
	tapes        []nn.AdaptiveTape
	lastTape     nn.AdaptiveNormTape
}

// observe takes in the rows' visible cells, for any number of calls of forward.
func (p *pass) observe(d *kernel.Device) {
	rows := len(p.rows)
	p.context.Resize(rows, p.Condition)
	p.sum.Resize(rows, p.Condition)
	p.condition.Resize(rows, p.Condition)
	p.trunk.Resize(rows, p.Width)
	p.outputs.Resize(rows, p.columns.Size())
	p.observed.Forward(d, &p.observedTape, p.context, p.given)
	p.observedBins.Forward(d, p.context, p.givenBins)
}

// forward returns the outputs for noisy and levels.
func (p *pass) forward(d *kernel.Device) kernel.Matrix {
	d.Copy(p.sum, p.context)
	p.noise.Forward(d, p.sum, p.levels, kernel.Accumulate)
	d.SiLU(p.condition, p.sum)

	p.input.Forward(d, p.trunk, p.noisy, 0)
	p.inputBins.Forward(d, p.trunk, p.noisyBins)
	for i, block := range p.blocks {
		// Sampling keeps one tape, which stays in the cache.
		block.Forward(d, &p.tapes[i%len(p.tapes)], p.trunk, p.condition)
	}
	p.last.Forward(d, &p.lastTape, p.trunk, p.condition)
	p.output.Forward(d, p.outputs, p.lastTape.Output, 0)
	return p.outputs
}

// backward sets every gradient, given that of the outputs in their place.
func (p *pass) backward(d *kernel.Device) {
	dTrunk, dCondition := p.trunk, p.context
	d.Zero(dTrunk)
	d.Zero(dCondition)
	p.output.Backward(d, p.lastTape.Output, p.outputs, p.lastTape.Output, 0)
	p.last.Backward(d, &p.lastTape, dTrunk, dCondition, p.condition)
	for i := len(p.blocks) - 1; i >= 0; i-- {
		p.blocks[i].Backward(d, &p.tapes[i], dTrunk, dCondition, p.condition)
	}
	p.input.WeightGradient(d, dTrunk, p.noisy)
	p.inputBins.Backward(d, dTrunk, p.noisyBins)

	d.SiLUBackward(dCondition, dCondition, p.sum)
	p.noise.WeightGradient(d, dCondition, p.levels)
	p.observedBins.Backward(d, dCondition, p.givenBins)
	p.observed.Backward(d, &p.observedTape, kernel.Matrix{}, dCondition)
}
