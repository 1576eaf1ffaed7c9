package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dotProduct adds the products of both bfloat16 halves of each lane. Go's assembler lacks it.
const dotProduct = "VDPBF16PS"

// folded is AVX-512 for factors that hold two bfloat16 values in each lane.
type folded struct{ *x86 }

func (m folded) addScaled(dst, a, factor vec) {
	sum, x, y := m.registers[dst], m.registers[a], m.registers[factor]
	m.c.Instruction(&ir.Instruction{
		Opcode:   dotProduct,
		Operands: []operand.Op{y, x, sum},
		Inputs:   []operand.Op{y, x, sum},
		Outputs:  []operand.Op{sum},
		ISA:      []string{"AVX512BF16"},
	})
}

func foldedProduct(p *program) {
	p.machine = folded{p.machine.(*x86)}
	product(p)
}

// encodeDotProducts spells out each dotProduct as EVEX.512.F3.0F38.W0 52 /r, once it has real registers.
func encodeDotProducts(f *ir.Function) error {
	for _, i := range f.Instructions() {
		if i.Opcode != dotProduct {
			continue
		}
		number := func(n int) int { return int(reg.ToPhysical(i.Operands[n].(reg.Register)).PhysicalIndex()) }
		y, x, sum := number(0), number(1), number(2)
		inverted := func(register, bit int) int { return ^register >> bit & 1 }
		prefix := 0x62 |
			(inverted(sum, 3)<<7|inverted(y, 4)<<6|inverted(y, 3)<<5|inverted(sum, 4)<<4|0x02)<<8 |
			(^x&15<<3|0x06)<<16 |
			(0x40|inverted(x, 4)<<3)<<24
		modRM := 0xc0 | sum&7<<3 | y&7
		i.Opcode = fmt.Sprintf("LONG $0x%08x; WORD $0x%02x52 // %s Z%d, Z%d, Z%d", prefix, modRM, dotProduct, y, x, sum)
		i.Operands = nil
	}
	return nil
}
