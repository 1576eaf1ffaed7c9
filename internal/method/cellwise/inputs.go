package cellwise

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// state is what the network may see of a cell.
type state uint8

const (
	unknown state = iota
	visible
	noised
)

// row is one input of the network.
type row struct {
	cells  []cell
	states []state
	copula conditional // given its visible cells
	sigma  float32     // of its noised cells, or infinite
	noisy  []float32   // their values y, as noise.go describes
}

// A row's own features: a constant, then sines and cosines of ln σ.
const (
	waves       = 8
	rowFeatures = 1 + 2*waves
)

// A column's features, from the start of its inputs. Then come a number's noisy
// bins and its visible bins, or one feature for each level.
const (
	visibleBit = iota
	scoreTerm
	rawTerm
	noisedBit
	noisyTerm
	certaintyTerm
	firstCoarse
	firstBin = firstCoarse + coarseBins

	coarseBins = 9
	noisyBins  = 8
	// binWeight slows what is learned about a narrow range of values, which is what overfits first.
	binWeight = 0.5
)

// features lists the inputs that are not zero, which makes the first layer a gather.
type features []kernel.Entry

func (f features) with(index int, weight float32) features {
	return append(f, kernel.Entry{Index: int32(index), Weight: weight})
}

func (f features) withBins(first, bins int, rank, weight float32) features {
	return nn.AppendBins(f, first, bins, rank, weight)
}

// withRow appends all of a row's features.
func (f features) withRow(columns []column, r *row) features {
	f = f.with(0, 1)
	if r.sigma != infinite {
		f = f.withNoiseLevel(r.sigma)
	}
	for j, state := range r.states {
		c := &columns[j]
		switch {
		case state == visible:
			f = f.withVisible(c, r.cells[j])
		case state == noised && c.Scale != nil:
			f = f.withNoisedNumber(c, r.noisy[c.noisy.start], r.sigma)
		case state == noised:
			f = f.withNoisedLevels(c, r.noisy[c.noisy.start:c.noisy.end], r.sigma)
		}
	}
	return f
}

func (f features) withVisible(c *column, value cell) features {
	at := c.inputs.start
	f = f.with(at+visibleBit, 1)
	if c.scored() {
		f = f.with(at+scoreTerm, value.z)
	}
	if !c.HasOrder() {
		return f.with(at+firstBin+int(value.level), 1)
	}
	f = f.with(at+rawTerm, value.raw).withBins(at+firstCoarse, coarseBins, value.rank, binWeight)
	if c.Scale == nil {
		return f.with(at+firstBin+int(value.level), binWeight)
	}
	first := at + firstBin + noisyBins
	return f.withBins(first, c.inputs.end-first, value.rank, binWeight)
}

// withCopula puts the copula's mean in place of the score of each cell that is not visible.
func (f features) withCopula(n *network, g *conditional) features {
	for _, place := range g.open {
		at := n.columns[n.sizes.inCopula[place]].inputs.start
		f = f.with(at+scoreTerm, g.mean[place]).with(at+certaintyTerm, 1-g.variance[place])
	}
	return f
}
