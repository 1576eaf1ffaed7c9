package kernel

import (
	"math"
	"testing"
)

func TestSoftmaxOfLargeAndInfiniteLogits(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		x, logSum := column(1000, negativeInfinity, 1001), []float32{0}
		d.SoftmaxColumns(x, logSum)
		requireNear(t, "the first weight", x.Data[0], 1/(1+math.E), 1e-7)
		requireNear(t, "the weight of −∞", x.Data[1], 0, 0)
		requireNear(t, "logSum", logSum[0], 1000+math.Log(1+math.E), 1e-7)

		x = column(negativeInfinity, negativeInfinity)
		d.SoftmaxColumns(x, logSum)
		requireNear(t, "a weight when all are −∞", x.Data[0], 0, 0)
		requireNear(t, "logSum when all are −∞", logSum[0], math.Inf(-1), 0)
	})
}

func TestPosteriorOverTheWholeRangeOfVariances(t *testing.T) {
	m := Mixture{column(0.3, -1, 2, negativeInfinity), column(0.5, -1, 2, 0), column(1e-6, 0.7, 1e12, 1)}
	eachDevice(t, func(t *testing.T, d *Device) {
		w, logDensity := NewMatrix(4, 1), []float32{0}
		for _, y := range []float32{0.5, 0.503, -2, 9, 1e4, 1e9} {
			for _, noise := range []float32{0, 1e-4, 1, 1e12} {
				d.MixturePosterior(w, logDensity, m, []float32{y}, []float32{noise})
				terms, want := logTerms(m, y, noise)
				requireNear(t, "logDensity", logDensity[0], want, 2e-6)
				requireNear(t, "the sum of weights", sum(w.Data), 1, 1e-6)
				for k, term := range terms {
					requireNear(t, "a weight", w.Data[k], math.Exp(term-want), 2e-6)
				}
			}
		}
		d.MixturePosterior(w, logDensity, m, []float32{1e30}, []float32{0})
		requireNear(t, "the sum of weights when squares overflow", sum(w.Data), 1, 1e-6)
	})
}

// logTerms returns ln(exp(Logit)·N(y; Mean, Variance+noise)) for each component, and for their sum.
func logTerms(m Mixture, y, noise float32) (terms []float64, logSum float64) {
	logSum = -math.MaxFloat64
	for k, logit := range m.Logit.Data {
		gap, t := float64(y)-float64(m.Mean.Data[k]), float64(m.Variance.Data[k])+float64(noise)
		term := float64(logit) - gap*gap/t/2 - math.Log(2*math.Pi*t)/2
		terms = append(terms, term)
		logSum = max(logSum, term) + math.Log1p(math.Exp(-math.Abs(logSum-term)))
	}
	return terms, logSum
}

func TestMixtureGradientMatchesFiniteDifferences(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		logVariance, w := column(-1, 0.2, 1), NewMatrix(3, 1)
		m := Mixture{column(0.3, -1, 0.5), column(0.5, -1, 2), NewMatrix(3, 1)}
		g := Mixture{NewMatrix(3, 1), NewMatrix(3, 1), NewMatrix(3, 1)}
		y, noise, scale, logDensity := []float32{-0.2}, []float32{0.3}, []float32{-2}, []float32{0}
		loss := func() float32 {
			d.Exp(m.Variance, logVariance)
			d.MixturePosterior(w, logDensity, m, y, noise)
			return scale[0] * logDensity[0]
		}
		loss()
		d.MixtureGradient(g, w, m, y, noise, scale)
		requireSlopes(t, "a logit's slope", g.Logit, m.Logit, loss)
		requireSlopes(t, "a mean's slope", g.Mean, m.Mean, loss)
		requireSlopes(t, "a log variance's slope", g.Variance, logVariance, loss)
	})
}

func TestCDFIsAccurate(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		cdf := []float32{0}
		points := []float32{negativeInfinity, -1e30, 1, 1e30, -negativeInfinity}
		for at := float32(-4); at < 6; at += 0.013 {
			points = append(points, at)
		}
		for _, at := range points {
			d.MixtureCDF(cdf, column(1), column(1), column(2), []float32{at})
			requireNear(t, "the CDF", cdf[0], math.Erfc(-2*(float64(at)-1)/math.Sqrt2)/2, 4e-7)
		}
	})
}
