package codec

import (
	"math"
	"math/big"
	"slices"
	"sort"

	"github.com/impugen/impugen/internal/encoded"
)

// Withheld stands in a sample for a cell that must not be learned. No coder reads
// it, so a method takes it for unknown, but it is no gap for generated rows to reproduce.
const Withheld = "\x00withheld"

// Coarsen hides the real values that a codec derives for itself, and so a scrubbed sample still
// yields. It takes their stand-ins from the cells, in which no rare value is left, and keeps
// those for which shared holds.
func (c *Codec) Coarsen(cells encoded.Cells, shared func(column int, value float64) bool) {
	for j, f := range c.data.Fields {
		switch {
		case f.Identifier != nil && f.Identifier.Counter != nil:
			f.Identifier.Counter.roundUp()
		case f.Moment != nil:
			f.Moment.Zones = f.Moment.Zones.longest(f.Moment.Last[0])
		case f.Number != nil && f.feature >= 0:
			f.Number.coarsen(cells, f.feature, func(x float64) bool { return shared(j, x) })
		}
	}
	for i, s := range c.data.Spans {
		distances := slices.DeleteFunc(cells.Known(s.end), s.to.isPlaceholder)
		slices.Sort(distances)
		c.data.Spans[i].Median = distances[len(distances)/2]
	}
}

func (n *number) coarsen(cells encoded.Cells, feature int, shared func(float64) bool) {
	h := n.Huge
	if h != nil { // its values count from the median, which is someone's
		shift, _ := new(big.Int).Sub(h.Median, h.Min).Float64()
		for i := range cells.Len() {
			cells.Row(i)[feature] += shift
		}
		h.Median = h.Min
		return
	}
	known := cells.Known(feature)
	slices.Sort(known)
	standIn := func(x float64) float64 {
		if shared(x) {
			return x
		}
		return known[min(sort.SearchFloat64s(known, x), len(known)-1)]
	}
	if n.Usual != nil {
		n.Usual.From = math.Pow10(int(math.Floor(math.Log10(n.Usual.From))))
		n.Usual.Spared = slices.DeleteFunc(n.Usual.Spared, func(x float64) bool { return !shared(x) })
	}
	for i, f := range n.Flags {
		n.Flags[i].Low, n.Flags[i].High = standIn(f.Low), standIn(f.High)
	}
	l := n.Limits
	if l != nil {
		l.Low = clamp(roundTo(standIn(l.Low), n.style.Places), n.Min, n.Max)
		l.High = clamp(roundTo(standIn(l.High), n.style.Places), l.Low, n.Max)
		l.Cells = slices.DeleteFunc(l.Cells, func(c limit) bool { return !shared(c.Value) })
	}
}

// roundUp leaves the next number two significant digits.
func (c *counter) roundUp() {
	unit := uint64(1)
	for c.Next/unit >= 100 {
		unit *= 10
	}
	c.Next = min((c.Next/unit+1)*unit, maxCounter)
}

// longest keeps the one offset that is in force for the most time up to the end.
func (z zones) longest(end int64) zones {
	if len(z) < 2 {
		return z
	}
	minutes := map[int]int{}
	for i := len(z) - 1; i >= 0; i-- {
		minutes[z[i].Offset] += int((end-z[i].From)/60) + 1
		end = z[i].From
	}
	one := zones{{Offset: commonest(minutes)}}
	one.prepare()
	return one
}
