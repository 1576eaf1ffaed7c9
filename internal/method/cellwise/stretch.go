package cellwise

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/random"
)

// A network is a little too sure of rows that it has not seen, so its intervals are calibrated on held-out rows.
const (
	mostStretch   = 2
	stretchLevel  = 0.9
	stretchHidden = 0.25   // the share of cells
	stretchCells  = 80_000 // are enough, counting each under up to three masks
	stretchStream = 0x77696465
)

// findStretch bisects for the least method.Distribution.Stretch whose intervals cover the hidden numbers of some rows.
func (n *network) findStretch(held encoded.Cells, options method.Options) float64 {
	held = held.Slice(0, min(held.Len(), stretchCells/held.Width))
	masks := min(stretchCells/max(len(held.Values), 1), 3)
	truth := encoded.Cells{Width: held.Width, Values: slices.Repeat(held.Values, masks)}
	shown := encoded.Cells{Width: held.Width, Values: slices.Clone(truth.Values)}
	wanted := make([]bool, len(truth.Values))
	stream := random.New(random.Key(options.Seed, stretchStream))
	for i, x := range truth.Values {
		c := &n.columns[i%held.Width]
		if c.Role == encoded.GapFlag || c.Role == encoded.Value && stream.Float64() < stretchHidden {
			shown.Values[i] = math.NaN()
			wanted[i] = c.Scale != nil && !math.IsNaN(x)
		}
	}
	predictions := predictAll(newPredictor(n, 1), shown, truth, wanted)
	if covers(predictions, 1, options.Threads) {
		return 1
	}
	low, high := 1.0, float64(mostStretch)
	for high-low > 0.02 {
		middle := (low + high) / 2
		if covers(predictions, middle, options.Threads) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// A prediction is that of one column in some rows, with their true values.
type prediction struct {
	method.Distribution
	truth []float64
}

// predictAll keeps what an interval needs of each distribution.
func predictAll(p method.Predictor, shown, truth encoded.Cells, wanted []bool) (all []*prediction) {
	for b := range method.Batches(shown, wanted, 0, 0, shown.Len()) {
		p.Predict(b.Cells, b.Wanted, func(j int, d *method.Distribution) {
			kept := &prediction{Distribution: *d}
			for _, m := range []*kernel.Matrix{&kept.Weights, &kept.Mean, &kept.Variance} {
				m.Data = slices.Clone(m.Data)
			}
			for _, row := range d.Rows {
				kept.truth = append(kept.truth, truth.Row(b.Start + row)[j])
			}
			all = append(all, kept)
		})
	}
	return all
}

// covers reports whether enough of the intervals hold the truth.
func covers(predictions []*prediction, stretch float64, threads int) bool {
	var cells, covered atomic.Int64
	parallel.For(threads, len(predictions), func(k int) {
		p := predictions[k]
		d := p.Distribution // so that its buffers do not last
		d.Stretch = stretch
		lower, upper := d.Interval(stretchLevel)
		cells.Add(int64(len(p.truth)))
		for i, x := range p.truth {
			if encoded.Covers(lower[i], upper[i], x) {
				covered.Add(1)
			}
		}
	})
	return float64(covered.Load()) >= stretchLevel*float64(cells.Load())
}
