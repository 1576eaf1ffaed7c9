package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instruction = func(...operand.Op)

func (m *x86) newVec() vec {
	if m.wide {
		return vec(m.keep(m.c.ZMM()))
	}
	return vec(m.keep(m.c.YMM()))
}

// compute writes an instruction whose last operand is a new vector.
func (m *x86) compute(emit instruction, sources ...operand.Op) vec {
	dst := m.newVec()
	emit(append(sources, m.registers[dst])...)
	return dst
}

func (m *x86) firstQuarter(v vec) reg.Register { return m.registers[v].(reg.Vec).AsX() }

func (m *x86) load(from address, t *tail) vec {
	if t == nil {
		return m.compute(m.c.VMOVUPS, m.memory(from))
	}
	dst := m.newVec()
	if m.wide {
		m.c.VMOVUPS_Z(m.memory(from), m.registers[t.inUse], m.registers[dst])
	} else {
		m.c.VMASKMOVPS(m.memory(from), m.registers[t.inUse], m.registers[dst])
	}
	return dst
}

func (m *x86) store(to address, v vec, t *tail) {
	switch {
	case t == nil:
		m.c.VMOVUPS(m.registers[v], m.memory(to))
	case m.wide:
		m.c.VMOVUPS(m.registers[v], m.registers[t.inUse], m.memory(to))
	default:
		m.c.VMASKMOVPS(m.registers[v], m.registers[t.inUse], m.memory(to))
	}
}

func (m *x86) loadQuarters(from []address) vec {
	dst := m.newVec()
	whole := m.registers[dst]
	if m.wide {
		m.c.VBROADCASTF32X4(m.memory(from[0]), whole)
		for q := 1; q < len(from); q++ {
			m.c.VINSERTF32X4(operand.U8(q), m.memory(from[q]), whole, whole)
		}
	} else {
		m.c.VBROADCASTF128(m.memory(from[0]), whole)
		m.c.VINSERTF128(operand.U8(1), m.memory(from[1]), whole, whole)
	}
	return dst
}

func (m *x86) broadcast(from address) vec   { return m.compute(m.c.VBROADCASTSS, m.memory(from)) }
func (m *x86) loadFactor(from address) vec  { return m.broadcast(from) }
func (m *x86) storeFirst(to address, v vec) { m.c.VMOVSS(m.firstQuarter(v), m.memory(to)) }
func (m *x86) addScaled(dst, a, factor vec) { m.addProduct(dst, a, factor) }

func (m *x86) addProduct(dst, a, b vec) {
	m.c.VFMADD231PS(m.registers[b], m.registers[a], m.registers[dst])
}

func (m *x86) zero() vec {
	dst := m.newVec()
	m.binary(opXor, dst, dst, dst)
	return dst
}

func (m *x86) binary(op operation, dst, a, b vec) {
	if op == opMin || op == opMax {
		a, b = b, a // x86 returns the second operand when either is NaN
	}
	map[operation]instruction{
		opAdd: m.c.VADDPS, opSub: m.c.VSUBPS, opMul: m.c.VMULPS, opDiv: m.c.VDIVPS,
		opMin: m.c.VMINPS, opMax: m.c.VMAXPS, opAnd: m.c.VANDPS, opOr: m.c.VORPS, opXor: m.c.VXORPS,
		opAddInt: m.c.VPADDD, opZipLow: m.c.VUNPCKLPS, opZipHigh: m.c.VUNPCKHPS,
	}[op](m.registers[b], m.registers[a], m.registers[dst])
}

func (m *x86) unary(op operation, dst, a vec) {
	map[operation]instruction{
		opMove: m.c.VMOVAPS, opSqrt: m.c.VSQRTPS, opToFloat: m.c.VCVTDQ2PS,
	}[op](m.registers[a], m.registers[dst])
}

func (m *x86) shift(a vec, left int) vec {
	if left < 0 {
		return m.compute(m.c.VPSRLD, operand.U8(-left), m.registers[a])
	}
	return m.compute(m.c.VPSLLD, operand.U8(left), m.registers[a])
}

func (m *x86) less(a, b vec) mask {
	const orderedLess = operand.U8(0x11)
	var dst reg.Register = m.c.YMM()
	if m.wide {
		dst = m.c.K()
	}
	m.c.VCMPPS(orderedLess, m.registers[b], m.registers[a], dst)
	return mask(m.keep(dst))
}

func (m *x86) choose(where mask, ifTrue, ifFalse vec) vec {
	dst := m.newVec()
	if m.wide {
		m.unary(opMove, dst, ifFalse)
		m.c.VMOVAPS(m.registers[ifTrue], m.registers[where], m.registers[dst])
	} else {
		m.c.VBLENDVPS(m.registers[where], m.registers[ifTrue], m.registers[ifFalse], m.registers[dst])
	}
	return dst
}

// total adds each lane to its partner half a vector away, then a quarter away, and so on.
func (m *x86) total(v vec) vec {
	const swapHalves, swapNeighbours = operand.U8(0x4e), operand.U8(0xb1)
	add := func(partner vec) { v = m.compute(m.c.VADDPS, m.registers[partner], m.registers[v]) }
	if m.wide {
		add(m.compute(m.c.VSHUFF32X4, swapHalves, m.registers[v], m.registers[v]))
		add(m.compute(m.c.VSHUFF32X4, swapNeighbours, m.registers[v], m.registers[v]))
	} else {
		add(m.compute(m.c.VPERMPD, swapHalves, m.registers[v]))
	}
	add(m.compute(m.c.VPERMILPS, swapHalves, m.registers[v]))
	add(m.compute(m.c.VPERMILPS, swapNeighbours, m.registers[v]))
	return v
}
