package cellwise

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// A network is a little too sure of rows that it has not seen. So an interval's ends are
// read further out, at Φ(stretch·Φ⁻¹(tail)), by the stretch that makes held-out rows' intervals cover.

const (
	mostStretch   = 2
	stretchLevel  = 0.9
	stretchHidden = 0.25 // the share of cells
	stretchStream = 0x77696465
)

// findStretch bisects for the least stretch, of 1 or more, that covers the hidden numbers of some rows.
func (n *network) findStretch(held encoded.Cells, seed uint64) float64 {
	const masks = 3
	truth := encoded.Cells{Width: held.Width, Values: slices.Repeat(held.Values, masks)}
	shown, wanted := encoded.Cells{Width: held.Width, Values: slices.Clone(truth.Values)}, make([]bool, len(truth.Values))
	stream := random.New(random.Key(seed, stretchStream))
	for i, x := range truth.Values {
		if c := &n.columns[i%held.Width]; c.spec.GapFlag || stream.Float64() < stretchHidden {
			shown.Values[i], wanted[i] = math.NaN(), c.Scale != nil && !math.IsNaN(x)
		}
	}
	b, low, high := &bounder{sampler: newSampler(n), stretch: 1}, 1.0, float64(mostStretch)
	if b.covers(shown, truth, wanted) {
		return 1
	}
	for high-low > 0.02 {
		if b.stretch = (low + high) / 2; b.covers(shown, truth, wanted) {
			high = b.stretch
		} else {
			low = b.stretch
		}
	}
	return high
}

func (s *bounder) covers(shown, truth encoded.Cells, wanted []bool) bool {
	blank := func() encoded.Cells { return encoded.NewCells(method.BatchRows, truth.Width) }
	bounds, keys := method.Bounds{Level: stretchLevel, Lower: blank(), Upper: blank()}, make([]uint64, method.BatchRows)
	var cells, covered float64
	for start := 0; start < truth.Len(); start += method.BatchRows {
		end := min(start+method.BatchRows, truth.Len())
		asked := wanted[start*truth.Width : end*truth.Width]
		s.Bound(shown.Slice(start, end), encoded.Cells{}, asked, keys, bounds)
		for i, x := range truth.Slice(start, end).Values {
			if !asked[i] {
				continue
			}
			if cells++; bounds.Lower.Values[i] <= x && x <= bounds.Upper.Values[i] {
				covered++
			}
		}
	}
	return covered >= stretchLevel*cells
}
