package impugen

import (
	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/train"
)

var (
	_ train.Traceable = (*task)(nil)
	_ method.Movable  = (*model)(nil)
)

// gpuInputs is where the host writes inputs for the GPU.
type gpuInputs struct {
	given, noisy, levels kernel.Matrix
	givenBins, noisyBins cuda.Sparse
}

// trace records what a pass does, for so many rows.
func (n *network) trace(t *nn.Trace, rows int) (*gpuInputs, *nn.Value) {
	var given, noisy, levels *nn.Value
	var givenBins, noisyBins []nn.Term
	in := new(gpuInputs)
	in.given, given = t.Input(rows, n.columns.Size()+len(n.columns), cuda.BFloat16)
	in.noisy, noisy = t.Input(rows, given.Cols(), cuda.BFloat16)
	in.levels, levels = t.Input(rows, nn.SinusoidCount, cuda.BFloat16)
	in.givenBins, givenBins = n.observedBins.Trace(t, rows, len(n.columns))
	in.noisyBins, noisyBins = n.inputBins.Trace(t, rows, len(n.columns))

	condition := t.SiLU(append(givenBins, n.noise.Of(levels), n.observed.Trace(t, given))...)
	trunk := nn.NewResidual(t.Sum(append(noisyBins, n.input.Of(noisy))...))
	for _, block := range n.blocks {
		block.Trace(t, trunk, condition)
	}
	return in, t.Outputs(n.output.Of(n.last.Trace(t, trunk, condition)))
}

// write copies some inputs to the rows from first on.
func (in *gpuInputs) write(d *kernel.Device, first int, x *inputs) {
	end := first + len(x.rows)
	d.Copy(in.given.Slice(first, end), x.given)
	d.Copy(in.noisy.Slice(first, end), x.noisy)
	d.Copy(in.levels.Slice(first, end), x.levels)
	for i := range x.rows {
		in.givenBins.Set(first+i, x.givenBins[i])
		in.noisyBins.Set(first+i, x.noisyBins[i])
	}
}

// gpuBatch draws a training batch in bands, which threads share.
type gpuBatch struct {
	*gpuInputs
	targets, scored kernel.Matrix
	weight          []float32 // of a scored cell

	bands []examples
	rows  []int
	key   uint64
}

const bandPairs = 32

func (t *task) Trace(trace *nn.Trace) train.Loader {
	b, rows := new(gpuBatch), 2*pairsIn(t.Batch)
	for first := 0; first < rows/2; first += bandPairs {
		b.bands = append(b.bands, newExamples(t.network, t.table.Band(first)))
	}
	var outputs *nn.Value
	var loss cuda.SquaredError
	b.gpuInputs, outputs = t.trace(trace, rows)
	b.targets, loss.Targets = trace.Feed.Matrix(rows, outputs.Cols(), cuda.Float32)
	b.scored, loss.Scored = trace.Feed.Matrix(rows, outputs.Cols(), cuda.BFloat16)
	b.weight, loss.Weight = cuda.Records[float32](trace.Feed, 1)
	loss.Scores = trace.Scores(outputs, rows)
	trace.Minimise(loss)
	return b.load
}

func (b *gpuBatch) load(d *kernel.Device, rows []int, key uint64, _ bool) {
	b.rows, b.key = rows[:pairsIn(len(rows))], key
	d.Each(len(b.bands), b)
	cells := 0
	for _, band := range b.bands {
		cells += band.cells
	}
	b.weight[0] = 1 / float32(max(cells, 1))
}

func (b *gpuBatch) Run(band int, d *kernel.Device) {
	e, first, end := &b.bands[band], band*bandPairs, min((band+1)*bandPairs, len(b.rows))
	e.draw(d, b.rows[first:end], b.key)
	b.write(d, 2*first, e.inputs)
	d.Copy(b.targets.Slice(2*first, 2*end), e.targets)
	d.Copy(b.scored.Slice(2*first, 2*end), e.scored)
}

func (m *model) MoveToGPU() (err error) {
	m.network.gpu, err = nn.NewEvaluator(m.params, func(t *nn.Trace) (*gpuInputs, *nn.Value) { return m.network.trace(t, method.BatchRows) })
	return err
}

// gpuPass is a sampler's pass on the GPU, which keeps nothing between forwards.
type gpuPass struct {
	*inputs
	outputs kernel.Matrix
}

func (p *gpuPass) observe(*kernel.Device) { p.outputs.Resize(len(p.rows), p.columns.Size()) }

func (p *gpuPass) forward(d *kernel.Device) kernel.Matrix {
	p.gpu.Run(d, p.outputs, func(in *gpuInputs) { in.write(d, 0, p.inputs) })
	return p.outputs
}
