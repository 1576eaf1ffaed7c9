package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// constantTable holds the 32-bit constants of one assembly file, after the lane numbers.
type constantTable []uint32

func newConstantTable(lanes int) *constantTable {
	table := make(constantTable, lanes)
	for i := range table {
		table[i] = uint32(i)
	}
	return &table
}

func (t *constantTable) offset(bits uint32) int {
	if !slices.Contains(*t, bits) {
		*t = append(*t, bits)
	}
	return 4 * slices.Index(*t, bits)
}

func (t *constantTable) assembly() []byte {
	text := bytes.NewBufferString("\n")
	for i, bits := range *t {
		fmt.Fprintf(text, "DATA constants<>+%d(SB)/4, $0x%08x\n", 4*i, bits)
	}
	fmt.Fprintf(text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*len(*t))
	return text.Bytes()
}

func (p *program) bits(bits uint32) vec { return p.broadcast(p.constants(p.table.offset(bits))) }

func (p *program) number(x float64) vec { return p.bits(math.Float32bits(float32(x))) }

func (p *program) laneNumbers() vec { return p.load(p.constants(0), nil) }

func (p *program) apply(op operation, a, b vec) vec {
	dst := p.newVec()
	p.binary(op, dst, a, b)
	return dst
}

func (p *program) applyOne(op operation, a vec) vec {
	dst := p.newVec()
	p.unary(op, dst, a)
	return dst
}

func (p *program) add(a, b vec) vec    { return p.apply(opAdd, a, b) }
func (p *program) sub(a, b vec) vec    { return p.apply(opSub, a, b) }
func (p *program) mul(a, b vec) vec    { return p.apply(opMul, a, b) }
func (p *program) div(a, b vec) vec    { return p.apply(opDiv, a, b) }
func (p *program) min(a, b vec) vec    { return p.apply(opMin, a, b) }
func (p *program) max(a, b vec) vec    { return p.apply(opMax, a, b) }
func (p *program) and(a, b vec) vec    { return p.apply(opAnd, a, b) }
func (p *program) or(a, b vec) vec     { return p.apply(opOr, a, b) }
func (p *program) addInt(a, b vec) vec { return p.apply(opAddInt, a, b) }
func (p *program) clone(a vec) vec     { return p.applyOne(opMove, a) }
func (p *program) sqrt(a vec) vec      { return p.applyOne(opSqrt, a) }
func (p *program) toFloat(a vec) vec   { return p.applyOne(opToFloat, a) }
func (p *program) abs(a vec) vec       { return p.and(a, p.bits(1<<31-1)) }
func (p *program) inverse(a vec) vec   { return p.div(p.number(1), a) }
func (p *program) increase(dst, a vec) { p.binary(opAdd, dst, dst, a) }

// plusProduct adds a·b to sum, and returns it.
func (p *program) plusProduct(sum, a, b vec) vec {
	p.addProduct(sum, a, b)
	return sum
}

// flushed is zero where size < smallest, and x elsewhere.
func (p *program) flushed(x, size vec, smallest float64) vec {
	return p.choose(p.less(size, p.number(smallest)), p.zero(), x)
}

// inUse clears the lanes past the end of the row.
func (p *program) inUse(x vec) vec {
	if p.tail == nil {
		return x
	}
	return p.choose(p.tail.inUse, x, p.zero())
}
