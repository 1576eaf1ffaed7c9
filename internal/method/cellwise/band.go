package cellwise

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// band is some rows of a training batch, which one thread takes through the whole trunk.
type band struct {
	span
	stream *random.Stream
	blocks []nn.Gated[nn.BandLinear]
	tapes  []nn.GatedTape
	last   nn.Norm // its output is the band's part of the pass's
}

// streamRows are masked from one stream.
const streamRows = 32

// bandRows is a multiple of streamRows. A small batch has small bands, so that threads can still share it.
func bandRows(batch int) int {
	if batch < 256 {
		return streamRows
	}
	return 2 * streamRows
}

func (t *task) cutBands() {
	t.layers = nn.NewBands(t.Batch, bandRows(t.Batch))
	t.bands = make([]band, t.layers.Len())
	t.pass.last.Output = kernel.NewMatrix(t.Batch, t.Width)
	for i := range t.bands {
		b := &t.bands[i]
		b.start, b.end = t.layers.Rows(i)
		b.stream = random.New(0)
		b.tapes = make([]nn.GatedTape, t.Blocks)
		b.last.Output = rowsOf(t.pass.last.Output, b.span)
	}
	for _, block := range t.blocks {
		for i, view := range t.layers.Add(block) {
			t.bands[i].blocks = append(t.bands[i].blocks, view)
		}
	}
}

// forwardJob masks a band's rows, and takes them to the input of the heads.
type forwardJob struct{ *task }

func (t forwardJob) Run(task int, d *kernel.Device) {
	b, p := &t.bands[task], &t.pass
	for i := b.start; i < b.end; i++ { // apart from the masking, so that the cache's misses overlap
		copy(p.rows[i].cells, t.table[t.batch.rows[i]*len(t.columns):])
	}
	for i := b.start; i < b.end; i++ {
		if i%streamRows == 0 {
			b.stream.Reset(random.Key(t.batch.key, uint64(i/streamRows)))
		}
		t.targets[i] = t.maskRow(&p.rows[i], t.targets[i], b.stream)
		t.conditionCopula(&p.rows[i])
		p.read(t.network, i)
	}
	trunk := rowsOf(p.trunk, b.span)
	d.SparseMul(trunk, p.features[b.start:b.end], t.embedding.Value, 0)
	for i, block := range b.blocks {
		block.Forward(d, &b.tapes[i], trunk)
	}
	b.last.Forward(d, trunk)
}

// backwardJob takes the gradients of a band's cases down to the embedding's output, and leaves that in the pass's trunk.
type backwardJob struct{ *task }

func (t backwardJob) Run(task int, d *kernel.Device) {
	b, scratch := &t.bands[task], &t.workers[d.Thread()].scratch
	trunk := rowsOf(t.pass.trunk, b.span)
	scratch.Resize(trunk.Rows, trunk.Cols)
	d.SparseMul(*scratch, t.casesOf[b.start:b.end], t.caseGradients, 0)
	b.last.Backward(d, trunk, *scratch, 0)
	for i := len(b.blocks) - 1; i >= 0; i-- {
		b.blocks[i].Backward(d, &b.tapes[i], scratch, trunk)
	}
}

// sumJob adds up the gradients of the weights over all bands. The embedding's is the longest task, so it is first.
type sumJob struct{ *task }

func (t sumJob) Run(task int, d *kernel.Device) {
	if task > 0 {
		t.layers.Sum(d, task-1)
		return
	}
	d.Zero(t.embedding.Gradient)
	d.SparseMulTransposed(t.embedding.Gradient, t.pass.features, t.pass.trunk)
}
