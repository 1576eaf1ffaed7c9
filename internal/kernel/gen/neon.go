package main

import (
	"bytes"
	"fmt"
	"math/bits"
)

// neon is Advanced SIMD on arm64. avo has no such target, so it assigns its own registers.
type neon struct {
	text      bytes.Buffer
	err       error
	lines     []line
	registers int
	table     word
}

func (m *neon) lanes() int { return 4 }

func (m *neon) begin(name string) word {
	fmt.Fprintf(&m.text, "\n// func %s(o *operands)\nTEXT ·%[1]s(SB), NOSPLIT, $0-8\n", name)
	m.lines = nil
	m.table = m.define("MOVD $constants<>(SB), R%d")
	return m.define("MOVD o+0(FP), R%d")
}

func (m *neon) end() {
	m.emit("RET")
	if err := assignRegisters(m.lines); err != nil {
		m.err = err
	}
	for _, l := range m.lines {
		m.text.WriteString(l.String())
	}
}

func (m *neon) assembly() ([]byte, error) {
	return append([]byte(header+"#include \"textflag.h\"\n"), m.text.Bytes()...), m.err
}

// emit adds a line. Each word or vec among its arguments prints as a register's number.
func (m *neon) emit(format string, arguments ...any) {
	m.lines = append(m.lines, line{format: format, arguments: arguments})
}

// define emits a line whose last argument is a new word.
func (m *neon) define(format string, arguments ...any) word {
	m.registers++
	m.emit(format, append(arguments, word(m.registers))...)
	return word(m.registers)
}

func (m *neon) label(name string) { m.lines = append(m.lines, line{label: name}) }

func (m *neon) jump(condition string, w word, limit int, label string) {
	m.emit("CMP $%d, R%d", limit, w)
	m.lines = append(m.lines, line{format: condition + " " + label, target: label})
}

func (m *neon) jumpIfBelow(w word, limit int, label string)     { m.jump("BLT", w, limit, label) }
func (m *neon) jumpUnlessBelow(w word, limit int, label string) { m.jump("BGE", w, limit, label) }

// indexed returns a's base plus its index, which leaves the offset to the instruction.
func (m *neon) indexed(a address) word {
	if a.index == 0 {
		return a.base
	}
	return m.define("ADD R%d, R%d, R%d", a.index, a.base)
}

// pointer returns the whole address, for instructions that take no offset.
func (m *neon) pointer(a address) word {
	if a.offset == 0 {
		return m.indexed(a)
	}
	return m.define("ADD $%d, R%d, R%d", a.offset, m.indexed(a))
}

func (m *neon) constants(offset int) address { return address{base: m.table, offset: offset} }
func (m *neon) prefetch(from address) {
	m.emit("PRFM %d(R%d), PLDL1KEEP", from.offset, m.indexed(from))
}
func (m *neon) newWord(value int) word { return m.define("MOVD $%d, R%d", value) }
func (m *neon) copyWord(w word) word   { return m.define("MOVD R%d, R%d", w) }
func (m *neon) mulWord(dst, w word)    { m.emit("MUL R%d, R%d", w, dst) }

func (m *neon) loadWord(from address) word {
	return m.define("MOVD %d(R%d), R%d", from.offset, m.indexed(from))
}

func (m *neon) loadIndex(from address) word {
	return m.define("MOVW %d(R%d), R%d", from.offset, m.indexed(from))
}

func (m *neon) addConstant(dst word, n int) {
	if n < 0 {
		m.emit("SUB $%d, R%d", -n, dst)
	} else {
		m.emit("ADD $%d, R%d", n, dst)
	}
}

func (m *neon) addWord(dst, w word, scale int) {
	m.emit("ADD R%d<<%d, R%d", w, bits.TrailingZeros(uint(scale)), dst)
}
