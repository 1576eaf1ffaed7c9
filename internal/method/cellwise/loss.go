package cellwise

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// scorer is a head with the buffers of its loss.
type scorer struct {
	head
	gradient kernel.Matrix // of the head's output

	// By case:
	truth, logTruth []float32 // a number's true score, and the log of the truth's unnormalised posterior
	scale, negated  []float32 // its weight in the loss, and minus that
	blurs           []float32 // the variance added to each component at the truth

	truthWeights        kernel.Matrix // of the components, given the true score
	logVarianceGradient kernel.Matrix
}

// newScorer has room for so many outputs, inputs and cases.
func newScorer(outputs, inputs, cases int) *scorer {
	s := new(scorer)
	s.input = kernel.NewMatrix(cases, inputs)
	s.Spikes = make([]float64, mostEchoes*cases)
	for _, m := range []*kernel.Matrix{&s.output, &s.Weights, &s.Variance, &s.gradient, &s.truthWeights, &s.logVarianceGradient} {
		*m = kernel.NewMatrix(outputs, cases)
	}
	for _, v := range []*[]float32{&s.logEvidence, &s.centre, &s.unit, &s.logUnit, &s.Y, &s.Noise, &s.truth, &s.blurs, &s.logTruth, &s.scale, &s.negated} {
		*v = make([]float32, cases)
	}
	return s
}

// score sets gradient, and returns the loss of column j. That is the negative log posterior of
// each true value x, given its noisy value y and the rest of its row, times that row's weight:
//
//	Σ weight·(ln p(y) − ln p(x, y))
func (s *scorer) score(j int, weights []float32, blur float32) (loss float64) {
	cases := len(s.cases)
	s.scale, s.negated = s.scale[:cases], s.negated[:cases]
	for i, row := range s.cases {
		s.scale[i], s.negated[i] = weights[row], -weights[row]
	}
	s.logTruth = nn.Resized(s.logTruth, cases)
	s.gradient.Resize(s.output.Rows, cases)
	if s.Scale == nil {
		s.scoreLevels(j)
	} else {
		s.scoreNumbers(j, blur)
		s.mixtureGradient()
		s.outputGradient()
	}
	for i, scale := range s.scale {
		loss += float64(scale * (s.logEvidence[i] - s.logTruth[i]))
	}
	return loss
}

// scoreLevels is the cross-entropy of the true level x, and its gradient:
//
//	L = ln Σ exp(logitₗ) − logitₓ,  ∂L/∂logitₗ = wₗ − [l = x]
func (s *scorer) scoreLevels(j int) {
	logits := s.gradient.Slice(0, s.Weights.Rows)
	repeated := kernel.Matrix{Rows: logits.Rows, Cols: len(s.scale), Data: s.scale}
	s.device.Multiply(logits, s.Weights, repeated, 0)
	for i, row := range s.cases {
		level := int(s.rows[row].cells[j].level)
		s.logTruth[i] = s.output.At(level, i)
		s.gradient.Row(level)[i] -= s.scale[i]
	}
	if s.column.basis.Cols > 0 {
		coefficients := s.gradient.Slice(logits.Rows, s.gradient.Rows)
		s.device.MatMul(coefficients, s.column.basis, logits, kernel.TransposeA|kernel.Exact)
	}
}

// scoreNumbers sets the loss of the true score z, up to a constant. The head has found its first term.
//
//	L = ln Σ πₖ N(y; μₖ, sₖ²+σ²) − ln Σ πₖ N(z; μₖ, sₖ²+blur²)
func (s *scorer) scoreNumbers(j int, blur float32) {
	// At σ = ∞ the first term should drop out, but a finite stand-in leaves ln N(0; 0, σ²).
	const infiniteVariance, logFlatDensity = float32(infinite) * infinite, -14.734449
	s.truth, s.blurs = s.truth[:len(s.cases)], s.blurs[:len(s.cases)]
	for i, row := range s.cases {
		s.truth[i] = s.rows[row].cells[j].z
		s.blurs[i] = blur * blur
		if s.Noise[i] == infiniteVariance {
			s.logEvidence[i] -= logFlatDensity
		}
	}
	s.truthWeights.Resize(s.Weights.Rows, s.Weights.Cols)
	s.device.MixturePosterior(s.truthWeights, s.logTruth, s.prior(), s.truth, s.blurs)
}

// mixtureGradient sets the gradient of that loss by each logit, μ and ln s², one term after the other.
func (s *scorer) mixtureGradient() {
	d, prior := s.device, s.prior()
	logits, _, means := s.network.mixtureRows(s.column)
	s.logVarianceGradient.Resize(s.Weights.Rows, s.Weights.Cols)
	d.Zero(s.gradient)
	d.Zero(s.logVarianceGradient)
	gradient := kernel.Mixture{Logit: rowsOf(s.gradient, logits), Mean: rowsOf(s.gradient, means), Variance: s.logVarianceGradient}
	d.MixtureGradient(gradient, s.Weights, prior, s.Y, s.Noise, s.scale)
	d.MixtureGradient(gradient, s.truthWeights, prior, s.truth, s.blurs, s.negated)
}

// outputGradient takes that gradient back through buildMixture and scaleByCopula:
//
//	∂L/∂ln s = 2·∂L/∂ln s² unless that is clamped,  ∂L/∂(relative μ) = u·∂L/∂μ
func (s *scorer) outputGradient() {
	_, logDeviations, means := s.network.mixtureRows(s.column)
	for k := range logDeviations.size() {
		from, to := s.logVarianceGradient.Row(k), s.gradient.Row(logDeviations.start+k)
		for i, logDeviation := range s.output.Row(logDeviations.start + k) {
			if logDeviation > leastLogVariance/2 && logDeviation < mostLogVariance/2.0 {
				to[i] = 2 * from[i]
			}
		}
	}
	for k := range s.relativeComponents {
		mean := kernel.Vector(s.gradient.Row(means.start + k))
		s.device.Multiply(mean, mean, kernel.Vector(s.unit), 0)
	}
}

// backward sets the gradients of the column's weights, and that of each case's view of the trunk.
// The products are too small to repay rounding.
func (s *scorer) backward(trunkGradient kernel.Matrix) {
	d, n, outputs := s.device, s.network, s.column.outputs
	learned := s.gradient.Slice(0, outputs.size())
	d.MatMul(rowsOf(n.heads.Gradient, outputs), learned, s.input, kernel.Exact)
	d.SumColumns(n.offsets.Gradient.Row(0)[outputs.start:outputs.end], learned)
	d.MatMul(trunkGradient, learned, rowsOf(n.heads.Value, outputs).Columns(0, n.Width), kernel.TransposeA|kernel.Exact)
}
