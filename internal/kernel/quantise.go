package kernel

// AVX2 multiplies twice as many 16-bit integers as floats. So avx2int16 divides each vector x along a factor's depth
// by a unit of its own, and rounds it:
//
//	unit = √(Σx² + 10⁻²⁴) / 32767
//
// Each then has a norm of about 2¹⁵ at most, so by Cauchy and Schwarz no sum of products overflows 32 bits.
// Word k holds elements k and k+⌈depth/2⌉. The unit follows the last pair, as a float, and moves with its vector.

func (set *instructionSet) quantises() bool { return set.quantiseRows != nil }

// unitWords follow the pairs of a rounded factor.
func (set *instructionSet) unitWords() int {
	if set.quantises() {
		return 1
	}
	return 0
}

func (d *Device) quantise(dst, src factor) {
	depth, width := src.size()
	if depth%2 == 1 {
		even := resizedFactor(&d.padded, depth+1, width, src.deepRows)
		clear(even.Data)
		d.call.over(0, even.along(0, depth).Matrix, src.Matrix).run(d.set.duplicate)
		src = even
	}
	half := ceilDiv(depth, 2)
	o := d.call.over(0, dst.along(0, half).Matrix, src.along(0, half).Matrix, src.along(half, 2*half).Matrix)
	o.with(dst.along(half, half+1).Matrix)
	if src.deepRows {
		o.run(d.set.quantiseColumns)
	} else {
		o.run(d.set.quantiseRows)
	}
}
