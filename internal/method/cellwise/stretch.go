package cellwise

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// A network is a little too sure of rows that it has not seen, so its intervals are calibrated on held-out rows.
const (
	mostStretch   = 2
	stretchLevel  = 0.9
	stretchHidden = 0.25 // the share of cells
	stretchStream = 0x77696465
)

// findStretch bisects for the least method.Distribution.Stretch whose intervals cover the hidden numbers of some rows.
func (n *network) findStretch(held encoded.Cells, seed uint64) float64 {
	const masks = 3
	truth := encoded.Cells{Width: held.Width, Values: slices.Repeat(held.Values, masks)}
	shown := encoded.Cells{Width: held.Width, Values: slices.Clone(truth.Values)}
	wanted := make([]bool, len(truth.Values))
	stream := random.New(random.Key(seed, stretchStream))
	for i, x := range truth.Values {
		c := &n.columns[i%held.Width]
		if c.Role == encoded.GapFlag || c.Role == encoded.Value && stream.Float64() < stretchHidden {
			shown.Values[i] = math.NaN()
			wanted[i] = c.Scale != nil && !math.IsNaN(x)
		}
	}
	p := newPredictor(n, 1)
	if covers(p, shown, truth, wanted) {
		return 1
	}
	low, high := 1.0, float64(mostStretch)
	for high-low > 0.02 {
		p.head.Stretch = (low + high) / 2
		if covers(p, shown, truth, wanted) {
			high = p.head.Stretch
		} else {
			low = p.head.Stretch
		}
	}
	return high
}

// covers reports whether enough of the wanted cells' intervals hold the truth.
func covers(p method.Predictor, shown, truth encoded.Cells, wanted []bool) bool {
	var cells, covered float64
	for b := range method.Batches(shown, wanted, 0, 0, shown.Len()) {
		p.Predict(b.Cells, b.Wanted, func(j int, d *method.Distribution) {
			lower, upper := d.Interval(stretchLevel)
			for i, row := range d.Rows {
				x := truth.Row(b.Start + row)[j]
				cells++
				if encoded.Covers(lower[i], upper[i], x) {
					covered++
				}
			}
		})
	}
	return covered >= stretchLevel*cells
}
