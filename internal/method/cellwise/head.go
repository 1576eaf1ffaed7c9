package cellwise

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
)

const (
	spikeVariance    = 1e-6
	leastLogVariance = -10.82 // ln 2·10⁻⁵
	mostLogVariance  = 3
)

// head is the last layer for one column, and the distribution that it gives for some rows of a pass.
type head struct {
	method.Distribution

	device  *kernel.Device
	network *network
	column  *column
	rows    []row
	cases   []int32

	input  kernel.Matrix // cases × (width + the copula's size)
	output kernel.Matrix // the column's outputs, then its spikes' scores, with a case in each column
	// logEvidence is the log of what was divided out to make the weights sum to 1.
	logEvidence []float32
	// The mean and deviation that the copula predicts for each case.
	centre, unit, logUnit []float32
}

// mixtureRows splits a number's outputs. Its Gaussians come before its atoms and echoes, which have only a logit.
func (n *network) mixtureRows(c *column) (logits, logDeviations, means span) {
	rows := 0
	logits = extend(&rows, n.Components+c.spikes())
	logDeviations = extend(&rows, n.Components)
	means = extend(&rows, logits.size())
	return logits, logDeviations, means
}

func rowsOf(m kernel.Matrix, s span) kernel.Matrix { return m.Slice(s.start, s.end) }

// predict sets the head to column j of the pass's cases.
func (h *head) predict(d *kernel.Device, n *network, p *pass, j int) {
	c := &n.columns[j]
	h.device, h.network, h.column = d, n, c
	h.rows, h.cases = p.rows, p.cases[j]
	h.Domain, h.Gaussians = &c.Domain, n.Components
	h.logEvidence = nn.Resized(h.logEvidence, len(h.cases))
	h.project(p)
	if c.Scale == nil {
		h.weighLevels()
	} else {
		h.scaleByCopula()
		h.buildMixture()
		h.weighComponents()
	}
}

// project sets output = W·[trunk, the copula's means] + b.
func (h *head) project(p *pass) {
	n, outputs := h.network, h.column.outputs
	h.input.Resize(len(h.cases), n.heads.Value.Cols)
	for i, row := range h.cases {
		input := h.input.Row(i)
		copy(input, p.last.Output.Row(int(row)))
		copy(input[n.Width:], p.rows[row].copula.mean)
	}
	h.output.Resize(outputs.size()+h.column.spikes(), len(h.cases))
	learned := h.output.Slice(0, outputs.size())
	h.device.MatMul(learned, rowsOf(n.heads.Value, outputs), h.input, kernel.TransposeB|kernel.Exact)
	h.device.AddColumn(learned, n.offsets.Value.Row(0)[outputs.start:outputs.end])
}

// weighLevels sets the chance of each level l, whose normal score is zₗ. Only ordered levels have a and b.
//
//	w = softmax(outputₗ + 2a·zₗ + b·zₗ²/2 + ln p(y | l))
func (h *head) weighLevels() {
	logits := h.output.Slice(0, len(h.Counts))
	if h.column.basis.Cols > 0 {
		coefficients := h.output.Slice(logits.Rows, h.output.Rows)
		h.addCopulaRatio(coefficients)
		h.device.MatMul(logits, h.column.basis, coefficients, kernel.Accumulate|kernel.Exact)
	}
	h.addNoisedLevels(logits)
	h.Weights.Resize(logits.Rows, logits.Cols)
	h.device.Copy(h.Weights, logits)
	h.device.SoftmaxColumns(h.Weights, h.logEvidence)
}

// buildMixture sets each component's mean and variance. A Gaussian has s² = exp(clamp(2 ln s)).
func (h *head) buildMixture() {
	d := h.device
	logits, logDeviations, means := h.network.mixtureRows(h.column)
	h.Mean = rowsOf(h.output, means)
	h.Variance.Resize(logits.size(), len(h.cases))
	variance, logDeviation := h.Variance.Slice(0, h.Gaussians), rowsOf(h.output, logDeviations)
	d.Combine(variance, 1, logDeviation, 1, logDeviation)
	d.Clamp(variance, variance, leastLogVariance, mostLogVariance)
	d.Exp(variance, variance)
	for a, score := range h.column.atoms {
		fill(h.Mean.Row(h.Gaussians+a), score)
	}
	for k := h.Gaussians; k < logits.size(); k++ {
		fill(h.Variance.Row(k), spikeVariance)
	}
	h.placeEchoes()
}

// prior is a number's mixture before its noisy value is seen, with π = softmax(Logit).
func (h *head) prior() kernel.Mixture {
	return kernel.Mixture{Logit: h.output.Slice(0, h.Mean.Rows), Mean: h.Mean, Variance: h.Variance}
}

// weighComponents applies Bayes' rule, which at σ = ∞ leaves w = π:
//
//	wₖ ∝ πₖ N(y; μₖ, sₖ²+σ²)
func (h *head) weighComponents() {
	h.readNoisedNumbers()
	h.Weights.Resize(h.Mean.Rows, len(h.cases))
	h.device.MixturePosterior(h.Weights, h.logEvidence, h.prior(), h.Y, h.Noise)
}

func fill(values []float32, value float32) {
	for i := range values {
		values[i] = value
	}
}
