package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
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
	guess  guess     // from its visible cells
	sigma  float32   // of its noised cells, or infinite
	noisy  []float32 // y = x + σε, where x is a number's z or twice a level's one-hot
}

const (
	// infinite stands for σ = ∞. It is large enough that y says nothing, so one loss serves every σ.
	infinite   = 1e6
	oneHotSize = 2
)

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

// withBins splits a weight between the two triangular bins that a rank lies under.
func (f features) withBins(first, bins int, rank, weight float32) features {
	position := rank * float32(bins-1)
	left := min(int(position), bins-2)
	along := position - float32(left)
	return f.with(first+left, weight*(1-along)).with(first+left+1, weight*along)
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

// withNoiseLevel measures from σ = 100 and above, whose features are all zero.
func (f features) withNoiseLevel(sigma float32) features {
	angle := math.Log(min(float64(sigma), 100)/100) / 4
	for wave := range waves {
		sin, cos := math.Sincos(angle * float64(wave+1))
		f = f.with(1+2*wave, float32(sin)/2).with(2+2*wave, float32(cos-1)/2)
	}
	return f
}

func (f features) withVisible(c *column, value cell) features {
	at := c.inputs.start
	f = f.with(at+visibleBit, 1)
	if c.scored() {
		f = f.with(at+scoreTerm, value.z)
	}
	if !c.ordered() {
		return f.with(at+firstBin+int(value.level), 1)
	}
	f = f.with(at+rawTerm, value.raw).withBins(at+firstCoarse, coarseBins, value.rank, binWeight)
	if c.Scale == nil {
		return f.with(at+firstBin+int(value.level), binWeight)
	}
	first := at + firstBin + noisyBins
	return f.withBins(first, c.inputs.end-first, value.rank, binWeight)
}

// withGuesses puts the copula's mean in place of the score of each cell that is not visible.
func (f features) withGuesses(n *network, g *guess) features {
	for _, place := range g.open {
		at := n.columns[n.sizes.guided[place]].inputs.start
		f = f.with(at+scoreTerm, g.mean[place]).with(at+certaintyTerm, 1-g.variance[place])
	}
	return f
}

// withNoisedNumber shrinks y as the posterior mean of a standard normal would.
func (f features) withNoisedNumber(c *column, y, sigma float32) features {
	at, shrink := c.inputs.start, 1/(1+sigma*sigma)
	rank := float32(marginal.Phi(float64(y) * math.Sqrt(float64(shrink))))
	return f.with(at+noisedBit, 1).with(at+noisyTerm, y*shrink).withBins(at+firstBin, noisyBins, rank, shrink)
}

// withNoisedLevels appends the posterior under the marginal, softmax(ln share + 2y/σ²).
func (f features) withNoisedLevels(c *column, y []float32, sigma float32) features {
	const negligible = -12 // in logit, below the likeliest level
	f = f.with(c.inputs.start+noisedBit, 1)
	gain, top := evidenceGain(sigma), float32(math.Inf(-1))
	for level, logShare := range c.logShare {
		if logit := logShare + gain*y[level]; logit > top {
			top = logit
		}
	}
	first, sum := len(f), float32(0)
	for level, logShare := range c.logShare {
		if logit := logShare + gain*y[level] - top; logit > negligible {
			odds := float32(math.Exp(float64(logit)))
			f, sum = f.with(c.inputs.start+firstBin+level, odds), sum+odds
		}
	}
	for i := first; i < len(f); i++ {
		f[i].Weight /= sum
	}
	return f
}

// evidenceGain times yₗ is the log likelihood of level l, up to a constant.
func evidenceGain(sigma float32) float32 { return oneHotSize / (sigma * sigma) }
