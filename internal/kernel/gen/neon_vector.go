package main

// encoding is an instruction that Go's assembler lacks: its bits with every register zero, and how
// ARM's manual spells it. The destination goes in bits 0–4, and the sources in bits 5–9 and 16–20.
type encoding struct {
	bits     uint32
	spelling string
}

const threeFloats, twoFloats = " v%d.4s, v%d.4s, v%d.4s", " v%d.4s, v%d.4s"

var (
	neonEncodings = map[operation]encoding{
		opAdd:     {0x4e20d400, "fadd" + threeFloats},
		opSub:     {0x4ea0d400, "fsub" + threeFloats},
		opMul:     {0x6e20dc00, "fmul" + threeFloats},
		opDiv:     {0x6e20fc00, "fdiv" + threeFloats},
		opMin:     {0x4ea0f400, "fmin" + threeFloats},
		opMax:     {0x4e20f400, "fmax" + threeFloats},
		opSqrt:    {0x6ea1f800, "fsqrt" + twoFloats},
		opToFloat: {0x4e21d800, "scvtf" + twoFloats},
	}
	neonGreater   = encoding{0x6ea0e400, "fcmgt" + threeFloats}
	neonAddPairs  = encoding{0x6e20d400, "faddp" + threeFloats}
	neonAddScaled = encoding{0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[0]"}
)

const threeBytes, threeWords = " V%d.B16, V%d.B16, V%d.B16", " V%d.S4, V%d.S4, V%d.S4"

var neonMnemonics = map[operation]string{
	opAnd:     "VAND" + threeBytes,
	opOr:      "VORR" + threeBytes,
	opXor:     "VEOR" + threeBytes,
	opAddInt:  "VADD" + threeWords,
	opZipLow:  "VZIP1" + threeWords,
	opZipHigh: "VZIP2" + threeWords,
	opMove:    "VMOV V%d.B16, V%d.B16",
}

func (m *neon) encode(e encoding, registers ...any) {
	m.lines = append(m.lines, line{bits: e.bits, format: e.spelling, arguments: registers})
}

func (m *neon) newVec() vec {
	m.registers++
	return vec(m.registers)
}

// compute emits a line whose last argument is a new vector.
func (m *neon) compute(format string, arguments ...any) vec {
	dst := m.newVec()
	m.emit(format, append(arguments, dst)...)
	return dst
}

func (m *neon) binary(op operation, dst, a, b vec) {
	if e, ok := neonEncodings[op]; ok {
		m.encode(e, dst, a, b)
	} else {
		m.emit(neonMnemonics[op], b, a, dst)
	}
}

func (m *neon) unary(op operation, dst, a vec) {
	if e, ok := neonEncodings[op]; ok {
		m.encode(e, dst, a)
	} else {
		m.emit(neonMnemonics[op], a, dst)
	}
}

// load takes a tail of one, two or three lanes by testing the bits of its count.
func (m *neon) load(from address, t *tail) vec {
	if t == nil {
		return m.compute("FMOVQ %d(R%d), F%d", from.offset, m.indexed(from))
	}
	pointer := m.pointer(from)
	dst := m.compute("FMOVS (R%d), F%d", pointer)
	m.emit("TBZ $1, R%d, 5(PC)", t.count)
	m.emit("FMOVD (R%d), F%d", pointer, dst)
	m.emit("TBZ $0, R%d, 3(PC)", t.count)
	m.emit("VLD1 (R%d), V%d.S[2]", m.pointer(address{base: pointer, offset: 8}), dst)
	return dst
}

func (m *neon) store(to address, v vec, t *tail) {
	if t == nil {
		m.emit("FMOVQ F%d, %d(R%d)", v, to.offset, m.indexed(to))
		return
	}
	pointer := m.pointer(to)
	m.storeFirst(address{base: pointer}, v)
	m.emit("TBZ $1, R%d, 5(PC)", t.count)
	m.emit("FMOVD F%d, (R%d)", v, pointer)
	m.emit("TBZ $0, R%d, 3(PC)", t.count)
	m.emit("VST1 V%d.S[2], (R%d)", v, m.pointer(address{base: pointer, offset: 8}))
}

func (m *neon) loadQuarters(from []address) vec { return m.load(from[0], nil) }
func (m *neon) broadcast(from address) vec {
	return m.compute("VLD1R (R%d), [V%d.S4]", m.pointer(from))
}
func (m *neon) storeFirst(to address, v vec) {
	m.emit("FMOVS F%d, %d(R%d)", v, to.offset, m.indexed(to))
}
func (m *neon) zero() vec                    { return m.compute("VMOVI $0, V%d.B16") }
func (m *neon) addProduct(dst, a, b vec)     { m.emit("VFMLA"+threeWords, b, a, dst) }
func (m *neon) addScaled(dst, a, factor vec) { m.encode(neonAddScaled, dst, a, factor) }

func (m *neon) loadFactor(from address) vec {
	return m.compute("FMOVS %d(R%d), F%d", from.offset, m.indexed(from))
}

func (m *neon) shift(a vec, left int) vec {
	if left < 0 {
		return m.compute("VUSHR $%d, V%d.S4, V%d.S4", -left, a)
	}
	return m.compute("VSHL $%d, V%d.S4, V%d.S4", left, a)
}

func (m *neon) less(a, b vec) mask {
	dst := m.newVec()
	m.encode(neonGreater, dst, b, a)
	return mask(dst)
}

func (m *neon) choose(where mask, ifTrue, ifFalse vec) vec {
	dst := m.compute(neonMnemonics[opMove], vec(where))
	m.emit("VBSL"+threeBytes, ifFalse, ifTrue, dst)
	return dst
}

func (m *neon) total(v vec) vec {
	dst := m.newVec()
	m.encode(neonAddPairs, dst, v, v)
	m.encode(neonAddPairs, dst, dst, dst)
	return dst
}
