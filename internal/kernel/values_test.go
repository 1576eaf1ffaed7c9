package kernel

import (
	"math"
	"testing"
)

// The tests here and in heads_test.go hold each instruction set, the reference too, to the formulas.

func eachDevice(t *testing.T, test func(t *testing.T, d *Device)) {
	eachSet(t, func(t *testing.T, set *instructionSet) { test(t, newDevice(set, 1)) })
}

func applied(call func(y, x Matrix), x float32) float32 {
	y := column(0)
	call(y, column(x))
	return y.Data[0]
}

func TestExpAndLogAreAccurate(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		for x := float32(expFloor); x <= expCeiling; x += 0.0737 {
			y := applied(d.Exp, x)
			if relative := float64(y)/math.Exp(float64(x)) - 1; !(math.Abs(relative) < 3e-7) {
				t.Fatalf("exp(%g) is off by %g", x, relative)
			}
			requireNear(t, "the logarithm", applied(d.Log, y), math.Log(float64(y)), 2e-7)
		}
	})
}

func TestSpecialValues(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	eachDevice(t, func(t *testing.T, d *Device) {
		clamp := func(y, x Matrix) { d.Clamp(y, x, -1, 1) }
		for i, c := range []struct {
			call    func(y, x Matrix)
			x, want float32
		}{
			{d.Exp, 0, 1}, {d.Exp, -50.1, 0}, {d.Exp, -inf, 0}, {d.Exp, inf, applied(d.Exp, 88)}, {d.Exp, nan, nan},
			{d.Log, 1, 0}, {d.Log, 0, -inf}, {d.Log, 1e-40, -inf}, {d.Log, inf, inf}, {d.Log, -1, nan}, {d.Log, nan, nan},
			{d.SiLU, 1e30, 1e30}, {d.SiLU, nan, nan}, {clamp, -inf, -1}, {clamp, inf, 1}, {clamp, nan, nan},
		} {
			got := applied(c.call, c.x)
			if got != c.want && (!math.IsNaN(float64(got)) || !math.IsNaN(float64(c.want))) {
				t.Errorf("case %d: %g gives %g, want %g", i, c.x, got, c.want)
			}
		}
	})
}

// requireSlopes compares gradient with central differences of loss, in each element of x.
func requireSlopes(t *testing.T, name string, gradient, x Matrix, loss func() float32) {
	t.Helper()
	const step = 1. / 128
	for i := range x.Rows {
		for j, old := range x.Row(i) {
			x.Row(i)[j] = old + step
			above := loss()
			x.Row(i)[j] = old - step
			below := loss()
			x.Row(i)[j] = old
			requireNear(t, name, gradient.Row(i)[j], float64(above-below)/(2*step), 1e-3)
		}
	}
}

func TestBackwardMatchesFiniteDifferences(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		f, invDeviation := newFixture(1, 6), []float32{0}
		x, dx, y, dy := f.matrix(), f.matrix(), f.matrix(), f.between(-1, 1)
		loss := func(forward func(y, x Matrix), y Matrix) func() float32 {
			return func() float32 {
				forward(y, x)
				return dot(y.Row(0), dy.Row(0))
			}
		}
		d.SiLUBackward(dx, dy, x)
		requireSlopes(t, "SiLU's slope", dx, x, loss(d.SiLU, y))
		d.SwiGLUBackward(dx, dy.Columns(0, 3), x)
		requireSlopes(t, "SwiGLU's slope", dx, x, loss(d.SwiGLU, y.Columns(0, 3)))
		d.LayerNorm(y, x, invDeviation)
		d.LayerNormBackward(dx, dy, y, invDeviation, 0)
		requireSlopes(t, "LayerNorm's slope", dx, x, loss(func(y, x Matrix) { d.LayerNorm(y, x, invDeviation) }, y))
	})
}

func TestKnownValues(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		y, invDeviation := NewMatrix(1, 3), []float32{0}
		d.LayerNorm(y, Vector([]float32{1001, 1002, 1006}), invDeviation)
		requireNear(t, "LayerNorm", y.Data[2], 3/math.Sqrt(14./3+1e-5), 1e-6)
		d.SwiGLU(y.Columns(0, 1), Vector([]float32{2, 3}))
		requireNear(t, "SwiGLU", y.Data[0], 6/(1+math.Exp(-2)), 1e-6)

		long := NewMatrix(2, 5000)
		fill(long.Data, 3)
		requireNear(t, "SumSquares", float32(d.SumSquares(long)), 90000, 0)
		d.SumRows(y.Data, long.Columns(0, 3))
		requireNear(t, "SumRows", y.Data[2], 6, 0)
		d.SumColumns(y.Data, long)
		requireNear(t, "SumColumns", y.Data[1], 15000, 0)

		table, rows := column(10, 100), [][]Entry{{{1, 2}, {0, 3}, {1, 1}}}
		d.SparseMul(y.Columns(0, 1), rows, table, 0)
		requireNear(t, "SparseMul", y.Data[0], 330, 0)
		d.SparseMulTransposed(table, rows, column(5))
		requireNear(t, "SparseMulTransposed", table.Data[1], 115, 0)
	})
}

// The weights are torch.optim.AdamW's, in float64, after each of the gradients times 0.5.
func TestAdamWMatchesPyTorch(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		w, mean, square := column(1), column(0), column(0)
		for step, want := range []float64{0.899761905, 0.836104429, 0.763229925} {
			g := column([]float32{0.4, -0.02, 3}[step])
			d.AdamW(w, g, mean, square, Adam{0.1, 0.9, 0.99, 0.01, 0.05, 0.5, step + 1})
			requireNear(t, "the weight", w.Data[0], want, 1e-6)
		}
	})
}
