package cuda

import "github.com/impugen/impugen/internal/kernel"

// Product is a matrix product with the steps that may follow it, any of whose matrices may be absent:
//
//	C = (Scale·A·B + Bias) ⊙ silu′(SlopeAt) + AddendScale·Addend + Diagonal·I,  Active = silu(C)
//
// Factors of bfloat16 go through the tensor cores, and sum in float32. Addend may be C.
type Product struct {
	C, Active                    Matrix `cuda:"out"`
	A, B, Bias, SlopeAt, Addend  Matrix
	Scale, AddendScale, Diagonal float32
	Mode                         int32
}

// NewProduct is c = a·b, with factors of one precision. It honours TransposeA or TransposeB, but not both.
func NewProduct(c, a, b Matrix, mode kernel.Mode) Product {
	height, leftDepth, rightDepth, width := a.rows, a.cols, b.rows, b.cols
	switch mode {
	case kernel.TransposeA:
		height, leftDepth = leftDepth, height
	case kernel.TransposeB:
		rightDepth, width = width, rightDepth
	}
	if c.rows != height || c.cols != width || leftDepth != rightDepth || a.Precision != b.Precision {
		panic("cuda: the factors of a product do not fit")
	}
	return Product{C: c, A: a, B: b, Scale: 1, AddendScale: 1, Mode: int32(mode)}
}

func (o Product) launch() launch {
	squares := func(side int) int { return ceilDiv(o.C.Rows(), side) * ceilDiv(o.C.Cols(), side) }
	if o.A.Precision == Float32 {
		return launch{kernel: "exactProduct", blocks: squares(32), threads: blockThreads}
	}
	return launch{kernel: "roundedProduct", blocks: squares(128), threads: 128, shared: 96 << 10}
}
