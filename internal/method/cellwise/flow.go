package cellwise

import (
	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/nn"
)

// flow noises a row's gaps, and denoises them from a high σ to a low one.
type flow struct {
	sampler
	solver edm.Solver
	sigmas []float32
	x      []float32 // rows × noisy coordinates
}

// begin loads the rows with x = 0.
func (f *flow) begin(cells encoded.Cells, wanted []bool) {
	f.load(cells, wanted)
	f.selectGaps()
	for i, gaps := range f.gaps {
		for _, j := range gaps {
			f.pass.rows[i].states[j] = noised
		}
	}
	f.x = nn.Resized(f.x, len(f.gaps)*f.sizes.noisy)
	clear(f.x)
}

func (f *flow) coordinates(x []float32, row, j int) []float32 {
	place := f.columns[j].noisy
	return x[row*f.sizes.noisy:][place.start:place.end]
}

func (f *flow) runAt(x []float32, sigma float32) {
	for i := range f.pass.rows {
		f.pass.rows[i].sigma, f.pass.rows[i].noisy = sigma, x[i*f.sizes.noisy:]
	}
	f.run()
}

// Denoise implements edm.Denoiser. Coordinates that are not gaps stay at zero.
func (f *flow) Denoise(clean, x []float32, sigma float32) {
	f.runAt(x, sigma)
	clear(clean)
	for j := range f.eachHead {
		for i, row := range f.head.cases {
			f.head.denoise(f.coordinates(clean, int(row), j), i)
		}
	}
}

// finish gives each gap the value that choose makes of its posterior at the last σ.
func (f *flow) finish(cells encoded.Cells, choose func(i, row int) float64) {
	f.runAt(f.x, f.sigmas[len(f.sigmas)-1])
	for j := range f.eachHead {
		for i, row := range f.head.cases {
			cells.Row(f.origins[row])[j] = choose(i, int(row))
		}
	}
}

// zeroStart solves the flow from x = 0, which in one dimension ends at the median.
type zeroStart struct{ flow }

func newZeroStart(n *network) *zeroStart {
	return &zeroStart{flow{sampler: newSampler(n), sigmas: zeroStartLevels()}}
}

func zeroStartLevels() []float32 { return edm.Karras(18, 40, 0.01) }

func (f *zeroStart) Fill(cells encoded.Cells, wanted []bool, _ []uint64) {
	f.begin(cells, wanted)
	f.solver.Heun(f, f.x, f.sigmas)
	f.finish(cells, func(i, _ int) float64 {
		c := f.head.column
		if c.Scale == nil {
			return c.LevelValue(f.head.Likeliest(i))
		}
		var z [1]float32
		f.head.denoise(z[:], i)
		return c.NumberAt(z[0])
	})
}

// flowSampler starts from noise. It renews part of that at each step, since the plain flow keeps the errors
// of a high σ, where the network learns least. It draws the last step from the posterior, whose mean would fall between atoms.
type flowSampler struct{ flow }

func newFlowSampler(n *network) *flowSampler {
	return &flowSampler{flow{sampler: newSampler(n), sigmas: drawingLevels()}}
}

func drawingLevels() []float32 { return append([]float32{40}, edm.Geometric(23, 6, 0.03)...) }

func (f *flowSampler) Fill(cells encoded.Cells, wanted []bool, keys []uint64) {
	f.begin(cells, wanted)
	f.seed(keys)
	f.Perturb(f.x, f.sigmas[0])
	f.solver.Multistep(f, f.x, f.sigmas)
	f.finish(cells, func(i, row int) float64 { return f.head.Draw(i, f.streams[row]) })
}

// Perturb implements edm.Diffusion, with each row's own stream.
func (f *flowSampler) Perturb(x []float32, deviation float32) {
	for i, gaps := range f.gaps {
		for _, j := range gaps {
			cell := f.coordinates(x, i, int(j))
			for k := range cell {
				cell[k] += deviation * f.streams[i].Normal()
			}
		}
	}
}
