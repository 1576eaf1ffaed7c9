package kernel

import "math"

const (
	lowestPeak     = -1e38 // keeps a column of −∞ from giving NaN
	largestSquare  = 1e37  // keeps a far-away value from giving −∞ in every component
	smallestWeight = 1e-22
	logRootTwoPi   = 0.918938533204673
)

// exponentiate replaces column j of matrix 0 by exp(x − peak), and returns the peak.
func (o *operands) exponentiate(j int) float32 {
	peak := float32(lowestPeak)
	for k := range o.rows {
		peak = max(peak, *o.at(0, k, j))
	}
	for k := range o.rows {
		*o.at(0, k, j) = flushedExp(*o.at(0, k, j) - peak)
	}
	return peak
}

// normalise scales column j of matrix 0 to sum to one, and returns the logarithm of its former sum.
func (o *operands) normalise(j int) float32 {
	var total float32
	for k := range o.rows {
		total += *o.at(0, k, j)
	}
	for k := range o.rows {
		*o.at(0, k, j) = flushed(*o.at(0, k, j)/max(total, smallestNormal), smallestWeight)
	}
	return flushedLog(total)
}

func softmaxColumnsGo(o *operands) {
	logSum := o.row(1, 0)
	for j := range logSum {
		logSum[j] = o.exponentiate(j) + o.normalise(j)
	}
}

// mixturePosteriorGo keeps the factor 1/√t out of the exponent, which saves a logarithm a component.
func mixturePosteriorGo(o *operands) {
	const w, logit, mean, variance = 0, 1, 2, 3
	y, noise, logDensity := o.row(4, 0), o.row(5, 0), o.row(6, 0)
	for j := range y {
		for k := range o.rows {
			gap, t := y[j]-*o.at(mean, k, j), *o.at(variance, k, j)+noise[j]
			*o.at(w, k, j) = *o.at(logit, k, j) - min(gap*gap/t, largestSquare)/2
		}
		peak := o.exponentiate(j)
		for k := range o.rows {
			*o.at(w, k, j) /= sqrt(*o.at(variance, k, j) + noise[j])
		}
		logDensity[j] = peak + o.normalise(j) - logRootTwoPi
	}
}

func mixtureGradientGo(o *operands) {
	y, noise, scale := o.row(6, 0), o.row(7, 0), o.row(8, 0)
	for k := range o.rows {
		dLogit, dMean, dLogVariance, mean, variance := o.row(0, k), o.row(1, k), o.row(2, k), o.row(4, k), o.row(5, k)
		for j, w := range o.row(3, k) {
			weight, gap, t := scale[j]*w, y[j]-mean[j], variance[j]+noise[j]
			pull := weight * gap / t
			dLogit[j] += weight
			dMean[j] += pull
			dLogVariance[j] += (pull*gap - weight) * (variance[j] / t / 2)
		}
	}
}

func mixtureCDFGo(o *operands) {
	const w, mean, invDeviation = 0, 1, 2
	cdf := o.row(4, 0)
	for j, at := range o.row(3, 0) {
		total := 0.0
		for k := range o.rows {
			z := (at - *o.at(mean, k, j)) * *o.at(invDeviation, k, j)
			total += float64(*o.at(w, k, j)) * math.Erfc(-float64(z)/math.Sqrt2) / 2
		}
		cdf[j] = float32(total)
	}
}
