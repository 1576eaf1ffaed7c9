package kernel

import (
	"fmt"
	"runtime"
	"testing"
	"time"
)

// measure reports the rate of the fastest call, which other work on the machine disturbs least.
func measure(b *testing.B, work int, unit string, call func()) {
	best := time.Hour
	for b.Loop() {
		start := time.Now()
		call()
		best = min(best, time.Since(start))
	}
	b.ReportMetric(float64(work)/float64(best), unit)
}

func benchDevice(b *testing.B) *Device {
	d := NewDevice(runtime.GOMAXPROCS(0))
	b.Cleanup(d.Close)
	return d
}

func dense(rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	NewDevice(1).Copy(m, newFixture(rows, cols).matrix())
	return m
}

func measureProduct(b *testing.B, x, y Matrix, mode Mode) {
	depth, rows := factor{x, mode&TransposeA != 0}.size()
	_, cols := factor{y, mode&TransposeB == 0}.size()
	d, c := benchDevice(b), NewMatrix(rows, cols)
	measure(b, 2*rows*depth*cols, "GFLOP/s", func() { d.MatMul(c, x, y, mode) })
}

// BenchmarkLayer times the three products of y = x·wᵀ, named rows × inputs × outputs.
// bench/matmul.py reads these names.
func BenchmarkLayer(b *testing.B) {
	for _, s := range [][3]int{{512, 192, 768}, {512, 384, 192}, {48, 192, 200}, {128, 192, 200}} {
		x, w, dy := dense(s[0], s[1]), dense(s[2], s[1]), dense(s[0], s[2])
		name := fmt.Sprintf("%dx%dx%d/", s[0], s[1], s[2])
		b.Run(name+"forward", func(b *testing.B) { measureProduct(b, x, w, TransposeB) })
		b.Run(name+"input", func(b *testing.B) { measureProduct(b, dy, w, 0) })
		b.Run(name+"weight", func(b *testing.B) { measureProduct(b, dy, x, TransposeA) })
	}
}

// BenchmarkSymmetric counts the operations of the whole product.
func BenchmarkSymmetric(b *testing.B) {
	for _, depth := range []int{192, 768} {
		x := dense(192, depth)
		b.Run(fmt.Sprint(depth), func(b *testing.B) { measureProduct(b, x, x, TransposeB|Exact|Symmetric) })
	}
}

func BenchmarkPacked(b *testing.B) {
	w := Pack(dense(192, 768), 0)
	for _, rows := range []int{1, 4, 64, 512} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			d, x, y := benchDevice(b), dense(rows, 192), NewMatrix(rows, 768)
			measure(b, 2*rows*192*768, "GFLOP/s", func() { d.MatMulPacked(y, x, w, 0) })
		})
	}
}

func BenchmarkOperation(b *testing.B) {
	const rows, cols = 96, 192
	for _, op := range operations {
		b.Run(op.name, func(b *testing.B) {
			measure(b, rows*cols, "elements/ns", op.prepare(benchDevice(b), newFixture(rows, cols)))
		})
	}
}

// BenchmarkSmall has the products of attention and of a single row's head, where overheads rule.
func BenchmarkSmall(b *testing.B) {
	for _, s := range [][3]int{{15, 32, 15}, {30, 16, 30}, {48, 198, 1}, {48, 198, 171}} {
		rows, depth, cols := s[0], s[1], s[2]
		name := fmt.Sprintf("%dx%dx%d/", rows, depth, cols)
		b.Run(name+"plain", func(b *testing.B) { measureProduct(b, dense(rows, depth), dense(depth, cols), Exact) })
		b.Run(name+"transposeA", func(b *testing.B) { measureProduct(b, dense(depth, rows), dense(depth, cols), Exact|TransposeA) })
		b.Run(name+"transposeB", func(b *testing.B) { measureProduct(b, dense(rows, depth), dense(cols, depth), Exact|TransposeB) })
	}
}
