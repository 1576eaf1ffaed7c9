package main

// Registers are virtual: each machine assigns real ones once a routine is complete.
type (
	word int // a 64-bit integer or pointer; zero is "none"
	vec  int // a vector of 32-bit lanes
	mask int // one truth value for each lane
)

// address is base + index + offset, in bytes.
type address struct {
	base, index word
	offset      int
}

// tail describes the ragged last vector of a row.
type tail struct {
	count word // of lanes in use, at least one and not all
	inUse mask
}

type operation int

// Operations on two vectors. opMin and opMax keep a NaN in their first operand. The zips interleave
// the low or high halves of each 128 bits.
const (
	opAdd operation = iota
	opSub
	opMul
	opDiv
	opMin
	opMax
	opAnd
	opOr
	opXor
	opAddInt
	opZipLow
	opZipHigh
)

// Operations on one vector.
const (
	opMove operation = iota + opZipHigh + 1
	opSqrt
	opToFloat
)

// machine is all that an instruction set must provide. Everything else is written once, in program.
type machine interface {
	lanes() int
	// begin starts a routine, and returns the address of its operands.
	begin(name string) word
	end()
	assembly() ([]byte, error)

	label(name string)
	jumpIfBelow(w word, limit int, label string)
	jumpUnlessBelow(w word, limit int, label string)

	newWord(value int) word
	loadWord(from address) word
	loadIndex(from address) word // 32 bits
	copyWord(w word) word
	addConstant(dst word, n int)
	addWord(dst, w word, scale int) // dst += w·scale, for a scale of 1, 2, 4 or 8
	mulWord(dst, w word)

	constants(offset int) address
	prefetch(from address)
	// load and store move a whole vector if t is nil. Lanes past a tail load as zero.
	load(from address, t *tail) vec
	store(to address, v vec, t *tail)
	loadQuarters(from []address) vec // 128 bits from each address
	broadcast(from address) vec
	storeFirst(to address, v vec)

	newVec() vec
	zero() vec
	binary(op operation, dst, a, b vec)
	unary(op operation, dst, a vec)
	shift(a vec, left int) vec // negative shifts right, filling with zeros
	addProduct(dst, a, b vec)  // dst += a·b, rounded once
	// loadFactor reads one value for addScaled alone, which is cheaper than a broadcast on some machines.
	loadFactor(from address) vec
	addScaled(dst, a, factor vec)
	less(a, b vec) mask // false for NaN
	choose(m mask, ifTrue, ifFalse vec) vec
	total(v vec) vec // the sum of the lanes, in every lane
}
