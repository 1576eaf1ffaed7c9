package cellwise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/train"
)

// task is the network in training on a table.
type task struct {
	*network
	table    []cell // rows × columns
	hasFlags bool
	reaches  []float64 // nil if a row may hide all its cells

	batch   batch
	pass    pass
	layers  *nn.Bands
	bands   []band
	targets [][]int32 // for each row, the columns to score
	weights []float32 // of each row's loss

	workers []*worker // by thread
	order   []int     // of the columns, with the largest heads first so that threads finish together
	losses  []float64 // by column
	// Each case's gradient has its own row, so no two threads add to the same sum.
	caseGradients kernel.Matrix
	firstCase     []int            // by column
	casesOf       [][]kernel.Entry // by row
}

// worker has one thread's buffers.
type worker struct {
	scorer  *scorer
	scratch kernel.Matrix
}

var _ train.Task = (*task)(nil)

// batch is what the current call asked for.
type batch struct {
	rows        []int
	key         uint64
	noisedShare float64
	blur        float32
	training    bool
}

func newTask(n *network, data encoded.Data, threads int) *task {
	columns := len(n.columns)
	t := &task{
		network:   n,
		table:     make([]cell, len(data.Cells.Values)),
		hasFlags:  data.Has(encoded.GapFlag),
		weights:   make([]float32, n.Batch),
		workers:   make([]*worker, threads),
		losses:    make([]float64, columns),
		firstCase: make([]int, columns),
	}
	parallel.Blocks(threads, data.Cells.Len(), func(i int) {
		for j, x := range data.Cells.Row(i) {
			t.table[i*columns+j] = n.columns[j].encode(x)
		}
	})
	if n.leastReach > 0 && n.leastReach < 1 {
		t.reaches = reaches(data, n.leastReach)
	}
	n.copula = fitCopula(t.table, columns, n.sizes.inCopula, threads)
	t.reserve()
	t.cutBands()
	return t
}

// reserve sizes every buffer for the worst batch, so that no step allocates.
func (t *task) reserve() {
	p, targets := &t.pass, min(len(t.columns), mostTargets)
	p.resize(t.network, t.Batch)
	for i := range p.rows {
		p.rows[i].noisy = make([]float32, t.sizes.noisy)
		p.features[i] = make([]kernel.Entry, 0, rowFeatures+firstBin*len(t.columns)+t.sizes.noisy+t.Echoes*len(t.sizes.echoing))
		t.targets = append(t.targets, make([]int32, 0, len(t.columns)))
		t.casesOf = append(t.casesOf, make([]kernel.Entry, 0, targets))
	}
	outputs := 0
	for j, c := range t.columns {
		p.cases[j] = make([]int32, 0, t.Batch)
		outputs = max(outputs, c.outputs.size()+c.spikes())
		t.order = append(t.order, j)
	}
	slices.SortStableFunc(t.order, func(a, b int) int { return t.columns[b].outputs.size() - t.columns[a].outputs.size() })
	t.caseGradients = kernel.NewMatrix(t.Batch*targets, t.Width)
	for thread := range t.workers {
		t.workers[thread] = &worker{newScorer(outputs, t.heads.Value.Cols, t.Batch), kernel.NewMatrix(bandRows(t.Batch), t.Width)}
	}
}

func (t *task) Gradient(d *kernel.Device, rows []int, key uint64) float64 {
	loss := t.loss(d, batch{rows: rows, key: key, noisedShare: t.Noised, training: true})
	d.Each(len(t.bands), backwardJob{t})
	d.Each(1+t.layers.Parts(), sumJob{t})
	return loss
}

// Validation is the loss at σ = ∞, which is what the default samplers use, unless the fit is for a flow.
func (t *task) Validation(d *kernel.Device, rows []int, key uint64) float64 {
	b := batch{rows: rows, key: key, blur: t.blur}
	if t.Noised >= noisedForFlows {
		b.noisedShare = t.Noised
	}
	return t.loss(d, b)
}

func (t *task) loss(d *kernel.Device, b batch) float64 {
	t.batch = b
	t.layers.Pack(d)
	d.Each(len(t.bands), forwardJob{t})
	t.listCases()
	d.Each(len(t.columns), headJob{t})
	return floats.Sum(t.losses)
}

// listCases groups the targets by column, and gives each row its weight in the loss:
//
//	1 / (√targets · rows · columns),  counting at most mostTargets columns
func (t *task) listCases() {
	p := &t.pass
	p.clearCases()
	for i, targets := range t.targets {
		p.addCases(i, targets)
		t.weights[i] = float32(1 / (math.Sqrt(float64(max(len(targets), 1))) * float64(t.Batch*min(len(t.columns), mostTargets))))
		t.casesOf[i] = t.casesOf[i][:0]
	}
	next := 0
	for j, cases := range p.cases {
		t.firstCase[j] = next
		for _, i := range cases {
			t.casesOf[i] = append(t.casesOf[i], kernel.Entry{Index: int32(next), Weight: 1})
			next++
		}
	}
}

type headJob struct{ *task }

func (t headJob) Run(task int, d *kernel.Device) {
	j, s := t.order[task], t.workers[d.Thread()].scorer
	s.predict(d, t.network, &t.pass, j)
	t.losses[j] = s.score(j, t.weights, t.batch.blur)
	if t.batch.training {
		s.backward(t.caseGradients.Slice(t.firstCase[j], t.firstCase[j]+len(s.cases)))
	}
}
