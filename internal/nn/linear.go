package nn

import "github.com/impugen/impugen/internal/kernel"

// Linear is y = x·Weight + Bias, with Weight inputs × outputs.
type Linear struct {
	Weight, Bias *Param
	packed       *kernel.Packed
}

// Linear makes a layer whose fresh weights are uniform on ±bound.
func (p *Params) Linear(name string, role Role, inputs, outputs int, bound float32) *Linear {
	linear := &Linear{
		Weight: p.Add(name+".weight", role, inputs, outputs, bound),
		Bias:   p.Add(name+".bias", Offset, 1, outputs, 0),
	}
	p.linears = append(p.linears, linear)
	return linear
}

// Forward sets y, or adds to it if mode is kernel.Accumulate.
func (l *Linear) Forward(d *kernel.Device, y, x kernel.Matrix, mode kernel.Mode) {
	if l.packed != nil {
		d.MatMulPacked(y, x, l.packed, mode)
	} else {
		d.MatMul(y, x, l.Weight.Value, mode)
	}
	d.AddRow(y, l.Bias.Value.Row(0))
}

// WeightGradient sets the gradients of Weight and Bias.
func (l *Linear) WeightGradient(d *kernel.Device, dy, x kernel.Matrix) {
	d.MatMul(l.Weight.Gradient, x, dy, kernel.TransposeA)
	d.SumRows(l.Bias.Gradient.Row(0), dy)
}

// Backward sets the layer's gradients, and sets dx or adds to it as mode says.
func (l *Linear) Backward(d *kernel.Device, dx, dy, x kernel.Matrix, mode kernel.Mode) {
	l.WeightGradient(d, dy, x)
	d.MatMul(dx, dy, l.Weight.Value, mode|kernel.TransposeB)
}
