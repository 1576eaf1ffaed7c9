package method

import "github.com/impugen/impugen/internal/interval"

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
	FillWithin(cells Cells, limits []Limit, keys []uint64, masses []float64)
}
