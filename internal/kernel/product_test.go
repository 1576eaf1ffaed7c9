package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// factors returns c, a and b, laid out as mode says.
func (f *fixture) factors(depth int, mode Mode) (c Matrix, a, b factor) {
	side := func(width int, deepRows bool) factor {
		if deepRows {
			return factor{f.sized(depth, width, -1, 1), true}
		}
		return factor{f.sized(width, depth, -1, 1), false}
	}
	return f.matrix(), side(f.rows, mode&TransposeA != 0).across(f.top, f.bottom),
		side(f.cols, mode&TransposeB == 0).across(f.left, f.right)
}

var productModes = []Mode{0, TransposeB, TransposeA | Accumulate, TransposeA | TransposeB | Exact, Exact | Accumulate}

func products(depth int) (list []operation) {
	for _, mode := range productModes {
		list = append(list, operation{fmt.Sprint("MatMul ", mode), allApart, func(d *Device, f *fixture) func() {
			c, a, b := f.factors(depth, mode)
			return func() { d.MatMul(c, a.Matrix, b.Matrix, mode) }
		}}, operation{fmt.Sprint("MatMulPacked ", mode), allApart, func(d *Device, f *fixture) func() {
			c, a, b := f.factors(depth, mode)
			packed := d.set.packed(b.Matrix, mode)
			return func() { d.MatMulPacked(c, a.Matrix, packed, mode) }
		}})
	}
	return list
}

func gramProduct(depth int, mode Mode) operation {
	return operation{fmt.Sprint("Gram ", mode), 0, func(d *Device, f *fixture) func() {
		c, a, _ := f.factors(depth, mode)
		return func() {
			d.Zero(c)
			d.MatMul(c, a.Matrix, a.Matrix, mode)
		}
	}}
}

func symmetricProducts(depth int) []operation {
	return []operation{gramProduct(depth, Symmetric|TransposeB|Exact), gramProduct(depth, Symmetric|TransposeA|Accumulate)}
}

func (f factor) at(k, i int, rounded bool) float64 {
	if f.deepRows {
		k, i = i, k
	}
	x := float64(f.Data[i*f.Stride+k])
	if !rounded {
		return x
	}
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.RoundToEven(fraction*256)/256, exponent)
}

// roundsToBfloat is a rounding that the tests repeat. That of 16-bit integers depends on a sum's last bits, so they bound it.
func (set *instructionSet) roundsToBfloat(mode Mode) bool {
	return set.rounds(mode) && !set.quantises()
}

// tolerance allows a quantised product of terms in [−1, 1] five deviations of its error, which is ‖a‖·‖b‖/(32767·√6).
func (set *instructionSet) tolerance(depth int, mode Mode) float64 {
	if set.rounds(mode) && set.quantises() {
		return 5e-5 + 2*float64(depth)/3/32767
	}
	return 5e-5
}

// definedProduct multiplies by the definition, in float64.
func definedProduct(rows, depth, cols int, mode Mode, rounded bool) *fixture {
	f := newFixture(rows, cols)
	c, a, b := f.factors(depth, mode)
	values := func(side factor, width int) []float64 {
		v := make([]float64, width*depth)
		for i := range v {
			v[i] = side.at(i%depth, i/depth, rounded)
		}
		return v
	}
	left, right := values(a, rows), values(b, cols)
	for i := range rows {
		for j, old := range c.Row(i) {
			sum := float64(old) * float64(mode&Accumulate)
			for k := range depth {
				sum += left[i*depth+k] * right[j*depth+k]
			}
			c.Row(i)[j] = float32(sum)
		}
	}
	return f
}

// productShapes are rows, depth and columns. They reach every tile, and several chunks and blocks.
var productShapes = [][3]int{
	{0, 3, 4}, {3, 0, 4}, {3, 4, 0}, {1, 1, 1}, {1, 19, 229}, {2, 2, 91}, {5, 7, 95}, {6, 9, 88}, {9, 8, 3},
	{12, 5, 18}, {13, 37, 222}, {16, 16, 16}, {23, 3, 29}, {101, 21, 35}, {13, 9, 115}, {13, 1601, 70},
	{32, 32, 32}, {81, 64, 177}, {67, 99, 129},
}

func TestProductsMatchTheDefinition(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		d := newDevice(set, 1)
		for _, shape := range productShapes {
			rows, depth, cols := shape[0], shape[1], shape[2]
			for i, pair := range slices.Collect(slices.Chunk(products(depth), 2)) {
				want := definedProduct(rows, depth, cols, productModes[i], set.roundsToBfloat(productModes[i]))
				plain := pair[0].run(d, rows, cols)
				plain.requireAlike(t, pair[0].name, want, set.tolerance(depth, productModes[i]))
				pair[1].run(d, rows, cols).requireAlike(t, pair[1].name, plain, 0)
			}
		}
	})
}

func TestSymmetricEqualsTheWholeProduct(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		d := newDevice(set, 1)
		for _, shape := range [][2]int{{0, 3}, {1, 1}, {5, 3}, {17, 9}, {64, 4}, {131, 6}, {70, 1601}} {
			size, depth := shape[0], shape[1]
			for _, mode := range []Mode{TransposeB | Exact, TransposeA | Accumulate} {
				want := gramProduct(depth, mode).run(d, size, size)
				gramProduct(depth, mode|Symmetric).run(d, size, size).requireAlike(t, "Symmetric", want, 0)
			}
		}
	})
}

func TestRoundingTiesGoToEven(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		x, c := factor{Vector([]float32{1 + 0x1p-8, 1 + 0x3p-8, -1 - 0x1p-8, 2 - 0x1p-9}), true}, NewMatrix(1, 4)
		newDevice(set, 1).MatMul(c, column(1), x.Matrix, 0)
		tolerance := 0.0
		if set.quantises() { // a lone term is kept whole, but for the rounding of its unit
			tolerance = 2e-7
		}
		for j, got := range c.Data {
			requireNear(t, "the product", got, x.at(0, j, set.roundsToBfloat(0)), tolerance)
		}
	})
}

func TestABandedProductMatchesTheDefinition(t *testing.T) {
	const bandRows = 34
	eachSet(t, func(t *testing.T, set *instructionSet) {
		d := newDevice(set, 1)
		for _, shape := range [][3]int{{1, 1, 1}, {5, 7, 95}, {13, 68, 222}, {101, 89, 35}} {
			rows, depth, cols := shape[0], shape[1], shape[2]
			f, p := newFixture(rows, cols), d.NewBanded(depth, bandRows, rows, cols)
			c, a, b := f.factors(depth, TransposeA)
			for first := 0; first < depth; first += bandRows {
				end := min(first+bandRows, depth)
				d.PutBand(p, first/bandRows, a.Slice(first, end), b.Slice(first, end))
			}
			for part := range p.Parts() {
				d.MatMulBanded(c, p, part)
			}
			f.requireAlike(t, "MatMulBanded", definedProduct(rows, depth, cols, TransposeA, set.roundsToBfloat(0)), set.tolerance(depth, 0))
		}
	})
}

// The largest sums come from equal vectors, and the largest terms from a vector with one.
func TestProductsKeepEachRowsPrecisionAtAnySize(t *testing.T) {
	const depth = 301
	sizes := []float32{1e-6, -1, 1e9}
	x := NewMatrix(2*len(sizes), depth)
	for i, size := range sizes {
		copy(x.Row(2*i), slices.Repeat([]float32{size}, depth))
		x.Row(2*i + 1)[depth-1] = size
	}
	eachSet(t, func(t *testing.T, set *instructionSet) {
		c := NewMatrix(x.Rows, x.Rows)
		newDevice(set, 1).MatMul(c, x, x, TransposeB)
		for i := range c.Rows {
			for j, got := range c.Row(i) {
				want := sizes[i/2] * sizes[j/2]
				if i%2 == 0 && j%2 == 0 {
					want *= depth
				}
				requireNear(t, fmt.Sprintf("element %d, %d over its true value", i, j), got/want, 1, 4e-3)
			}
		}
	})
}

func TestProductsKeepZerosAndNaNsToTheirRows(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		x, c := NewMatrix(2, 20), NewMatrix(2, 20)
		x.Row(1)[17] = float32(math.NaN())
		newDevice(set, 1).MatMul(c, x, dense(20, 20), 0)
		for j := range c.Cols {
			if c.At(0, j) != 0 || !math.IsNaN(float64(c.At(1, j))) {
				t.Fatalf("column %d has %g and %g, want 0 and NaN", j, c.At(0, j), c.At(1, j))
			}
		}
	})
}
