package cellwise

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// scorer is a head with the buffers of its loss: the negative log posterior of the true value.
type scorer struct {
	head
	gradient kernel.Matrix // of the head's output

	truth, zero, logTruth []float32
	scale, negated        []float32
	truthWeights          kernel.Matrix
	logVarianceGradient   kernel.Matrix
}

// newScorer has room for so many outputs, inputs and cases.
func newScorer(outputs, inputs, cases int) *scorer {
	s := new(scorer)
	s.input = kernel.NewMatrix(cases, inputs)
	for _, m := range []*kernel.Matrix{&s.output, &s.weights, &s.prior.Variance, &s.gradient, &s.truthWeights, &s.logVarianceGradient} {
		*m = kernel.NewMatrix(outputs, cases)
	}
	for _, v := range []*[]float32{&s.logEvidence, &s.centre, &s.unit, &s.logUnit, &s.y, &s.noise, &s.truth, &s.zero, &s.logTruth, &s.scale, &s.negated} {
		*v = make([]float32, cases)
	}
	return s
}

// score returns the loss of column j, with each case scaled by its row's weight, and sets gradient.
func (s *scorer) score(rows []row, j int, weights []float32) float64 {
	s.scale = s.scale[:0]
	for _, at := range s.cases {
		s.scale = append(s.scale, weights[at])
	}
	s.gradient.Resize(s.output.Rows, s.output.Cols)
	s.logTruth = nn.Resized(s.logTruth, len(s.cases))
	if s.column.Scale == nil {
		s.scoreLevels(rows, j)
	} else {
		s.scoreNumbers(rows, j)
	}
	var loss float64
	for i, scale := range s.scale {
		loss += float64(scale * (s.logEvidence[i] - s.logTruth[i]))
	}
	return loss
}

// scoreLevels is the cross-entropy, whose gradient is the chances less the one-hot.
func (s *scorer) scoreLevels(rows []row, j int) {
	logits := s.gradient.Slice(0, s.weights.Rows)
	repeated := kernel.Matrix{Rows: logits.Rows, Cols: len(s.scale), Data: s.scale}
	s.device.Multiply(logits, s.weights, repeated, 0)
	for i, row := range s.cases {
		level := int(rows[row].cells[j].level)
		s.logTruth[i] = at(s.output, level, i)
		s.gradient.Row(level)[i] -= s.scale[i]
	}
	if s.column.curve.Cols > 0 {
		s.device.MatMul(s.gradient.Slice(logits.Rows, s.gradient.Rows), s.column.curve, logits, kernel.TransposeA|kernel.Exact)
	}
}

// scoreNumbers is, up to a constant,
//
//	ln Σ πₖ N(y; μₖ, sₖ²+σ²) − ln Σ πₖ N(z; μₖ, sₖ²)
func (s *scorer) scoreNumbers(rows []row, j int) {
	d := s.device
	s.truth, s.zero, s.negated = s.truth[:0], s.zero[:0], s.negated[:0]
	for i, row := range s.cases {
		s.truth, s.zero, s.negated = append(s.truth, rows[row].cells[j].z), append(s.zero, 0), append(s.negated, -s.scale[i])
	}
	s.truthWeights.Resize(s.weights.Rows, s.weights.Cols)
	d.MixturePosterior(s.truthWeights, s.logTruth, s.prior, s.truth, s.zero)

	logits, spreads, means := s.network.mixtureRows(s.column)
	s.logVarianceGradient.Resize(s.weights.Rows, s.weights.Cols)
	d.Zero(s.gradient)
	d.Zero(s.logVarianceGradient)
	gradient := kernel.Mixture{Logit: rowsOf(s.gradient, logits), Mean: rowsOf(s.gradient, means), Variance: s.logVarianceGradient}
	d.MixtureGradient(gradient, s.weights, s.prior, s.y, s.noise, s.scale)
	d.MixtureGradient(gradient, s.truthWeights, s.prior, s.truth, s.zero, s.negated)
	for k := range spreads.size() {
		from, to := s.logVarianceGradient.Row(k), s.gradient.Row(spreads.start+k)
		for i, spread := range s.output.Row(spreads.start + k) {
			if spread > leastLogVariance/2 && spread < mostLogVariance/2.0 {
				to[i] = 2 * from[i]
			}
		}
	}
	for k := range s.followers {
		mean := kernel.Vector(gradient.Mean.Row(k))
		d.Multiply(mean, mean, kernel.Vector(s.unit), 0)
	}
	for i, noise := range s.noise {
		if noise == infiniteVariance {
			s.logEvidence[i] -= logFlatDensity
		}
	}
}

// At σ = ∞ the first term of a number's loss should drop out, but for this constant: ln N(0; 0, σ²).
const (
	infiniteVariance = float32(infinite) * infinite
	logFlatDensity   = -14.734449
)

// backward sets the gradients of the column's weights, and that of each case's view of the trunk.
func (s *scorer) backward(trunkGradient kernel.Matrix) {
	d, n, outputs := s.device, s.network, s.column.outputs
	learned := s.gradient.Slice(0, outputs.size())
	d.MatMul(rowsOf(n.heads.Gradient, outputs), learned, s.input, 0)
	d.SumColumns(n.offsets.Gradient.Row(0)[outputs.start:outputs.end], learned)
	d.MatMul(trunkGradient, learned, rowsOf(n.heads.Value, outputs).Columns(0, n.Width), kernel.TransposeA)
}
