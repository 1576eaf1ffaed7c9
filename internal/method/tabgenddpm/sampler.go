package tabgenddpm

import (
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/paper"
)

// cellsAtOnce is about what keeps a decoder's tapes in the cache.
const cellsAtOnce = 512

// ancestral draws the hidden cells from the prior, and takes them back through every step.
type ancestral struct {
	pass
	device   *kernel.Device
	category category
}

func newSampler(n *network) method.Sampler {
	return n.columns.Sampler(&ancestral{pass: n.newPass(), device: kernel.NewDevice(1)}, max(cellsAtOnce/len(n.columns), 2))
}

// Draw implements paper.Drawer.
func (a *ancestral) Draw(rows []paper.Row) {
	if !a.Masks {
		a.hideVisible(rows)
	}
	a.denoise(a.drawLabels(rows))
}

func (a *ancestral) denoise(rows []paper.Row) {
	if len(rows) == 0 {
		return
	}
	a.observe(a.device, rows)
	a.drawPrior(rows)
	for t := len(a.steps) - 1; t >= 0; t-- {
		a.stepBack(&a.steps[t], rows)
	}
	for _, c := range a.cells {
		rows[c.row].Codes[c.column] = float32(c.noisy)
	}
}

// hideVisible suits variant I, whose encoder has seen no value but the label.
func (a *ancestral) hideVisible(rows []paper.Row) {
	for _, row := range rows {
		for j, state := range row.States {
			if state == paper.Visible && a.columns[j].Role == encoded.Value && j != a.label {
				row.States[j] = paper.Hidden
			}
		}
	}
}

// drawPrior draws x_T: standard normal for a number, and uniform for a category.
func (a *ancestral) drawPrior(rows []paper.Row) {
	for i, c := range a.cells {
		levels, stream := a.columns[c.column].Levels, rows[c.row].Stream
		if levels > 0 {
			a.cells[i].noisy = float64(stream.IntN(levels))
		} else {
			a.cells[i].noisy = stream.NormFloat64()
		}
	}
}

// stepBack draws xₜ₋₁ from p_θ(xₜ₋₁ | xₜ, the visible cells).
func (a *ancestral) stepBack(s *step, rows []paper.Row) {
	for i := range rows {
		a.stepOf[i] = s
	}
	a.forward(a.device)
	for i, c := range a.cells {
		outputs, stream := a.outputsOf(c, a.outputs), rows[c.row].Stream
		if a.columns[c.column].Levels > 0 {
			a.category.predict(s, outputs, int(c.noisy))
			a.cells[i].noisy = float64(a.category.draw(stream.Float64()))
		} else {
			a.cells[i].noisy = s.previousNumber(c.noisy, float64(outputs[0]), stream.NormFloat64())
		}
	}
}
