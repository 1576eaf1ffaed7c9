package method

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/random"
)

// Limit confines one cell of a row.
type Limit struct {
	Cell int
	// Values are those that the cell may take. There is at least one.
	Values interval.Set
	// LastShare, if positive, is how much of the last level is allowed, where that stands for many.
	LastShare float64
}

// Truncator is a Sampler that knows each cell's distribution, and so can draw from a part of it.
type Truncator interface {
	// FillWithin gives the unknown cell that limits[i] names a value within the limit,
	// given the known cells of row i, and sets masses[i] to the chance of the limit.
	// It draws with keys[i], or takes the median or the likeliest level if keys is nil.
	FillWithin(cells encoded.Cells, limits []Limit, keys []uint64, masses []float64)
}

// Retrying stands in for a Truncator. It draws a few times, then takes the allowed
// value nearest to its last draw. It knows no masses, and sets each to 1.
type Retrying struct{ Sampler }

// FillWithin implements Truncator. Without keys, every row draws from the same stream.
func (r Retrying) FillWithin(cells encoded.Cells, limits []Limit, keys []uint64, masses []float64) {
	const tries = 8
	wanted, tryKeys := make([]bool, len(cells.Values)), make([]uint64, len(limits))
	for i, limit := range limits {
		wanted[i*cells.Width+limit.Cell], masses[i] = true, 1
	}
	for try, open := uint64(1), true; open; try++ {
		for i := range tryKeys {
			if tryKeys[i] = try; keys != nil {
				tryKeys[i] = random.Key(keys[i], try)
			}
		}
		r.Fill(cells, wanted, tryKeys)
		open = false
		for i, limit := range limits {
			switch x := &cells.Row(i)[limit.Cell]; {
			case limit.Values.Has(*x):
			case try == tries:
				*x = limit.Values.Nearest(*x)
			default:
				*x, open = math.NaN(), true
			}
		}
	}
}
