package tabgenddpm

import (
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

	noise    []float64 // ε, by hidden cell
	category category

	dOutputs, dDecoded kernel.Matrix
}

var _ train.Task = (*task)(nil)

func newTask(n *network, data encoded.Data) *task {
	return &task{pass: n.newPass(), table: paper.NewTable(n.columns, data)}
}

func (t *task) Gradient(d *kernel.Device, rows []int, key uint64) float64 {
	loss := t.Validation(d, rows, key)
	t.backward(d, t.dOutputs, &t.dDecoded)
	return loss
}

func (t *task) Validation(d *kernel.Device, rows []int, key uint64) float64 {
	batch := t.table.Batch(rows, key)
	if t.Masks {
		t.table.Hide(batch, t.Whole)
	} else {
		t.table.Hide(batch, 1)
	}
	t.maskLabel(batch)
	t.observe(d, batch)
	t.diffuse(batch)
	t.forward(d)
	t.dOutputs.Resize(t.outputs.Rows, t.outputs.Cols)
	d.Zero(t.dOutputs)
	return t.loss(batch)
}

// diffuse draws a step for each row, and takes its hidden cells forward to that step.
func (t *task) diffuse(rows []paper.Row) {
	for i, row := range rows {
		t.stepOf[i] = &t.steps[row.Stream.IntN(len(t.steps))]
	}
	t.noise = nn.Resized(t.noise, cap(t.cells))
	for i, c := range t.cells {
		s, clean, stream := t.stepOf[c.row], rows[c.row].Codes[c.column], rows[c.row].Stream
		levels := t.columns[c.column].Levels
		if levels > 0 {
			t.cells[i].noisy = float64(s.noisedLevel(int(clean), levels, stream))
		} else {
			t.noise[i] = stream.NormFloat64()
			t.cells[i].noisy = s.noisedNumber(float64(clean), t.noise[i])
		}
	}
}

// loss is the mean over hidden cells of a number's squared error in ε, and of a
// category's variational bound, which T times one step's term estimates. It sets dOutputs.
//
//	(Σ (ε_θ − ε)² + T·Σ KL(q(xₜ₋₁ | xₜ, x₀) ‖ p_θ(xₜ₋₁ | xₜ))) / cells
func (t *task) loss(rows []paper.Row) (sum float64) {
	weight := 1 / float64(max(len(t.cells), 1))
	for i, c := range t.cells {
		s, outputs, gradient := t.stepOf[c.row], t.outputsOf(c, t.outputs), t.outputsOf(c, t.dOutputs)
		if t.columns[c.column].Levels == 0 {
			loss, slope := s.numberLoss(c.noisy, float64(outputs[0]), t.noise[i])
			sum += weight * loss
			gradient[0] = float32(weight * slope)
			continue
		}
		bound := weight * float64(len(t.steps))
		t.category.predict(s, outputs, int(c.noisy))
		sum += bound * t.category.divergence(s, int(c.noisy), int(rows[c.row].Codes[c.column]))
		t.category.gradient(s, gradient, bound)
	}
	return sum
}
