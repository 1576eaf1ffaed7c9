package main

const (
	lowestPeak     = -1e38
	largestSquare  = 1e37
	smallestWeight = 1e-22
	logRootTwoPi   = 0.918938533204673
)

// columnPeak returns the largest term down the current columns.
func (p *program) columnPeak(matrices []matrix, term func() vec) vec {
	peak := p.number(lowestPeak)
	p.eachRow(matrices, func() { p.binary(opMax, peak, peak, term()) })
	return peak
}

// normalise writes weight/Σweight down the current columns of matrix 0, and returns ln Σweight.
func (p *program) normalise(matrices []matrix, weight func() vec) vec {
	sum := p.zero()
	p.eachRow(matrices, func() {
		w := weight()
		p.set(0, w)
		p.increase(sum, w)
	})
	scale := p.inverse(p.max(sum, p.number(smallestNormal)))
	p.eachRow(first(1), func() {
		w := p.mul(p.get(0), scale)
		p.set(0, p.flushed(w, w, smallestWeight))
	})
	return p.log(sum)
}

func softmaxColumns(p *program) {
	const x, logSum = 0, 1
	p.eachVector(func() {
		peak := p.columnPeak(first(1), func() vec { return p.get(x) })
		rest := p.normalise(first(1), func() vec { return p.exp(p.sub(p.get(x), peak)) })
		p.set(logSum, p.add(peak, rest))
	})
}

func mixturePosterior(p *program) {
	const w, logit, mean, variance, y, noise, logDensity = 0, 1, 2, 3, 4, 5, 6
	p.eachVector(func() {
		seen, added := p.get(y), p.get(noise)
		spread := func() vec { return p.add(p.get(variance), added) }
		peak := p.columnPeak(first(4), func() vec {
			distance := p.min(p.div(p.square(p.sub(seen, p.get(mean))), spread()), p.number(largestSquare))
			exponent := p.plusProduct(p.get(logit), distance, p.number(-0.5))
			p.set(w, exponent)
			return exponent
		})
		rest := p.normalise([]matrix{w, variance}, func() vec {
			return p.div(p.exp(p.sub(p.get(w), peak)), p.sqrt(spread()))
		})
		p.set(logDensity, p.sub(p.add(peak, rest), p.number(logRootTwoPi)))
	})
}

func mixtureGradient(p *program) {
	const dLogit, dMean, dLogVariance, w, mean, variance, y, noise, scale = 0, 1, 2, 3, 4, 5, 6, 7, 8
	p.eachVector(func() {
		seen, added, factor := p.get(y), p.get(noise), p.get(scale)
		p.eachRow(first(6), func() {
			weight, gap, own := p.mul(factor, p.get(w)), p.sub(seen, p.get(mean)), p.get(variance)
			precision := p.inverse(p.add(own, added))
			pull := p.mul(p.mul(gap, precision), weight)
			halfShare := p.mul(p.mul(own, precision), p.number(0.5))
			p.set(dLogit, p.add(p.get(dLogit), weight))
			p.set(dMean, p.add(p.get(dMean), pull))
			p.set(dLogVariance, p.plusProduct(p.get(dLogVariance), p.sub(p.mul(pull, gap), weight), halfShare))
		})
	})
}

func mixtureCDF(p *program) {
	const w, mean, invDeviation, at, cdf = 0, 1, 2, 3, 4
	p.eachVector(func() {
		point, sum := p.get(at), p.zero()
		p.eachRow(first(3), func() {
			z := p.mul(p.sub(point, p.get(mean)), p.get(invDeviation))
			p.addProduct(sum, p.normalCDF(z), p.get(w))
		})
		p.set(cdf, sum)
	})
}
