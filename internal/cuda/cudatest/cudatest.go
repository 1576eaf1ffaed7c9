// Package cudatest lets tests use the GPU, where there is one.
package cudatest

import (
	"math"
	"os"
	"testing"

	_ "github.com/impugen/impugen/cuda" // the driver
	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
)

// Need skips a test if there is no GPU, or fails it if IMPUGEN_NEED_GPU is set.
func Need(t testing.TB) {
	t.Helper()
	_, err := cuda.Name()
	if err != nil && os.Getenv("IMPUGEN_NEED_GPU") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip("needs a GPU: ", err)
	}
}

// NeedCard is Need for a test that would take too long on the emulator.
func NeedCard(t testing.TB) {
	t.Helper()
	Need(t)
	if name, _ := cuda.Name(); name == "emulator" {
		t.Skip("needs a real GPU")
	}
}

// Open returns a Device that lasts as long as the test, which its error fails.
func Open(t testing.TB) *cuda.Device {
	t.Helper()
	Need(t)
	d, err := cuda.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Wait(); err != nil {
			t.Error(err)
		}
		d.Close()
	})
	return d
}

// Near fails the test unless ‖got − want‖ ≤ tolerance·‖want‖, and returns that ratio of norms.
func Near(t testing.TB, what string, got, want kernel.Matrix, tolerance float64) float64 {
	t.Helper()
	var errors, squares float64
	for i := range want.Rows {
		for j, x := range want.Row(i) {
			errors += math.Pow(float64(got.At(i, j)-x), 2)
			squares += math.Pow(float64(x), 2)
		}
	}
	relative := math.Sqrt(errors / squares)
	if !(relative <= tolerance) {
		t.Errorf("%s is off by %.3g of its size %.3g", what, relative, math.Sqrt(squares))
	}
	return relative
}
