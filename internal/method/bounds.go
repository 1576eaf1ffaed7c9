package method

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

// Bounds say how sure a fill is. Their cells are laid out like those of the rows.
type Bounds struct {
	// Level is the chance that a number lies from Lower to Upper. Each tail has half of the rest.
	Level        float64
	Lower, Upper encoded.Cells
	// Chance is that of the level that was filled in.
	Chance encoded.Cells
}

// A Bounder is like a Sampler, but describes each wanted cell given the known
// cells of its row. Filled holds the same rows after a Sampler has filled them.
type Bounder interface {
	Bound(cells, filled encoded.Cells, wanted []bool, keys []uint64, bounds Bounds)
}

// NewBounder returns the model's own Bounder if it has one, or else one that repeats its draws.
func NewBounder(model Model, columns []encoded.Column) Bounder {
	if exact, ok := model.(interface{ Bounder() Bounder }); ok {
		return exact.Bounder()
	}
	return &drawingBounder{model.Sampler("draw"), columns}
}

type drawingBounder struct {
	sampler Sampler
	columns []encoded.Column
}

// Bound takes order statistics. The kth least of n draws is above a further draw with chance k/(n+1).
func (b *drawingBounder) Bound(cells, filled encoded.Cells, wanted []bool, keys []uint64, bounds Bounds) {
	tail := (1 - bounds.Level) / 2
	k := max(math.Round(100*tail), min(5, math.Ceil(1000*tail))) // about 100 draws, and more for a thin tail
	count := int(min(math.Round(k/tail), 2000)) - 1
	draws, copyKeys := encoded.NewCells(count, cells.Width), make([]uint64, BatchRows)
	for i := range cells.Len() {
		gaps := wanted[i*cells.Width : (i+1)*cells.Width]
		if !slices.Contains(gaps, true) {
			continue
		}
		for start := 0; start < count; start += BatchRows {
			part := draws.Slice(start, min(start+BatchRows, count))
			for d := range part.Len() {
				copy(part.Row(d), cells.Row(i))
				copyKeys[d] = random.Key(keys[i], uint64(start+d))
			}
			b.sampler.Fill(part, slices.Repeat(gaps, part.Len()), copyKeys[:part.Len()])
		}
		for j, gap := range gaps {
			if !gap {
				continue
			}
			values := draws.Known(j)
			if b.columns[j].Levels > 0 {
				others := slices.DeleteFunc(values, func(x float64) bool { return x == filled.Row(i)[j] })
				bounds.Chance.Row(i)[j] = 1 - float64(len(others))/float64(count)
			} else {
				slices.Sort(values)
				bounds.Lower.Row(i)[j], bounds.Upper.Row(i)[j] = values[int(k)-1], values[count-int(k)]
			}
		}
	}
}
