package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

// eachSet runs a test on the forced instruction set, or else on every one that the CPU has.
func eachSet(t *testing.T, test func(t *testing.T, set *instructionSet)) {
	sets := supported()
	if os.Getenv(forceVariable) != "" {
		sets = []*instructionSet{chosen()}
	}
	for _, set := range sets {
		t.Run(set.name, func(t *testing.T) { test(t, set) })
	}
}

// guard fills the space around a matrix. It is a NaN, so reading it spoils a result too.
const guard = 0x7fc0dead

// fixture hands out seeded, strided and guarded matrices. Two with one shape hand out equal ones.
type fixture struct {
	rows, cols int
	random     *rand.Rand
	allocate   func(floats int) []float32
	margin     int // of guards after a matrix

	buffers [][]float32
	made    []Matrix
	next    int
	// Only these rows and columns are handed out.
	top, bottom, left, right int
}

func newFixture(rows, cols int) *fixture {
	return &fixture{
		rows: rows, cols: cols, bottom: rows, right: cols, margin: 20,
		random:   rand.New(rand.NewPCG(uint64(rows), uint64(cols))),
		allocate: func(floats int) []float32 { return make([]float32, floats) },
	}
}

// sized returns a matrix of values between low and high. After a rewind it returns the same ones again.
func (f *fixture) sized(rows, cols int, low, high float32) Matrix {
	if f.next == len(f.made) {
		const before = 3
		stride := cols + (f.rows+f.cols)%3 // a third of all shapes are contiguous
		buffer := f.allocate(before + max(0, rows-1)*stride + cols + f.margin)
		fill(buffer, math.Float32frombits(guard))
		m := Matrix{rows, cols, stride, buffer[before:]}
		for i := range rows {
			for j := range cols {
				m.Data[i*stride+j] = low + (high-low)*f.random.Float32()
			}
		}
		f.buffers, f.made = append(f.buffers, buffer), append(f.made, m)
	}
	f.next++
	return f.made[f.next-1]
}

func (f *fixture) rewind(top, bottom, left, right int) *fixture {
	f.next, f.top, f.bottom, f.left, f.right = 0, top, bottom, left, right
	return f
}

func (f *fixture) between(low, high float32) Matrix {
	return f.sized(f.rows, f.cols, low, high).Slice(f.top, f.bottom).Columns(f.left, f.right)
}

func (f *fixture) matrix() Matrix { return f.between(-4, 4) }

func (f *fixture) doubleWidth() Matrix {
	return f.sized(f.rows, 2*f.cols, -8, 8).Slice(f.top, f.bottom)
}

func (f *fixture) perRow() []float32 { return f.sized(1, f.rows, 0.5, 2).Row(0)[f.top:f.bottom] }

func (f *fixture) perColumn() []float32 { return f.sized(1, f.cols, 0.5, 2).Row(0)[f.left:f.right] }

func (f *fixture) mixture() Mixture { return Mixture{f.matrix(), f.matrix(), f.between(0.01, 3)} }

const tableRows = 9

func (f *fixture) table() Matrix { return f.sized(tableRows, f.cols, -1, 1).Columns(f.left, f.right) }

func (f *fixture) entries() [][]Entry {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([][]Entry, f.rows)
	for i := range rows {
		for range random.IntN(7) {
			rows[i] = append(rows[i], Entry{random.Int32N(tableRows), random.Float32()})
		}
	}
	return rows[f.top:f.bottom]
}

// requireAlike compares every value and guard. A tolerance of zero asks for the same bits.
func (f *fixture) requireAlike(t *testing.T, name string, want *fixture, tolerance float64) {
	t.Helper()
	for b, buffer := range f.buffers {
		for i, x := range buffer {
			y := want.buffers[b][i]
			if math.Float32bits(x) != math.Float32bits(y) && (tolerance == 0 || !near(float64(x), float64(y), tolerance)) {
				t.Fatalf("%s, %d×%d: buffer %d has %g at %d, want %g", name, f.rows, f.cols, b, x, i, y)
			}
		}
	}
}

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*(1+math.Abs(want)) && !math.IsInf(want, 0)
}

func requireNear(t *testing.T, name string, got float32, want, tolerance float64) {
	t.Helper()
	if !near(float64(got), want, tolerance) {
		t.Fatalf("%s is %g, want %g", name, got, want)
	}
}

func column(values ...float32) Matrix { return Matrix{len(values), 1, 1, values} }
