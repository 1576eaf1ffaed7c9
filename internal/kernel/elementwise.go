package kernel

import "math"

// Unless it says otherwise, an operation's result may be the very same view as one of its inputs.

// Zero clears m.
func (d *Device) Zero(m Matrix) {
	d.byElements(zeroGo, d.over(0, m))
}

// Copy sets dst = src.
func (d *Device) Copy(dst, src Matrix) {
	d.byElements(d.set.duplicate, d.over(0, dst, src))
}

// Combine sets dst = a·x + b·y.
func (d *Device) Combine(dst Matrix, a float32, x Matrix, b float32, y Matrix) {
	d.byElements(d.set.combine, d.over(0, dst, x, y).scalars(a, b))
}

// Multiply sets dst = x·y, element by element. It honours Accumulate.
func (d *Device) Multiply(dst, x, y Matrix, mode Mode) {
	d.byElements(d.set.multiply, d.over(mode, dst, x, y))
}

// Clamp sets y to x limited to [low, high]. NaN stays NaN.
func (d *Device) Clamp(y, x Matrix, low, high float32) {
	d.byElements(d.set.clamp, d.over(0, y, x).scalars(low, high))
}

// Exp sets y = eˣ. It gives zero below x = −50, so that denormals never slow a later product,
// and e⁸⁸ above x = 88.
func (d *Device) Exp(y, x Matrix) {
	d.byElements(d.set.exp, d.over(0, y, x))
}

// Log sets y = ln x. A denormal counts as zero.
func (d *Device) Log(y, x Matrix) {
	d.byElements(d.set.log, d.over(0, y, x))
}

// SiLU sets y = x/(1+e⁻ˣ).
func (d *Device) SiLU(y, x Matrix) {
	d.byElements(d.set.silu, d.over(0, y, x))
}

// SiLUBackward sets dx = dy·silu′(x).
func (d *Device) SiLUBackward(dx, dy, x Matrix) {
	d.byElements(d.set.siluBackward, d.over(0, dx, dy, x))
}

// SwiGLU sets y = silu(gate)·value, where x = [gate | value].
func (d *Device) SwiGLU(y, x Matrix) {
	gate, value := halves(x)
	d.byElements(d.set.swiGLU, d.over(0, y, gate, value))
}

// SwiGLUBackward sets dx to the gradient at x, given the gradient dy of SwiGLU's result.
func (d *Device) SwiGLUBackward(dx, dy, x Matrix) {
	dGate, dValue := halves(dx)
	gate, value := halves(x)
	d.byElements(d.set.swiGLUBackward, d.over(0, dGate, dValue, dy, gate, value))
}

func halves(m Matrix) (left, right Matrix) {
	return m.Columns(0, m.Cols/2), m.Columns(m.Cols/2, m.Cols)
}

// Adam holds the settings of one AdamW step. Step counts from 1.
type Adam struct {
	Rate, Beta1, Beta2, Epsilon, Decay, GradientScale float32
	Step                                              int
}

// AdamW updates w and the moments mean and square, as torch.optim.AdamW does for the gradient
// g·GradientScale. Moments that decay to near the denormals become zero.
func (d *Device) AdamW(w, g, mean, square Matrix, a Adam) {
	meanBias := 1 - math.Pow(float64(a.Beta1), float64(a.Step))
	rootBias := math.Sqrt(1 - math.Pow(float64(a.Beta2), float64(a.Step)))
	d.byElements(d.set.adamW, d.over(0, w, g, mean, square).scalars(
		a.GradientScale, a.Beta1, 1-a.Beta1, a.Beta2, 1-a.Beta2, 1-a.Rate*a.Decay,
		float32(float64(a.Rate)*rootBias/meanBias), a.Epsilon*float32(rootBias)))
}
