package kernel

import "math"

// Gaussian is a multivariate normal distribution, which many Conditionals may share.
// Its rows are padded to whole vectors, since a load waits long for a masked store.
type Gaussian struct {
	size       int
	moments    Matrix // the means, then the variances
	covariance Matrix
	observe    routine
}

// NewGaussian copies a mean and a covariance.
func (d *Device) NewGaussian(mean []float32, covariance Matrix) *Gaussian {
	size := len(mean)
	padded := roundUp(size, d.set.lanes)
	g := &Gaussian{size, NewMatrix(2, padded), NewMatrix(size, padded), d.set.observe}
	d.Copy(g.covariance.Columns(0, size), covariance)
	copy(g.moments.Row(0), mean)
	for a := range size {
		g.moments.Row(1)[a] = covariance.At(a, a)
	}
	return g
}

// Conditional is a Gaussian's distribution of each value, given those observed so far.
type Conditional struct {
	Mean, Variance []float32

	prior           *Gaussian
	moments, factor Matrix
	call            *operands
}

// The operands of the observe routine.
const (
	observedMean = iota
	observedVariance
	observedFactor
	observedCovariance // the observed value's row
	observedResult     // the factor's next row
	observedWeights    // the observed value's column of the factor
)

// Reset starts again from a Gaussian, with nothing observed.
func (c *Conditional) Reset(g *Gaussian) {
	if c.prior != g {
		padded := g.moments.Cols
		*c = Conditional{prior: g, moments: NewMatrix(2, padded), factor: NewMatrix(g.size, padded), call: new(operands)}
		c.Mean, c.Variance = c.moments.Row(0)[:g.size], c.moments.Row(1)[:g.size]
		c.call.over(0, c.moments.Slice(0, 1), c.moments.Slice(1, 2)).with(c.factor)
	}
	copy(c.moments.Data, g.moments.Data)
	c.call.depth = 0
}

// Observe conditions on the value x at place v, whose variance counts as at least so much. No place may be
// observed twice. It is one step of a Cholesky factorisation, which for every place a sets
//
//	l = (Σ(v, a) − Σₜ L(t, v)·L(t, a))/sd(v),  mean(a) += l·(x − mean(v))/sd(v),  var(a) −= l²
func (c *Conditional) Observe(v int, x, leastVariance float32) {
	o, inverse := c.call, float32(1/math.Sqrt(float64(max(c.Variance[v], leastVariance))))
	o.scalar[0], o.scalar[1] = inverse, (x-c.Mean[v])*inverse
	o.matrix[observedCovariance].Data = c.prior.covariance.Row(v)
	o.matrix[observedResult].Data = c.factor.Row(o.depth)
	o.matrix[observedWeights].Data = c.factor.Data[v:]
	c.prior.observe(o)
	o.depth++
}

func observeGo(o *operands) {
	inverse, innovation := o.scalar[0], o.scalar[1]
	mean, variance, result := o.row(observedMean, 0), o.row(observedVariance, 0), o.row(observedResult, 0)
	weights := o.matrix[observedWeights].Data
	clear(result)
	for t := range o.depth {
		addScaled(result, weights[t*o.matrix[observedFactor].Stride], o.row(observedFactor, t))
	}
	for a, covariance := range o.row(observedCovariance, 0) {
		l := (covariance - result[a]) * inverse
		result[a] = l
		mean[a] += l * innovation
		variance[a] -= l * l
	}
}
