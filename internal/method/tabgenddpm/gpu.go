package tabgenddpm

import (
	"math"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/train"
)

var (
	_ train.Traceable = (*task)(nil)
	_ method.Movable  = (*model)(nil)
)

// gpuInputs is where the host writes a batch for the GPU. It has room for the most tokens that a batch can have.
// Those that are left over keep old values, but nothing attends to them or scores them.
type gpuInputs struct {
	given, noised gpuTokens
	features      kernel.Matrix // of each hidden token's step

	amongVisible, amongHidden, across *nn.Spans
}

// gpuTokens are the GPU's cellTokens.
type gpuTokens struct{ table, bins cuda.Sparse }

// trace adds so many tokens of at most so many cells, and returns the terms of their embedding.
func (e embedding) trace(t *nn.Trace, tokens, cells int) (gpuTokens, []nn.Term) {
	table, x := t.SparseInput(tokens, e.table.Value.Rows, 2*cells+1)
	bins, terms := e.bins.Trace(t, tokens, cells)
	return gpuTokens{table, bins}, append(terms, nn.Term{X: x, Weight: e.table})
}

func (g gpuTokens) write(t *cellTokens) {
	for token, terms := range t.terms {
		g.table.Set(token, terms)
		g.bins.Set(token, t.bins.terms[token])
	}
}

// trace records what a pass does, for so many rows.
func (n *network) trace(t *nn.Trace, rows int) (*gpuInputs, *nn.Value) {
	visibleTokens, hiddenTokens, cells := rows*(len(n.columns)+1), rows*len(n.columns), 1
	if n.pooled() {
		visibleTokens, hiddenTokens, cells = rows, rows, len(n.columns)
	}
	in := &gpuInputs{
		amongVisible: t.NewSpans(visibleTokens, visibleTokens),
		amongHidden:  t.NewSpans(hiddenTokens, hiddenTokens),
		across:       t.NewSpans(hiddenTokens, visibleTokens),
	}
	var visible, hidden []nn.Term
	var features *nn.Value
	in.given, visible = n.visible.trace(t, visibleTokens, cells)
	in.noised, hidden = n.hidden.trace(t, hiddenTokens, cells)
	in.features, features = t.Input(hiddenTokens, nn.SinusoidCount, cuda.BFloat16)

	hidden = append(hidden, n.time.Trace(t, features))
	return in, t.Outputs(n.output.Of(n.trunk.trace(t, visible, hidden, in)))
}

func (in *gpuInputs) write(b *batch) {
	in.given.write(&b.given)
	in.noised.write(&b.noised)
	for i, s := range b.stepOf {
		for token := b.hiddenStarts[i]; token < b.hiddenStarts[i+1]; token++ {
			copy(in.features.Row(token), s.features[:])
		}
	}
	in.amongVisible.Set(b.visibleStarts, b.visibleStarts)
	in.amongHidden.Set(b.hiddenStarts, b.hiddenStarts)
	in.across.Set(b.hiddenStarts, b.visibleStarts)
}

func (t *task) Trace(trace *nn.Trace) train.Loader {
	most := t.Batch * len(t.columns)
	in, outputs := t.trace(trace, t.Batch)
	cells, onGPU := cuda.Records[cuda.DiffusedCell](trace.Feed, most)
	trace.Minimise(cuda.DiffusionLoss{Scores: trace.Scores(outputs, most), Cells: onGPU})
	return func(_ *kernel.Device, rows []int, key uint64, _ bool) {
		batch := t.draw(rows, key)
		t.listNoised()
		in.write(t.batch)
		t.writeCells(cells, batch)
	}
}

// writeCells lists what loss needs of each hidden cell.
func (t *task) writeCells(cells []cuda.DiffusedCell, rows []paper.Row) {
	ofNumber, ofCategory := t.weights()
	for i, c := range t.cells {
		s, column, to := t.stepOf[c.row], &t.columns[c.column], &cells[i]
		*to = cuda.DiffusedCell{Token: int32(c.token), Start: int32(column.Start), Levels: int32(column.Levels)}
		if column.Levels == 0 {
			to.Weight = float32(ofNumber)
			to.Offset, to.Slope = float32(s.predictedNoise(c.noisy, 0)-t.noise[i]), float32(math.Sqrt(s.alphaBar))
		} else {
			to.Weight, to.Alpha, to.PreviousBar = float32(ofCategory), s.alpha, s.previousBar
			to.Noisy, to.Clean = int32(c.noisy), int32(rows[c.row].Codes[c.column])
		}
	}
	clear(cells[len(t.cells):])
}

// rowsOnGPU is how many rows a sampler sends at once. Every token's outputs come back, so a wide table has few.
func (n *network) rowsOnGPU() int {
	const mostOutputs = 1 << 22
	return min(max(mostOutputs/(len(n.columns)*n.columns.Size()), 1), method.BatchRows)
}

func (m *model) MoveToGPU() (err error) {
	n := m.network
	n.gpu, err = nn.NewEvaluator(m.params, func(t *nn.Trace) (*gpuInputs, *nn.Value) { return n.trace(t, n.rowsOnGPU()) })
	return err
}

// gpuPass is a sampler's pass on the GPU, which keeps nothing between forwards.
type gpuPass struct {
	*batch
	outputs kernel.Matrix
}

func (p *gpuPass) observe(*kernel.Device) { p.outputs.Resize(len(p.rowOf.terms), p.columns.Size()) }

func (p *gpuPass) forward(d *kernel.Device) kernel.Matrix {
	p.listNoised()
	p.gpu.Run(d, p.outputs, func(in *gpuInputs) { in.write(p.batch) })
	return p.outputs
}
