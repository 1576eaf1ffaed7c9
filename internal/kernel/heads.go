package kernel

// A head holds one case in each column and one component in each row, so these operations work
// lane by lane. Heads are small, and run on the calling thread.

// Mixture is a Gaussian mixture in each column. The logits need not be normalised.
type Mixture struct {
	Logit, Mean, Variance Matrix
}

// SoftmaxColumns replaces each column of x by its softmax, and sets logSum[j] = ln Σₖ exp x[k][j].
// An entry of −∞ becomes zero.
func (d *Device) SoftmaxColumns(x Matrix, logSum []float32) {
	d.call.over(0, x, repeated(logSum, x)).run(d.set.softmaxColumns)
	if x.Rows == 0 {
		fill(logSum[:x.Cols], negativeInfinity)
	}
}

// MixturePosterior sets w to the components' weights given y, seen through noise of that variance.
//
//	wₖ ∝ exp(Logitₖ) N(y; Meanₖ, Varianceₖ+noise),  logDensity = ln Σₖ exp(Logitₖ) N(y; …)
//
// w may be m.Logit, but no other input.
func (d *Device) MixturePosterior(w Matrix, logDensity []float32, m Mixture, y, noise []float32) {
	d.call.over(0, w, m.Logit, m.Mean, m.Variance, repeated(y, w), repeated(noise, w), repeated(logDensity, w)).
		run(d.set.mixturePosterior)
	if w.Rows == 0 {
		fill(logDensity[:w.Cols], negativeInfinity)
	}
}

// MixtureGradient adds scale·∂logDensity/∂(Logit, Mean, ln Variance) to g, given MixturePosterior's w.
func (d *Device) MixtureGradient(g Mixture, w Matrix, m Mixture, y, noise, scale []float32) {
	d.call.over(0, g.Logit, g.Mean, g.Variance, w, m.Mean, m.Variance, repeated(y, w), repeated(noise, w), repeated(scale, w)).
		run(d.set.mixtureGradient)
}

// MixtureCDF sets cdf = Σₖ wₖ Φ((at − meanₖ)·invDeviationₖ), to about 10⁻⁶.
func (d *Device) MixtureCDF(cdf []float32, w, mean, invDeviation Matrix, at []float32) {
	d.call.over(0, w, mean, invDeviation, repeated(at, w), repeated(cdf, w)).run(d.set.mixtureCDF)
	if w.Rows == 0 {
		clear(cdf[:w.Cols])
	}
}

func fill(v []float32, value float32) {
	for i := range v {
		v[i] = value
	}
}
