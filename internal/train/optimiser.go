package train

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// Optimiser takes steps with AdamW, and with Muon where the plan asks for it.
type Optimiser struct {
	params  []*nn.Param
	muons   []*muon
	adams   []adamW
	step    kernel.Adam
	squares []float64 // of each parameter's gradient
}

// adamW is a strip of a parameter's rows, so that threads can share a large one.
type adamW struct {
	value, gradient, mean, square kernel.Matrix
	param                         *nn.Param
}

const stripRows = 256

// NewOptimiser returns an optimiser with no momentum yet.
func NewOptimiser(params *nn.Params, plan Plan) *Optimiser {
	o := &Optimiser{params: params.List, step: kernel.Adam{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, Decay: plan.Decay}}
	o.squares = make([]float64, len(o.params))
	for _, param := range params.List {
		if plan.Muon && param.Role == nn.Hidden {
			o.muons = append(o.muons, newMuon(param))
			continue
		}
		for start := 0; start < param.Value.Rows; start += stripRows {
			end, cols := min(start+stripRows, param.Value.Rows), param.Value.Cols
			o.adams = append(o.adams, adamW{param.Value.Slice(start, end), param.Gradient.Slice(start, end),
				kernel.NewMatrix(end-start, cols), kernel.NewMatrix(end-start, cols), param})
		}
	}
	// The longest tasks go first, so that threads finish together.
	slices.SortStableFunc(o.muons, func(a, b *muon) int { return cmp.Compare(len(b.momentum.Data), len(a.momentum.Data)) })
	return o
}

// Step moves the weights along their gradients, clipped to norm 1. It reports
// false, and moves nothing, if a gradient is not finite.
func (o *Optimiser) Step(d *kernel.Device, rate float32) bool {
	d.Each(len(o.params), squaresJob{o})
	squares := floats.Sum(o.squares)
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return false
	}
	o.step.Step++
	o.step.Rate = rate
	o.step.GradientScale = float32(min(1, 1/(math.Sqrt(squares)+1e-6)))
	d.Each(len(o.muons)+len(o.adams), o)
	return true
}

type squaresJob struct{ *Optimiser }

func (o squaresJob) Run(task int, d *kernel.Device) {
	o.squares[task] = d.SumSquares(o.params[task].Gradient)
}

// Run updates one parameter. It makes the Optimiser a kernel.Job.
func (o *Optimiser) Run(task int, d *kernel.Device) {
	if task < len(o.muons) {
		o.muons[task].update(d, o.step)
		return
	}
	adam, step := o.adams[task-len(o.muons)], o.step
	step.Rate *= adam.param.RateScale
	if adam.param.Role == nn.Offset {
		step.Decay = 0
	}
	d.AdamW(adam.value, adam.gradient, adam.mean, adam.square, step)
}
