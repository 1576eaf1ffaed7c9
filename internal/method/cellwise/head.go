package cellwise

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

const (
	atomVariance     = 1e-6
	leastLogVariance = -10.82 // ln 2·10⁻⁵
	mostLogVariance  = 3
)

// head is one column's predicted distribution, for some rows of a pass. Its
// matrices have a case in each of their columns, so all its arithmetic is lane-wise.
type head struct {
	device  *kernel.Device
	network *network
	column  *column
	rows    []row
	cases   []int32

	input  kernel.Matrix // cases × (width + guided)
	output kernel.Matrix // the column's outputs, then its spikes' places
	// weights are the chances of each level or component, given the cell's noisy value.
	weights kernel.Matrix
	// logEvidence is the log of what was divided out to make them sum to 1.
	logEvidence []float32

	prior    kernel.Mixture // of a number, before its noisy value
	y, noise []float32      // that value, and σ²
	// The mean and deviation of its guess.
	centre, unit, logUnit []float32

	search quantileSearch
}

// mixtureRows splits a number's outputs. Its Gaussians come before its atoms and echoes,
// which have only a logit. A Gaussian's log variance is twice its spread.
func (n *network) mixtureRows(c *column) (logits, spreads, means span) {
	rows := 0
	logits = extend(&rows, n.Components+c.spikes())
	spreads = extend(&rows, n.Components)
	return logits, spreads, extend(&rows, logits.size())
}

func rowsOf(m kernel.Matrix, s span) kernel.Matrix { return m.Slice(s.start, s.end) }

// predict sets the head to column j of the pass's cases.
func (h *head) predict(d *kernel.Device, n *network, p *pass, j int) {
	c, cases := &n.columns[j], p.cases[j]
	h.device, h.network, h.column, h.rows, h.cases = d, n, c, p.rows, cases
	h.input.Resize(len(cases), n.heads.Value.Cols)
	for i, row := range cases {
		input := h.input.Row(i)
		copy(input, p.last.Output.Row(int(row)))
		copy(input[n.Width:], p.rows[row].guess.mean)
	}
	h.output.Resize(c.outputs.size()+c.spikes(), len(cases))
	learned := h.output.Slice(0, c.outputs.size())
	d.MatMul(learned, rowsOf(n.heads.Value, c.outputs), h.input, kernel.TransposeB|kernel.Exact)
	d.AddColumn(learned, n.offsets.Value.Row(0)[c.outputs.start:c.outputs.end])

	h.logEvidence = nn.Resized(h.logEvidence, len(cases))
	if c.Scale == nil {
		h.weighLevels()
	} else {
		h.followGuesses()
		h.buildMixture()
		h.weighComponents()
	}
}

// weighLevels sets weights to softmax(output + 2y/σ²).
func (h *head) weighLevels() {
	logits := h.output.Slice(0, len(h.column.Counts))
	if h.column.curve.Cols > 0 {
		bend := h.output.Slice(logits.Rows, h.output.Rows)
		h.bendToGuesses(bend)
		h.device.MatMul(logits, h.column.curve, bend, kernel.Accumulate|kernel.Exact)
	}
	h.weights.Resize(logits.Rows, logits.Cols)
	for i, at := range h.cases {
		if r := &h.rows[at]; r.sigma != infinite {
			gain := evidenceGain(r.sigma)
			for level, y := range r.noisy[h.column.noisy.start:h.column.noisy.end] {
				h.output.Data[level*h.output.Stride+i] += gain * y
			}
		}
	}
	h.device.Copy(h.weights, logits)
	h.device.SoftmaxColumns(h.weights, h.logEvidence)
}

func (h *head) buildMixture() {
	d, gaussians := h.device, h.network.Components
	logits, spreads, means := h.network.mixtureRows(h.column)
	h.prior.Logit, h.prior.Mean = rowsOf(h.output, logits), rowsOf(h.output, means)
	h.prior.Variance.Resize(logits.size(), len(h.cases))
	variance, spread := h.prior.Variance.Slice(0, gaussians), rowsOf(h.output, spreads)
	d.Combine(variance, 1, spread, 1, spread)
	d.Clamp(variance, variance, leastLogVariance, mostLogVariance)
	d.Exp(variance, variance)
	for a, place := range h.column.atoms {
		fill(h.prior.Mean.Row(gaussians+a), place)
	}
	for k := gaussians; k < logits.size(); k++ {
		fill(h.prior.Variance.Row(k), atomVariance)
	}
	h.placeEchoes()
}

// weighComponents sets weights ∝ πₖ N(y; μₖ, sₖ²+σ²).
func (h *head) weighComponents() {
	h.y, h.noise = nn.Resized(h.y, len(h.cases)), nn.Resized(h.noise, len(h.cases))
	for i, at := range h.cases {
		r := &h.rows[at]
		h.y[i], h.noise[i] = 0, r.sigma*r.sigma
		if r.sigma != infinite {
			h.y[i] = r.noisy[h.column.noisy.start]
		}
	}
	h.weights.Resize(h.prior.Logit.Rows, len(h.cases))
	h.device.MixturePosterior(h.weights, h.logEvidence, h.prior, h.y, h.noise)
}

// component returns a case's component k, given its noisy value:
//
//	mean μ + s²/(s²+σ²)·(y − μ),  variance s²σ²/(s²+σ²)
func (h *head) component(k, i int) (mean, variance float32) {
	mean, variance = at(h.prior.Mean, k, i), at(h.prior.Variance, k, i)
	trust := variance / (variance + h.noise[i])
	return mean + trust*(h.y[i]-mean), trust * h.noise[i]
}

// spike returns the value of a case's component k, unless that is a Gaussian.
func (h *head) spike(k, i int) (value float64, ok bool) {
	c := h.column
	switch k -= h.network.Components; {
	case k < 0:
		return 0, false
	case k < len(c.atoms):
		return c.Scale.Values[c.Scale.Atoms[k]], true
	}
	value, _ = c.Echoes[k-len(c.atoms)].in(&h.rows[h.cases[i]])
	return c.valid(value), true
}

// denoise sets a case's coordinates to E[x | y].
func (h *head) denoise(clean []float32, i int) {
	if h.column.Scale == nil {
		for level := range clean {
			clean[level] = oneHotSize * at(h.weights, level, i)
		}
		return
	}
	clean[0] = 0
	for k := range h.weights.Rows {
		mean, _ := h.component(k, i)
		clean[0] += at(h.weights, k, i) * mean
	}
}

func at(m kernel.Matrix, row, column int) float32 { return m.Data[row*m.Stride+column] }

func fill(values []float32, value float32) {
	for i := range values {
		values[i] = value
	}
}
