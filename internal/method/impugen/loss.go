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
	pass
	table *paper.Table
	pairs []paper.Row // each row of the batch, twice
	// Encoded rows: the output that would denoise exactly, and 1 where that is scored.
	targets, scored kernel.Matrix
}

var _ train.Task = (*task)(nil)

func newTask(n *network, data encoded.Data) *task {
	return &task{
		pass:  pass{network: n, tapes: make([]nn.AdaptiveTape, n.Blocks)},
		table: paper.NewTable(n.columns, data),
	}
}

func (t *task) Gradient(d *kernel.Device, rows []int, key uint64) float64 {
	loss := t.Validation(d, rows, key)
	t.backward(d)
	return loss
}

// Validation takes half of the rows, each with the noise ε and with −ε. At a low σ the target is
// mostly ε itself, which no network can predict, and which so cancels in a pair's gradient.
func (t *task) Validation(d *kernel.Device, rows []int, key uint64) float64 {
	batch := t.table.Batch(rows[:(len(rows)+1)/2], key)
	if !t.literal() {
		t.table.Hide(batch, t.Whole)
	}
	t.pairs = t.pairs[:0]
	for _, row := range batch {
		t.pairs = append(t.pairs, row, row)
	}
	t.observe(d, t.pairs)
	t.targets.Resize(len(t.pairs), t.columns.Size())
	t.scored.Resize(len(t.pairs), t.columns.Size())
	d.Zero(t.targets)
	d.Zero(t.scored)
	cells := 0
	for i, row := range batch {
		noise := row.Stream.Uint64()
		cells += t.perturb(2*i, noise, +1) + t.perturb(2*i+1, noise, -1)
	}
	t.forward(d)
	return t.scoreMatching(d, max(cells, 1))
}

// scores reports whether a cell counts in the loss.
func (t *task) scores(state paper.State) bool {
	return state == paper.Hidden || t.literal() && state == paper.Visible
}

// perturb gives the network x = x₀ ± σε, where a key decides σ and ε, and returns the count of scored cells.
func (t *task) perturb(i int, key uint64, sign float32) (cells int) {
	row := t.pairs[i]
	row.Stream.Reset(key)
	sigma := edm.TrainingSigma(row.Stream.NormFloat64())
	factors := edm.Precondition(sigma)
	nn.Sinusoids(t.levels.Row(i), factors.Noise)
	noisy, targets := t.noisy.Row(i), t.targets.Row(i)
	for j, state := range row.States {
		c, scored := &t.columns[j], float32(0)
		if t.scores(state) {
			addClean(c, targets, row.Codes[j])
			cells++
			scored = 1
		}
		for k := c.Start; k < c.End && t.noised(state); k++ {
			clean := targets[k]
			x := clean + sign*sigma*row.Stream.Normal()
			noisy[k] = factors.In * x
			targets[k] = factors.Target(x, clean)
			t.scored.Row(i)[k] = scored
		}
	}
	t.listNoisyBins(i, factors)
	return cells
}

// scoreMatching is the masked denoising loss of section 3.2, in EDM's form and for each scored cell:
//
//	λ(σ)·‖(D(x, σ | x_obs, m) − x₀) ⊙ scored‖²
//
// It replaces the outputs by their gradient.
func (t *task) scoreMatching(d *kernel.Device, cells int) float64 {
	residuals := t.outputs
	d.Combine(residuals, 1, t.outputs, -1, t.targets)
	d.Multiply(residuals, residuals, t.scored, 0)
	loss := d.SumSquares(residuals) / float64(cells)
	d.Combine(t.outputs, 2/float32(cells), residuals, 0, residuals)
	return loss
}
