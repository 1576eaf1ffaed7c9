package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/train"
)

var _ train.Traceable = (*task)(nil)

// gpuBatch is where the host writes a training batch for the GPU.
type gpuBatch struct {
	*task
	features, means kernel.Matrix // the inputs, and the copula's means
	noisy, echoes   kernel.Matrix
	cases           []cuda.Case // each row has room for as many as it can have
	places          []cuda.Head
}

// Trace keeps the embedding and the heads in float32, as the CPU does. It works out every head for every row.
func (t *task) Trace(trace *nn.Trace) train.Loader {
	b, cases := &gpuBatch{task: t}, t.Batch*min(len(t.columns), mostTargets)
	var features, means *nn.Value
	b.features, features = trace.Input(t.Batch, t.sizes.inputs, cuda.Float32)
	b.means, means = trace.Input(t.Batch, t.copula.size, cuda.Float32)

	trunk := nn.NewResidual(trace.Sum(nn.Term{X: features, Weight: t.embedding}))
	for _, block := range t.blocks {
		trace.Gated(block, trunk)
	}
	outputs := trace.Outputs(
		nn.Term{X: means, Weight: t.heads, Transposed: true, First: t.Width},
		nn.Term{X: trace.Norm(trunk, nil, cuda.Float32), Weight: t.heads, Bias: t.offsets, Transposed: true})

	constants, echoes := b.placeHeads()
	loss := cuda.MixtureLoss{
		Scores: trace.Scores(outputs, cases), Heads: cuda.Constants(trace.Device, b.places), Constants: cuda.Constants(trace.Device, constants),
		Gaussians: int32(t.Components), SpikeVariance: spikeVariance, ImpossibleLogit: impossibleLogit,
		LeastLogVariance: leastLogVariance, MostLogVariance: mostLogVariance,
	}
	b.cases, loss.Cases = cuda.Records[cuda.Case](trace.Feed, cases)
	b.echoes, loss.Echoes = trace.Feed.Matrix(t.Batch, echoes, cuda.Float32)
	if t.Noised > 0 {
		b.noisy, loss.Noisy = trace.Feed.Matrix(t.Batch, t.sizes.noisy, cuda.Float32)
	}
	trace.Minimise(loss)
	return b.load
}

// placeHeads sets places. It returns the atoms and bases that they point into, and the count of all echoes.
func (b *gpuBatch) placeHeads() (constants []float32, echoes int) {
	for _, c := range b.columns {
		b.places = append(b.places, cuda.Head{
			Start: int32(c.outputs.start), Levels: int32(len(c.Counts)), Atoms: int32(len(c.atoms)), Echoes: int32(len(c.Echoes)),
			Constants: int32(len(constants)), Noisy: int32(c.noisy.start), FirstEcho: int32(echoes), Basis: int32(c.basis.Cols),
		})
		constants = append(append(constants, c.atoms...), c.basis.Data...)
		echoes += len(c.Echoes)
	}
	return constants, echoes
}

func (b *gpuBatch) load(d *kernel.Device, rows []int, key uint64, training bool) {
	b.batch = b.newBatch(rows, key, training)
	d.Each(len(b.bands), b)
}

func (b *gpuBatch) Run(task int, _ *kernel.Device) {
	band := &b.bands[task]
	b.maskBand(band)
	for i := band.start; i < band.end; i++ {
		b.writeRow(i)
	}
}

func (b *gpuBatch) writeRow(i int) {
	r, features := &b.pass.rows[i], b.features.Row(i)
	clear(features)
	for _, entry := range b.pass.features[i] {
		features[entry.Index] += entry.Weight
	}
	copy(b.means.Row(i), r.copula.mean)
	if r.sigma != infinite {
		copy(b.noisy.Row(i), r.noisy)
	}
	room, weight := len(b.cases)/b.Batch, b.weightOf(b.targets[i])
	cases := b.cases[i*room:][:room]
	clear(cases)
	for k, j := range b.targets[i] {
		cases[k] = cuda.Case{Row: int32(i), Column: j, Weight: weight}
		if b.columns[j].Scale == nil {
			b.describeLevels(&cases[k], r)
		} else {
			b.describeNumber(&cases[k], r)
		}
	}
}

// describeLevels gives what head.weighLevels reads from a row.
func (b *gpuBatch) describeLevels(to *cuda.Case, r *row) {
	to.Level = r.cells[to.Column].level
	if place := b.columns[to.Column].place; place >= 0 {
		to.Linear, to.Square = r.copula.logRatio(place)
	}
	if r.sigma != infinite {
		to.Gain = evidenceGain(r.sigma)
	}
}

// describeNumber gives what a number's head and scorer.scoreNumbers read from a row.
func (b *gpuBatch) describeNumber(to *cuda.Case, r *row) {
	c := &b.columns[to.Column]
	to.Z, to.Blur, to.Noise, to.Unit = r.cells[to.Column].z, b.batch.blur*b.batch.blur, r.sigma*r.sigma, 1
	if c.place >= 0 {
		to.Centre, to.Unit = r.copula.mean[c.place], r.copula.unit(c.place)
	}
	if r.sigma == infinite {
		to.Constant = -logFlatDensity
	} else {
		to.Y = r.noisy[c.noisy.start]
	}
	for k, e := range c.Echoes {
		_, score, possible := c.echoIn(e, r)
		if !possible {
			score = float32(math.NaN())
		}
		b.echoes.Row(int(to.Row))[int(b.places[to.Column].FirstEcho)+k] = score
	}
}
