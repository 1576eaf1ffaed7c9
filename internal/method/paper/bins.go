package paper

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/nn"
)

// Bins adds to a first layer a learnt vector for each of some triangular bins of a number's rank.
// Neither paper has them. A network that reads a number as one scalar is slow to learn a sharp change in its density.
type Bins struct {
	table *nn.Param // nil if there are no bins
	count int
	first []int // by column: its first row of the table
}

// NewBins gives each number so many bins, or none if that is under 2.
func NewBins(params *nn.Params, name string, columns Columns, count, width int) Bins {
	b, rows := Bins{count: count}, 0
	for _, c := range columns {
		b.first = append(b.first, rows)
		if c.Levels == 0 {
			rows += count
		}
	}
	if count >= 2 && rows > 0 {
		b.table = params.Add(name, nn.Edge, rows, width, 0)
	}
	return b
}

// Append lists the bins of Φ(code), for the number in column j. A noised number's
// weight is the share of its variance that is signal, so that its bins fade with that.
func (b Bins) Append(entries []kernel.Entry, j int, code, weight float32) []kernel.Entry {
	if b.table == nil || math.IsNaN(float64(code)) {
		return entries
	}
	return nn.AppendBins(entries, b.first[j], b.count, float32(marginal.Phi(float64(code))), weight)
}

// Forward adds the listed bins to each row of y.
func (b Bins) Forward(d *kernel.Device, y kernel.Matrix, listed [][]kernel.Entry) {
	if b.table != nil {
		d.SparseMul(y, listed, b.table.Value, kernel.Accumulate)
	}
}

// Backward sets the table's gradient.
func (b Bins) Backward(d *kernel.Device, dy kernel.Matrix, listed [][]kernel.Entry) {
	if b.table != nil {
		d.Zero(b.table.Gradient)
		d.SparseMulTransposed(b.table.Gradient, listed, dy)
	}
}

// MostBins is the most bins that a number may have.
const MostBins = 1024

// AutomaticBins is how many bins each number gets: fewer where they would overfit a short table, or swell a wide one.
func AutomaticBins(data encoded.Data) int {
	return min(max(data.Cells.Len()/128, 8), 32, 4096/len(data.Columns))
}
