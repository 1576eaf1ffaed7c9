package method

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/random"
)

// BatchRows is the most rows that a Sampler or a Predictor takes at once.
const BatchRows = 384

// A Batch is what one call of a Sampler or a Predictor takes.
type Batch struct {
	Start  int // the number of its first row
	Cells  encoded.Cells
	Wanted []bool
	Keys   []uint64
}

// Batches yields views of the rows from first up to last. Row i has the key random.Key(key, i).
func Batches(cells encoded.Cells, wanted []bool, key uint64, first, last int) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		keys := make([]uint64, BatchRows)
		for start := first; start < last; start += BatchRows {
			end := min(start+BatchRows, last)
			for i := range end - start {
				keys[i] = random.Key(key, uint64(start+i))
			}
			if !yield(Batch{start, cells.Slice(start, end), wanted[start*cells.Width : end*cells.Width], keys[:end-start]}) {
				return
			}
		}
	}
}

// DrawLike draws a new row for each row of the data, with the same gaps and gap flags.
func DrawLike(ctx context.Context, newSampler func() Sampler, data encoded.Data, key uint64, threads int) (encoded.Cells, error) {
	drawn := encoded.Cells{Width: data.Cells.Width, Values: slices.Clone(data.Cells.Values)}
	wanted := make([]bool, len(drawn.Values))
	for i, x := range drawn.Values {
		if data.Columns[i%drawn.Width].Role == encoded.Value && !math.IsNaN(x) {
			drawn.Values[i], wanted[i] = math.NaN(), true
		}
	}
	err := parallel.Each(ctx, threads, threads, func(thread int) {
		sampler := newSampler()
		first, last := thread*drawn.Len()/threads, (thread+1)*drawn.Len()/threads
		for b := range Batches(drawn, wanted, key, first, last) {
			if ctx.Err() != nil {
				break
			}
			sampler.Fill(b.Cells, b.Wanted, b.Keys)
		}
	})
	return drawn, cmp.Or(err, ctx.Err())
}
