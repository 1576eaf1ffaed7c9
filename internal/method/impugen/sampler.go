package impugen

import (
	"slices"

	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
)

const (
	sigmaMax, sigmaMin = 80, 0.002

	// The deviation of x_T. Algorithm 1, zero-start, has none.
	fromZero, fromNoise = 0, sigmaMax

	rowsAtOnce = 96
)

// reverse is the paper's EDM(x_T; x_obs, m): one deterministic pass of Heun's solver.
type reverse struct {
	pass
	device *kernel.Device
	solver edm.Solver
	sigmas []float32
	start  float32

	x      []float32 // encoded rows
	moving []float32 // 1 for each coordinate of a noised cell
}

func newSampler(n *network, steps int, start float32) method.Sampler {
	return n.columns.Sampler(&reverse{
		pass:   pass{network: n, tapes: make([]nn.AdaptiveTape, 1)},
		device: kernel.NewDevice(1),
		sigmas: noiseLevels(steps),
		start:  start,
	}, rowsAtOnce)
}

func noiseLevels(steps int) []float32 { return append(edm.Karras(steps, sigmaMax, sigmaMin), 0) }

// Draw solves the flow from x_T down to σ = 0, and decodes the hidden cells.
func (r *reverse) Draw(rows []paper.Row) {
	r.observe(r.device, rows)
	r.begin(rows)
	r.solver.Heun(r, r.x, r.sigmas)
	for i, row := range rows {
		for j := range r.columns {
			c := &r.columns[j]
			if row.States[j] == paper.Hidden {
				row.Codes[j] = decode(c, c.Of(r.x[i*r.columns.Size():]))
			}
		}
	}
}

// begin sets x_T ~ N(0, start²) in the noised cells. The others stay at zero throughout.
func (r *reverse) begin(rows []paper.Row) {
	r.x, r.moving = r.x[:0], r.moving[:0]
	for _, row := range rows {
		for j := range r.columns {
			for range r.columns[j].End - r.columns[j].Start {
				var x, moving float32
				if r.noised(row.States[j]) {
					x, moving = r.start*row.Stream.Normal(), 1
				}
				r.x = append(r.x, x)
				r.moving = append(r.moving, moving)
			}
		}
	}
}

// Denoise is D(x, σ) = c_skip·x + c_out·F(c_in·x, c_noise), in the noised cells.
func (r *reverse) Denoise(clean, x []float32, sigma float32) {
	factors, size := edm.Precondition(sigma), r.columns.Size()
	nn.Sinusoids(r.levels.Row(0), factors.Noise)
	for i := range r.noisy.Rows {
		copy(r.levels.Row(i), r.levels.Row(0))
		noisy := r.noisy.Row(i)
		for k, value := range x[i*size:][:size] {
			noisy[k] = factors.In * value
		}
		r.listNoisyBins(i, factors)
	}
	r.forward(r.device)
	for k, output := range r.outputs.Data {
		clean[k] = r.moving[k] * factors.Denoised(x[k], output)
	}
}

// decode returns a number's code, or the level whose coordinate is largest.
func decode(c *paper.Column, x []float32) float32 {
	if c.Levels == 0 {
		return x[0]
	}
	return float32(max(slices.Index(x, slices.Max(x)), 0)) // a NaN has no index
}
