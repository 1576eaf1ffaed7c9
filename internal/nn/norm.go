package nn

import (
	"slices"

	"github.com/impugen/impugen/internal/kernel"
)

// Norm is the tape of a layer normalisation, which has no parameters.
type Norm struct {
	Output       kernel.Matrix
	invDeviation []float32
}

// Forward sets Output to x with each row scaled to mean 0 and variance 1.
func (n *Norm) Forward(d *kernel.Device, x kernel.Matrix) {
	n.Output.Resize(x.Rows, x.Cols)
	n.invDeviation = Resized(n.invDeviation, x.Rows)
	d.LayerNorm(n.Output, x, n.invDeviation)
}

// Backward sets dx, or adds to it if mode is kernel.Accumulate.
func (n *Norm) Backward(d *kernel.Device, dx, dy kernel.Matrix, mode kernel.Mode) {
	d.LayerNormBackward(dx, dy, n.Output, n.invDeviation, mode)
}

// Resized returns a buffer of n unspecified elements, reusing the old one if it has room.
func Resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
