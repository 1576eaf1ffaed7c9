package codec

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
)

// Withheld stands in a sample for a cell that must not be learned. No coder reads
// it, so a method takes it for unknown, but it is no gap for generated rows to reproduce.
const Withheld = "\x00withheld"

// Blur hides the extremes that a codec derives for itself, and so a scrubbed
// sample still yields: the highest identifier, the moments at which a zone's
// offset changes, and the distances outside inner, which it forgets in the cells.
func (c *Codec) Blur(cells method.Cells, inner func([]float64) interval.Set) {
	for _, f := range c.data.Fields {
		if f.Identifier != nil && f.Identifier.Counter != nil {
			f.Identifier.Counter.roundUp()
		}
		if f.Moment != nil {
			f.Moment.Zones = f.Moment.Zones.longest(f.Moment.Last[0])
		}
	}
	for _, s := range c.data.Spans {
		kept := inner(cells.Known(s.end))
		for i := range cells.Len() {
			if row := cells.Row(i); !kept.Has(row[s.end]) {
				row[s.end] = math.NaN()
			}
		}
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
