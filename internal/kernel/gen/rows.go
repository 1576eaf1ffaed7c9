package main

const normEpsilon = 1e-5

// rowSum returns the sum of term along the current row, in every lane.
func (p *program) rowSum(term func() vec) vec {
	sum := p.zero()
	p.eachVector(func() { p.increase(sum, term()) })
	return p.total(sum)
}

func (p *program) square(x vec) vec { return p.mul(x, x) }

func addColumn(p *program) {
	p.eachRow(first(2), func() {
		term := p.broadcast(p.here(1))
		p.eachVector(func() { p.set(0, p.add(p.get(0), term)) })
	})
}

func sumRows(p *program) {
	p.eachGroup([]int{4, 1}, func(vectors int) {
		sums := p.zeros(vectors)
		p.eachRow(first(1), func() { p.increaseGroup(sums, p.here(0)) })
		p.storeGroup(p.here(1), sums)
	})
}

func sumColumns(p *program) {
	p.eachRow(first(2), func() {
		p.storeFirst(p.here(1), p.rowSum(func() vec { return p.get(0) }))
	})
}

func sumSquares(p *program) {
	p.eachRow(first(2), func() {
		p.storeFirst(p.here(1), p.rowSum(func() vec { return p.square(p.get(0)) }))
	})
}

func layerNorm(p *program) {
	const y, x, invDeviation = 0, 1, 2
	count := p.scalar(0)
	p.eachRow(first(3), func() {
		mean := p.div(p.rowSum(func() vec { return p.get(x) }), count)
		centred := func() vec { return p.sub(p.get(x), mean) }
		variance := p.div(p.rowSum(func() vec { return p.square(p.inUse(centred())) }), count)
		scale := p.inverse(p.sqrt(p.add(variance, p.number(normEpsilon))))
		p.eachVector(func() { p.set(y, p.mul(centred(), scale)) })
		p.storeFirst(p.here(invDeviation), scale)
	})
}

func layerNormBackward(p *program) {
	const dx, dy, y, invDeviation = 0, 1, 2, 3
	count := p.scalar(0)
	p.eachRow(first(4), func() {
		sum, dot := p.zero(), p.zero()
		p.eachVector(func() {
			gradient := p.get(dy)
			p.increase(sum, gradient)
			p.addProduct(dot, gradient, p.get(y))
		})
		mean, projection := p.div(p.total(sum), count), p.div(p.total(dot), count)
		scale := p.broadcast(p.here(invDeviation))
		p.eachVector(func() {
			p.put(dx, p.mul(scale, p.sub(p.get(dy), p.plusProduct(p.clone(mean), p.get(y), projection))))
		})
	})
}
