package kernel

import "math"

const (
	expFloor       = -50
	expCeiling     = 88
	smallestNormal = 0x1p-126
	smallestMoment = 1e-32
)

var negativeInfinity = float32(math.Inf(-1))

func flushedExp(x float32) float32 {
	if x < expFloor {
		return 0
	}
	return float32(math.Exp(float64(min(x, expCeiling))))
}

func flushedLog(x float32) float32 {
	return float32(math.Log(float64(flushed(x, smallestNormal))))
}

func flushed(x, smallest float32) float32 {
	if -smallest < x && x < smallest {
		return 0
	}
	return x
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// sigmoid stays above e⁻⁵⁰, clear of the denormals.
func sigmoid(x float32) float32 { return 1 / (1 + flushedExp(min(-x, -expFloor))) }

func siluSlope(x float32) float32 {
	s := sigmoid(x)
	return s * (1 + x*(1-s))
}

// mapOne sets matrix 0 to f of matrix 1.
func (o *operands) mapOne(f func(x float32) float32) {
	for i := range o.rows {
		dst := o.row(0, i)
		for j, x := range o.row(1, i) {
			dst[j] = f(x)
		}
	}
}

// mapTwo puts f of matrices 1 and 2 in matrix 0.
func (o *operands) mapTwo(f func(x, y float32) float32) {
	for i := range o.rows {
		dst, y := o.row(0, i), o.row(2, i)
		for j, x := range o.row(1, i) {
			o.put(&dst[j], f(x, y[j]))
		}
	}
}

func zeroGo(o *operands) {
	for i := range o.rows {
		clear(o.row(0, i))
	}
}

func duplicateGo(o *operands) {
	for i := range o.rows {
		copy(o.row(0, i), o.row(1, i))
	}
}

func combineGo(o *operands) {
	o.mapTwo(func(x, y float32) float32 { return o.scalar[0]*x + o.scalar[1]*y })
}

func multiplyGo(o *operands) { o.mapTwo(func(x, y float32) float32 { return x * y }) }

func clampGo(o *operands) {
	o.mapOne(func(x float32) float32 { return min(max(x, o.scalar[0]), o.scalar[1]) })
}

func expGo(o *operands) { o.mapOne(flushedExp) }

func logGo(o *operands) { o.mapOne(flushedLog) }

func siluGo(o *operands) { o.mapOne(func(x float32) float32 { return x * sigmoid(x) }) }

func siluBackwardGo(o *operands) {
	o.mapTwo(func(dy, x float32) float32 { return dy * siluSlope(x) })
}

func swiGLUGo(o *operands) {
	o.mapTwo(func(gate, value float32) float32 { return gate * sigmoid(gate) * value })
}

func swiGLUBackwardGo(o *operands) {
	for i := range o.rows {
		dGate, dValue, gates, values := o.row(0, i), o.row(1, i), o.row(3, i), o.row(4, i)
		for j, dy := range o.row(2, i) {
			gate, value := gates[j], values[j]
			dGate[j], dValue[j] = dy*value*siluSlope(gate), dy*gate*sigmoid(gate)
		}
	}
}

func adamWGo(o *operands) {
	s := &o.scalar
	scale, beta1, rest1, beta2, rest2, shrink, rate, epsilon := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
	for i := range o.rows {
		w, mean, square := o.row(0, i), o.row(2, i), o.row(3, i)
		for j, g := range o.row(1, i) {
			g *= scale
			mean[j] = flushed(beta1*mean[j]+rest1*g, smallestMoment)
			square[j] = flushed(beta2*square[j]+rest2*g*g, smallestMoment)
			w[j] = shrink*w[j] - rate*mean[j]/(sqrt(square[j])+epsilon)
		}
	}
}
