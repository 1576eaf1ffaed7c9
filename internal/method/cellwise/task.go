package cellwise

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// task is the network in training on a table.
type task struct {
	*network
	table    []cell // rows × columns
	hasFlags bool

	batch   batch
	pass    pass
	streams []*random.Stream // one for each chunk of rows
	targets [][]int32        // for each row, the columns to score
	weights []float32        // of each row's loss

	scorers chan *scorer // free for any thread to take
	losses  []float64    // by column
	// Each case's gradient has its own row, so no two threads add to the same sum.
	caseGradients kernel.Matrix
	firstCase     []int            // by column
	casesOf       [][]kernel.Entry // by row
	gradient      kernel.Matrix    // of the heads' input
	scratch       nn.GatedTape
}

var _ train.Task = (*task)(nil)

// batch is what the current call asked for.
type batch struct {
	rows        []int
	key         uint64
	noisedShare float64
	training    bool
}

// chunkRows are masked from one stream, whichever thread takes them.
const chunkRows = 32

func newTask(n *network, data encoded.Data, threads int) *task {
	columns := len(n.columns)
	t := &task{
		network:   n,
		table:     make([]cell, len(data.Cells.Values)),
		hasFlags:  data.Has(encoded.GapFlag),
		pass:      pass{tapes: make([]nn.GatedTape, n.Blocks)},
		weights:   make([]float32, n.Batch),
		scorers:   make(chan *scorer, threads),
		losses:    make([]float64, columns),
		firstCase: make([]int, columns),
		gradient:  kernel.NewMatrix(n.Batch, n.Width),
	}
	for i, x := range data.Cells.Values {
		t.table[i] = n.columns[i%columns].encode(x)
	}
	n.copula = fitCopula(kernel.NewDevice(1), t.table, columns, n.sizes.inCopula)
	t.reserve()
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
		if i%chunkRows == 0 {
			t.streams = append(t.streams, random.New(0))
		}
	}
	outputs := 0
	for j, c := range t.columns {
		p.cases[j] = make([]int32, 0, t.Batch)
		outputs = max(outputs, c.outputs.size()+c.spikes())
	}
	t.caseGradients = kernel.NewMatrix(t.Batch*targets, t.Width)
	for range cap(t.scorers) {
		t.scorers <- newScorer(outputs, t.heads.Value.Cols, t.Batch)
	}
}

func (t *task) Gradient(d *kernel.Device, rows []int, key uint64) float64 {
	t.mask(d, batch{rows, key, t.Noised, true})
	loss := t.loss(d)
	d.SparseMul(t.gradient, t.casesOf, t.caseGradients, 0)
	t.backward(d, &t.pass, &t.scratch, t.gradient)
	return loss
}

// Validation is the loss at σ = ∞, which is what the default samplers use, unless the fit is for a flow.
func (t *task) Validation(d *kernel.Device, rows []int, key uint64) float64 {
	b := batch{rows: rows, key: key}
	if t.Noised >= noisedForFlows {
		b.noisedShare = t.Noised
	}
	t.mask(d, b)
	return t.loss(d)
}

func (t *task) mask(d *kernel.Device, b batch) {
	t.batch = b
	d.Each(len(t.streams), maskJob{t})
}

type maskJob struct{ *task }

func (t maskJob) Run(chunk int, _ *kernel.Device) {
	stream, columns := t.streams[chunk], len(t.columns)
	stream.Reset(random.Key(t.batch.key, uint64(chunk)))
	for i := chunk * chunkRows; i < min((chunk+1)*chunkRows, t.Batch); i++ {
		r := &t.pass.rows[i]
		r.cells = t.table[t.batch.rows[i]*columns:][:columns]
		t.targets[i] = t.maskRow(r, t.targets[i], stream)
		t.conditionCopula(r)
		t.pass.read(t.network, i)
	}
}

func (t *task) loss(d *kernel.Device) float64 {
	t.listCases()
	t.forward(d, &t.pass)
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

func (t headJob) Run(j int, d *kernel.Device) {
	s := <-t.scorers
	defer func() { t.scorers <- s }()
	s.predict(d, t.network, &t.pass, j)
	t.losses[j] = s.score(j, t.weights)
	if t.batch.training {
		s.backward(t.caseGradients.Slice(t.firstCase[j], t.firstCase[j]+len(s.cases)))
	}
}
