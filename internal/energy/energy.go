// Package energy measures how far apart two samples of rows are.
package energy

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/random"
)

const mostRows = 5000

// Between is the Distance of two tables, over at most 5,000 rows a side. Numbers
// become normal scores on the real table's quantiles, levels become one-hot
// vectors, and a gap is zeros.
func Between(columns []encoded.Column, real, other encoded.Cells) float64 {
	scales := make([]*marginal.Scale, len(columns))
	for j, column := range columns {
		if known := real.Known(j); column.Levels == 0 && len(known) > 0 {
			scales[j] = marginal.Fit(marginal.Runs(known), 512, 0)
		}
	}
	return Distance(encode(columns, scales, real), encode(columns, scales, other))
}

func encode(columns []encoded.Column, scales []*marginal.Scale, cells encoded.Cells) [][]float32 {
	width := 0
	for _, column := range columns {
		width += max(column.Levels, 1)
	}
	var points [][]float32
	for _, i := range random.New(0).Perm(cells.Len())[:min(cells.Len(), mostRows)] {
		point, at := make([]float32, width), 0
		for j, value := range cells.Row(i) {
			if scales[j] != nil && !math.IsNaN(value) {
				point[at] = float32(scales[j].Score(value))
			} else if value >= 0 && value < float64(columns[j].Levels) {
				point[at+int(value)] = 1
			}
			at += max(columns[j].Levels, 1)
		}
		points = append(points, point)
	}
	return points
}

// Distance is 2·E‖x−y‖ − E‖x−x′‖ − E‖y−y′‖ over distinct pairs. It is unbiased,
// so two samples of one distribution may score a little below zero.
func Distance(a, b [][]float32) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	d, x, y := kernel.NewDevice(1), newPoints(a), newPoints(b)
	n, m := float64(len(a)), float64(len(b))
	return 2*sumDistances(d, x, y)/(n*m) - sumDistances(d, x, x)/max(n*(n-1), 1) - sumDistances(d, y, y)/max(m*(m-1), 1)
}

type points struct {
	kernel.Matrix
	squares []float64
}

func newPoints(rows [][]float32) *points {
	p := &points{kernel.NewMatrix(len(rows), len(rows[0])), make([]float64, len(rows))}
	for i, row := range rows {
		copy(p.Row(i), row)
		for _, v := range row {
			p.squares[i] += float64(v) * float64(v)
		}
	}
	return p
}

// sumDistances uses ‖x−y‖² = ‖x‖² + ‖y‖² − 2x·y, which makes the work a matrix product.
func sumDistances(d *kernel.Device, x, y *points) float64 {
	const block = 384
	var products kernel.Matrix
	var sum float64
	for start := 0; start < x.Rows; start += block {
		part := x.Slice(start, min(start+block, x.Rows))
		products.Resize(part.Rows, y.Rows)
		d.MatMul(products, part, y.Matrix, kernel.TransposeB|kernel.Exact)
		for i := range part.Rows {
			for j, product := range products.Row(i) {
				if squared := x.squares[start+i] + y.squares[j] - 2*float64(product); squared > 0 && (x != y || start+i != j) {
					sum += math.Sqrt(squared)
				}
			}
		}
	}
	return sum
}
