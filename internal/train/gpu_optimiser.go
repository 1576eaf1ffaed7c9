package train

import (
	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// gpuOptimiser takes the steps of an [Optimiser] on the GPU.
type gpuOptimiser struct {
	device *cuda.Device
	adam   kernel.Adam

	nextRates []cuda.Rates // the host's side of rates
	rates     cuda.Matrix
	squares   cuda.Matrix // of all gradients
	parts     cuda.Matrix // of that sum, with a row for each parameter

	sums, adams, clears []cuda.Operation
	muons               []*gpuMuon

	// Each is a whole step. They differ in whether Muon makes its whiteners.
	fresh, stale *cuda.Graph
}

func newGPUOptimiser(t *nn.Trace, params *nn.Params, residents nn.Residents, plan Plan, squares cuda.Matrix) *gpuOptimiser {
	d := t.Device
	o := &gpuOptimiser{device: d, adam: plan.adam(), squares: squares, parts: d.NewMatrix(len(params.List), cuda.MostSumParts, cuda.Float32)}
	o.nextRates, o.rates = cuda.Records[cuda.Rates](t.Feed, 1)
	for k, param := range params.List {
		r := residents[param]
		o.sums = append(o.sums, cuda.Sum{Parts: o.parts.Row(k).Columns(0, cuda.SumParts(r.Value)), X: r.Gradient, Squared: 1})
		if plan.takesMuon(param) {
			o.muons = append(o.muons, newGPUMuon(o, r, muonSize(param)))
			continue
		}
		o.adams = append(o.adams, cuda.AdamW{
			Value: r.Value, Rounded: r.Rounded, Mean: o.newState(r.Value), Square: o.newState(r.Value),
			Gradient: r.Gradient, Squares: squares, Rates: o.rates,
			Beta1: o.adam.Beta1, Beta2: o.adam.Beta2, Decay: decayOf(param, plan.Decay), RateScale: param.RateScale,
		})
	}
	return o
}

// newState returns a matrix that a fresh optimiser has cleared.
func (o *gpuOptimiser) newState(like cuda.Matrix) cuda.Matrix {
	state := o.device.NewLike(like)
	o.clears = append(o.clears, cuda.Copy{To: state})
	return state
}

// compile takes a program that sets the gradients.
func (o *gpuOptimiser) compile(gradients cuda.Program) {
	p := gradients.Then(o.sums...).Then(cuda.Sum{Parts: o.squares, X: o.parts}).Then(o.adams...)
	o.fresh = o.device.Compile(o.withMuons(p, true))
	o.stale = o.device.Compile(o.withMuons(p, false))
}

// withMuons runs the matrices side by side, so that each operation is one launch for all of them.
func (o *gpuOptimiser) withMuons(p cuda.Program, fresh bool) cuda.Program {
	var stages [][]cuda.Operation
	for _, m := range o.muons {
		for k, operation := range m.update(fresh) {
			if k == len(stages) {
				stages = append(stages, nil)
			}
			stages[k] = append(stages[k], operation)
		}
	}
	for _, stage := range stages {
		p = p.Then(stage...)
	}
	return p
}

// prepare writes the next step's rates to the feed, and returns its graph.
func (o *gpuOptimiser) prepare(rate float32) *cuda.Graph {
	o.adam.Step++
	o.adam.Rate = rate
	adamRate, epsilon := o.adam.Corrected()
	o.nextRates[0] = cuda.Rates{Rate: rate, AdamRate: adamRate, AdamEpsilon: epsilon}
	if makesWhitener(o.adam.Step) {
		return o.fresh
	}
	return o.stale
}
