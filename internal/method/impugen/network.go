package impugen

import (
	"fmt"

	"github.com/impugen/impugen/internal/edm"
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

// pass is a batch of rows on its way through the network.
type pass struct {
	*network
	rows []paper.Row
	// Each of these two is an encoded row, then a bit for each cell that is in it.
	given kernel.Matrix // x_obs and m
	noisy kernel.Matrix // c_in·x
	// The bins of the numbers in those two, by row.
	givenBins, noisyBins [][]kernel.Entry
	// levels holds the sinusoids of each row's c_noise.
	levels kernel.Matrix

	context, sum, condition, trunk, outputs kernel.Matrix

	observedTape nn.MLPTape
	tapes        []nn.AdaptiveTape
	lastTape     nn.AdaptiveNormTape
}

// observe takes in the rows' visible cells, for any number of calls of forward.
func (p *pass) observe(d *kernel.Device, rows []paper.Row) {
	p.resize(len(rows))
	d.Zero(p.given)
	d.Zero(p.noisy)
	p.rows = rows
	for i, row := range rows {
		for j, state := range row.States {
			if state == paper.Visible && p.columns[j].Levels == 0 {
				p.givenBins[i] = p.observedBins.Append(p.givenBins[i], j, row.Codes[j], 1)
			}
			if state == paper.Visible {
				addClean(&p.columns[j], p.given.Row(i), row.Codes[j])
				p.given.Row(i)[p.columns.Size()+j] = 1
			}
			if p.noised(state) {
				p.noisy.Row(i)[p.columns.Size()+j] = 1
			}
		}
	}
	p.observed.Forward(d, &p.observedTape, p.context, p.given)
	p.observedBins.Forward(d, p.context, p.givenBins)
}

// addClean adds a cell to an encoded row: a number's code, or a level's one-hot vector.
func addClean(c *paper.Column, row []float32, code float32) {
	if c.Levels > 0 {
		c.Of(row)[int(code)]++
	} else {
		row[c.Start] += code
	}
}

func (p *pass) resize(rows int) {
	p.given.Resize(rows, p.columns.Size()+len(p.columns))
	p.noisy.Resize(rows, p.given.Cols)
	p.givenBins = emptyLists(p.givenBins, rows, 2*len(p.columns))
	p.noisyBins = emptyLists(p.noisyBins, rows, 2*len(p.columns))
	p.levels.Resize(rows, nn.SinusoidCount)
	p.context.Resize(rows, p.Condition)
	p.sum.Resize(rows, p.Condition)
	p.condition.Resize(rows, p.Condition)
	p.trunk.Resize(rows, p.Width)
	p.outputs.Resize(rows, p.columns.Size())
}

// emptyLists returns so many lists, each with room for so many entries.
func emptyLists(lists [][]kernel.Entry, count, entries int) [][]kernel.Entry {
	lists = nn.Resized(lists, count)
	for i := range lists {
		lists[i] = nn.Resized(lists[i], entries)[:0]
	}
	return lists
}

// listNoisyBins reads row i of noisy.
func (p *pass) listNoisyBins(i int, factors edm.Preconditioning) {
	p.noisyBins[i] = p.noisyBins[i][:0]
	for j, state := range p.rows[i].States {
		c := &p.columns[j]
		if c.Levels == 0 && p.noised(state) {
			p.noisyBins[i] = p.inputBins.Append(p.noisyBins[i], j, p.noisy.Row(i)[c.Start], factors.Skip)
		}
	}
}

// forward sets outputs from noisy and levels.
func (p *pass) forward(d *kernel.Device) {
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
