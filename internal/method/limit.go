package method

import (
	"math"
	"slices"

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

// FillWithin gives the unknown cell that limits[i] names a value within the limit, given the
// known cells of row i. It draws with keys[i], or takes the median or the likeliest level if
// keys is nil. It returns the chance of each limit, or 1 for each if the model is not exact.
func (c *Conditional) FillWithin(cells encoded.Cells, limits []Limit, keys []uint64) (chances []float64) {
	wanted := make([]bool, len(cells.Values))
	for i, limit := range limits {
		wanted[i*cells.Width+limit.Cell] = true
	}
	chances = slices.Repeat([]float64{1}, len(limits))
	if !c.Exact() {
		c.fillByRejection(cells, wanted, limits, keys)
		return chances
	}
	var within truncation
	stream := random.New(0)
	c.predictor.Predict(cells, wanted, func(j int, d *Distribution) {
		for i, row := range d.Rows {
			within.set(d, i, limits[row])
			var value float64
			if keys == nil {
				value = within.median()
			} else {
				stream.Reset(keys[row])
				value = within.draw(stream.Float64(), stream.Float64())
			}
			cells.Row(row)[j] = limits[row].Values.Nearest(value)
			chances[row] = within.mass
		}
	})
	return chances
}

// fillByRejection draws a few times, then takes the allowed value nearest to its last draw.
// Without keys, every row draws from the same stream.
func (c *Conditional) fillByRejection(cells encoded.Cells, wanted []bool, limits []Limit, keys []uint64) {
	const tries = 8
	tryKeys := make([]uint64, len(limits))
	for try, rejected := uint64(1), true; rejected; try++ {
		for i := range tryKeys {
			tryKeys[i] = try
			if keys != nil {
				tryKeys[i] = random.Key(keys[i], try)
			}
		}
		c.draw.Fill(cells, wanted, tryKeys)
		rejected = false
		for i, limit := range limits {
			x := &cells.Row(i)[limit.Cell]
			switch {
			case limit.Values.Has(*x):
			case try == tries:
				*x = limit.Values.Nearest(*x)
			default:
				*x, rejected = math.NaN(), true
			}
		}
	}
}
