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

func (d *Device) quantise(dst *Matrix, src *factor) {
	depth, width := src.size()
	if depth%2 == 1 {
		even := resizedFactor(&d.padded, depth+1, width, src.deepRows)
		clear(even.Data)
		copied := even.view(0, src.Rows, src.Cols)
		d.call.over(0, copied, src.Matrix).run(d.set.duplicate)
		src = &even
	}
	o, half := &d.call, ceilDiv(depth, 2)
	r, dstStep, srcStep := d.set.quantiseRows, 1, 1
	o.rows, o.cols = width, half
	if src.deepRows {
		r, dstStep, srcStep = d.set.quantiseColumns, dst.Stride, src.Stride
		o.rows, o.cols = half, width
	}
	if half*width == 0 {
		return
	}
	o.place(0, dst, 0)
	o.place(1, &src.Matrix, 0)
	o.place(2, &src.Matrix, half*srcStep)
	o.place(3, dst, half*dstStep)
	r(o)
}
