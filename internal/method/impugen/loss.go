package impugen

import (
	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/train"
)

// task is the network in training on a table.
type task struct {
	examples
	pass pass
}

var _ train.Task = (*task)(nil)

func newTask(n *network, data encoded.Data) *task {
	e := newExamples(n, paper.NewTable(n.columns, data))
	return &task{e, pass{inputs: e.inputs, tapes: make([]nn.AdaptiveTape, n.Blocks)}}
}

func (t *task) Gradient(d *kernel.Device, rows []int, key uint64) float64 {
	loss := t.Validation(d, rows, key)
	t.pass.backward(d)
	return loss
}

func (t *task) Validation(d *kernel.Device, rows []int, key uint64) float64 {
	t.draw(d, rows[:pairsIn(len(rows))], key)
	t.pass.observe(d)
	return t.scoreMatching(d, t.pass.forward(d))
}

// examples are noised rows with their targets.
type examples struct {
	*inputs
	table *paper.Table
	pairs []paper.Row // each row of the batch, twice
	// Encoded rows: the output that would denoise exactly, and 1 where that is scored.
	targets, scored kernel.Matrix
	cells           int // that are scored
}

func newExamples(n *network, table *paper.Table) examples {
	return examples{inputs: &inputs{network: n}, table: table}
}

// pairsIn is how many of a batch's rows are used.
func pairsIn(batch int) int { return (batch + 1) / 2 }

// draw takes each row with the noise ε and with −ε. At a low σ the target is mostly
// ε itself, which no network can predict, and which so cancels in a pair's gradient.
func (e *examples) draw(d *kernel.Device, rows []int, key uint64) {
	batch := e.table.Batch(rows, key)
	if !e.literal() {
		e.table.Hide(batch, e.Whole)
	}
	e.pairs = e.pairs[:0]
	for _, row := range batch {
		e.pairs = append(e.pairs, row, row)
	}
	e.list(d, e.pairs)
	e.targets.Resize(len(e.pairs), e.columns.Size())
	e.scored.Resize(len(e.pairs), e.columns.Size())
	d.Zero(e.targets)
	d.Zero(e.scored)
	e.cells = 0
	for i, row := range batch {
		noise := row.Stream.Uint64()
		e.perturb(2*i, noise, +1)
		e.perturb(2*i+1, noise, -1)
	}
}

// scores reports whether a cell counts in the loss.
func (e *examples) scores(state paper.State) bool {
	return state == paper.Hidden || e.literal() && state == paper.Visible
}

// perturb gives the network x = x₀ ± σε, where a key decides σ and ε.
func (e *examples) perturb(i int, key uint64, sign float32) {
	row := e.pairs[i]
	row.Stream.Reset(key)
	sigma := edm.TrainingSigma(row.Stream.NormFloat64())
	factors := edm.Precondition(sigma)
	nn.Sinusoids(e.levels.Row(i), factors.Noise)
	noisy, targets := e.noisy.Row(i), e.targets.Row(i)
	for j, state := range row.States {
		c, scored := &e.columns[j], float32(0)
		if e.scores(state) {
			addClean(c, targets, row.Codes[j])
			e.cells++
			scored = 1
		}
		for k := c.Start; k < c.End && e.noised(state); k++ {
			clean := targets[k]
			x := clean + sign*sigma*row.Stream.Normal()
			noisy[k] = factors.In * x
			targets[k] = factors.Target(x, clean)
			e.scored.Row(i)[k] = scored
		}
	}
	e.listNoisyBins(i, factors)
}

// scoreMatching is the masked denoising loss of section 3.2, in EDM's form and for each scored cell:
//
//	λ(σ)·‖(D(x, σ | x_obs, m) − x₀) ⊙ scored‖²
//
// It replaces the outputs by their gradient.
func (t *task) scoreMatching(d *kernel.Device, outputs kernel.Matrix) float64 {
	residuals, cells := outputs, max(t.cells, 1)
	d.Combine(residuals, 1, outputs, -1, t.targets)
	d.Multiply(residuals, residuals, t.scored, 0)
	loss := d.SumSquares(residuals) / float64(cells)
	d.Combine(outputs, 2/float32(cells), residuals, 0, residuals)
	return loss
}
