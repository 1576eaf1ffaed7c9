// Package nntest checks hand-written gradients in tests.
package nntest

import (
	"math"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// NeedFloat32 skips a test whose tolerance is finer than rounded products allow.
func NeedFloat32(t *testing.T) {
	t.Helper()
	if kernel.Rounds() {
		t.Skip("needs float32 products; set IMPUGEN_KERNEL=avx2")
	}
}

// Jitter moves every weight, so that layers which start at zero pass gradients on.
func Jitter(params *nn.Params, deviation float32) {
	stream := random.New(1)
	for _, param := range params.List {
		for i := range param.Value.Data {
			param.Value.Data[i] += deviation * stream.Normal()
		}
	}
}

// CheckGradients compares every weight's gradient with a central difference.
// The loss must be repeatable, and must set the gradients as it runs.
func CheckGradients(t *testing.T, params *nn.Params, loss func() float64) {
	t.Helper()
	NeedFloat32(t)
	const step, tolerance = 4e-3, 0.02
	loss()
	var gradients [][]float32
	for _, param := range params.List {
		gradients = append(gradients, slices.Clone(param.Gradient.Data))
	}
	for p, param := range params.List {
		var squaredError, squaredSize float64
		for i, weight := range param.Value.Data {
			param.Value.Data[i] = weight + step
			above := loss()
			param.Value.Data[i] = weight - step
			below := loss()
			param.Value.Data[i] = weight
			slope := (above - below) / (2 * step)
			squaredError += math.Pow(slope-float64(gradients[p][i]), 2)
			squaredSize += slope * slope
		}
		relative := math.Sqrt(squaredError / squaredSize)
		if !(relative < tolerance) {
			t.Errorf("%s: gradient is off by %.3g of its size %.3g", param.Name, relative, math.Sqrt(squaredSize))
		}
	}
}
