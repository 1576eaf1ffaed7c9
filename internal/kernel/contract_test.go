package kernel

import (
	"slices"
	"testing"
)

// raggedShapes leave every length of tail, and reach each width of loop on each instruction set.
func raggedShapes() [][2]int {
	shapes := [][2]int{{0, 0}, {0, 5}, {5, 0}, {1, 1}, {7, 64}, {2, 229}, {21, 37}, {2, 2100}}
	for cols := 1; cols <= 33; cols++ {
		shapes = append(shapes, [2]int{1 + cols%5, cols})
	}
	return shapes
}

func TestOperationsAgreeWithTheReference(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		for _, op := range operations {
			for _, shape := range raggedShapes() {
				want := op.run(newDevice(&reference, 1), shape[0], shape[1])
				op.run(newDevice(set, 1), shape[0], shape[1]).requireAlike(t, op.name, want, 1e-5)
			}
		}
	})
}

func TestRowsAndColumnsAloneEqualThoseInABatch(t *testing.T) {
	const rows, cols = 13, 149
	eachSet(t, func(t *testing.T, set *instructionSet) {
		d := newDevice(set, 1)
		for _, op := range slices.Concat(operations, products(21)) {
			want := op.run(d, rows, cols)
			if op.apart&rowsApart != 0 {
				f := newFixture(rows, cols)
				for i := range rows {
					op.prepare(d, f.rewind(i, i+1, 0, cols))()
				}
				f.requireAlike(t, op.name+" by rows", want, 0)
			}
			if op.apart&columnsApart != 0 {
				f := newFixture(rows, cols)
				for j, width := 0, 1; j < cols; j, width = j+width, width+2 {
					op.prepare(d, f.rewind(0, rows, j, min(j+width, cols)))()
				}
				f.requireAlike(t, op.name+" by columns", want, 0)
			}
		}
	})
}

// These shapes are large enough for several tasks, and the second is contiguous.
var splitShapes = [][2]int{{226, 226}, {201, 201}}

func TestThreadCountChangesNothing(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		for _, op := range slices.Concat(operations, products(37), symmetricProducts(37)) {
			for i, shape := range splitShapes {
				d := newDevice(set, 3-i)
				got := op.run(d, shape[0], shape[1])
				d.Close()
				got.requireAlike(t, op.name, op.run(d, shape[0], shape[1]), 0)
			}
		}
	})
}

func TestWarmOperationsDoNotAllocate(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		// AllocsPerRun allows one thread and rounds down, so a worker's first task does not count.
		for threads, size := range map[int]int{1: 19, 2: 183} {
			d := newDevice(set, threads)
			for _, op := range slices.Concat(operations, products(17), symmetricProducts(17)) {
				if count := testing.AllocsPerRun(4, op.prepare(d, newFixture(size, size))); count != 0 {
					t.Errorf("%s allocates %g times on %d threads", op.name, count, threads)
				}
			}
			d.Close()
		}
	})
}

func TestShapesThatDoNotFitPanic(t *testing.T) {
	d, m := NewDevice(1), NewMatrix(3, 4)
	for name, call := range map[string]func(){
		"other shape":     func() { d.Copy(m, NewMatrix(4, 3)) },
		"short data":      func() { d.Zero(Matrix{3, 4, 5, m.Data}) },
		"short row":       func() { d.AddRow(m, make([]float32, 3)) },
		"short column":    func() { d.AddColumn(m, make([]float32, 2)) },
		"other depth":     func() { d.MatMul(m, NewMatrix(3, 2), m, 0) },
		"not square":      func() { d.MatMul(m, NewMatrix(3, 3), m, Symmetric) },
		"packed inexact":  func() { d.MatMulPacked(m, NewMatrix(3, 3), Pack(m, 0), Exact) },
		"index too large": func() { d.SparseMul(m.Slice(0, 1), [][]Entry{{{3, 1}}}, m, 0) },
		"index negative":  func() { d.SparseMulTransposed(m, [][]Entry{{{-1, 1}}}, m.Slice(0, 1)) },
		"rows outside":    func() { m.Slice(1, 4) },
		"columns outside": func() { m.Columns(2, 5) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
