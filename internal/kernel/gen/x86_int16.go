package main

import "github.com/mmcloughlin/avo/operand"

// The kernel package's quantise.go explains these.
const (
	quantisedNorm = 32767
	leastSquares  = 1e-24
)

// quantised is AVX2 for factors that hold two 16-bit integers in each lane.
type quantised struct{ *x86 }

func (m quantised) addScaled(dst, a, factor vec) {
	m.binary(opAddInt, dst, dst, m.compute(m.c.VPMADDWD, m.registers[factor], m.registers[a]))
}

func quantisedProduct(p *program) {
	p.machine = quantised{p.machine.(*x86)}
	product(p)
}

// applyUnits turns whole sums into floats. The addresses are those of the word after each factor's last pair.
func (p *program) applyUnits(sums [][]vec, rows, panels []address, vectors int) {
	for i, row := range rows {
		unit := p.broadcast(row)
		for j, sum := range sums[i] {
			both := p.mul(unit, p.load(p.next(panels[j/vectors], j%vectors), p.tail)) // first, so that aᵀa is symmetric
			p.unary(opToFloat, sum, sum)
			p.binary(opMul, sum, sum, both)
		}
	}
}

const pairs, firstHalf, secondHalf, units matrix = 0, 1, 2, 3

// pair holds round(low·scale) and round(high·scale) in the halves of each lane.
func (p *program) pair(low, high, scale, rounder vec) vec {
	const oddHalves = operand.U8(0xaa)
	m := p.machine.(*x86)
	low, high = p.plusProduct(p.clone(rounder), low, scale), p.plusProduct(p.clone(rounder), high, scale)
	m.c.VPBLENDW(oddHalves, m.registers[p.shift(high, 16)], m.registers[low], m.registers[low])
	return low
}

// rounder leaves an integer in the low bits of a float to which it is added.
const rounder = 0x1.8p23

func (p *program) unit(squares vec) vec { return p.mul(p.sqrt(squares), p.number(1.0/quantisedNorm)) }

func (p *program) addSquare(sum, x vec) { p.addProduct(sum, x, x) }

// quantiseRows finds every row's unit before it rounds any, so that the square roots of several overlap.
func quantiseRows(p *program) {
	least := p.number(leastSquares / float64(2*p.lanes()))
	p.eachRow([]matrix{firstHalf, secondHalf, units}, func() {
		sums := []vec{p.clone(least), p.clone(least)}
		p.eachGroup([]int{2, 1}, func(vectors int) {
			for k, half := range []matrix{firstHalf, secondHalf} {
				for _, x := range p.loadGroup(p.here(half), vectors) {
					p.addSquare(sums[k], x)
				}
			}
		})
		p.storeFirst(p.here(units), p.unit(p.total(p.add(sums[0], sums[1]))))
	})
	constant := p.number(rounder)
	p.eachRow(first(4), func() {
		scale := p.inverse(p.broadcast(p.here(units)))
		p.eachGroup([]int{2, 1}, func(vectors int) { p.storePairs(vectors, []vec{scale, scale}, constant) })
	})
}

func (p *program) storePairs(vectors int, scales []vec, constant vec) {
	lows, highs := p.loadGroup(p.here(firstHalf), vectors), p.loadGroup(p.here(secondHalf), vectors)
	for i := range lows {
		lows[i] = p.pair(lows[i], highs[i], scales[i], constant)
	}
	p.storeGroup(p.here(pairs), lows)
}

func quantiseColumns(p *program) {
	constant := p.number(rounder)
	p.eachGroup([]int{2, 1}, func(vectors int) {
		sums := make([]vec, 2*vectors)
		for i := range sums {
			sums[i] = p.number(leastSquares / 2)
		}
		p.eachRow([]matrix{firstHalf, secondHalf}, func() {
			for i, x := range append(p.loadGroup(p.here(firstHalf), vectors), p.loadGroup(p.here(secondHalf), vectors)...) {
				p.addSquare(sums[i], x)
			}
		})
		found, scales := make([]vec, vectors), make([]vec, vectors)
		for i := range found {
			found[i] = p.unit(p.add(sums[i], sums[vectors+i]))
			scales[i] = p.inverse(found[i])
		}
		p.storeGroup(p.here(units), found)
		p.eachRow(first(3), func() { p.storePairs(vectors, scales, constant) })
	})
}
