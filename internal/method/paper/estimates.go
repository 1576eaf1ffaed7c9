package paper

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// MostDraws is the most draws that an estimate may take.
const MostDraws = method.BatchRows

// Median returns a sampler that fills a cell with the median of so many draws,
// or with the commonest if its levels have no order.
func (c Columns) Median(draw method.Sampler, draws int) method.Sampler {
	return &estimator{columns: c, draw: draw, centre: median, sample: make([]float64, draws)}
}

// Mean is Median with the mean in its place.
func (c Columns) Mean(draw method.Sampler, draws int) method.Sampler {
	return &estimator{columns: c, draw: draw, centre: mean, sample: make([]float64, draws)}
}

type estimator struct {
	columns Columns
	draw    method.Sampler
	centre  func(sorted []float64) float64
	sample  []float64 // one cell's draws

	// A copy of each row for each draw:
	copies []float64
	wanted []bool
	keys   []uint64
}

// Fill ignores its keys, since a point estimate depends on its row alone.
func (e *estimator) Fill(cells encoded.Cells, wanted []bool, _ []uint64) {
	step := method.BatchRows / len(e.sample)
	for start := 0; start < cells.Len(); start += step {
		part := cells.Slice(start, min(start+step, cells.Len()))
		drawn := e.drawCopies(part, wanted[start*cells.Width:])
		for at, x := range part.Values {
			if math.IsNaN(x) && wanted[start*cells.Width+at] {
				part.Values[at] = e.estimate(drawn, at/cells.Width, at%cells.Width)
			}
		}
	}
}

func (e *estimator) drawCopies(cells encoded.Cells, wanted []bool) encoded.Cells {
	e.copies, e.wanted, e.keys = e.copies[:0], e.wanted[:0], e.keys[:0]
	for i := range cells.Len() {
		key := contentKey(cells.Row(i))
		for draw := range e.sample {
			e.copies = append(e.copies, cells.Row(i)...)
			e.wanted = append(e.wanted, wanted[i*cells.Width:][:cells.Width]...)
			e.keys = append(e.keys, random.Key(key, uint64(draw)))
		}
	}
	drawn := encoded.Cells{Width: cells.Width, Values: e.copies}
	e.draw.Fill(drawn, e.wanted, e.keys)
	return drawn
}

// contentKey differs between rows, so that they do not all share one sampling error.
func contentKey(row []float64) (key uint64) {
	for j, x := range row {
		if !math.IsNaN(x) {
			key = random.Key(key, uint64(j), math.Float64bits(x))
		}
	}
	return key
}

func (e *estimator) estimate(drawn encoded.Cells, row, j int) float64 {
	for draw := range e.sample {
		e.sample[draw] = drawn.Row(row*len(e.sample) + draw)[j]
	}
	c := &e.columns[j]
	c.Unwrap(e.sample)
	slices.Sort(e.sample)
	if c.HasOrder() {
		return c.Valid(e.centre(e.sample))
	}
	own, _ := slices.BinarySearch(e.sample, float64(c.Levels-1))
	if c.Pooled > 0 && float64(own) > c.Pooled*float64(len(e.sample)-own) { // a pool of levels counts for its commonest
		return commonest(e.sample[:own])
	}
	return commonest(e.sample)
}

func median(sorted []float64) float64 {
	return mean(sorted[(len(sorted)-1)/2 : len(sorted)/2+1])
}

// mean divides first, so that the largest floats do not overflow.
func mean(sorted []float64) (sum float64) {
	for _, x := range sorted {
		sum += x / float64(len(sorted))
	}
	return min(max(sum, sorted[0]), sorted[len(sorted)-1])
}

func commonest(sorted []float64) float64 {
	best, most := sorted[0], 1
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-most] {
			best, most = sorted[i], most+1
		}
	}
	return best
}
