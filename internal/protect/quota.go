package protect

import (
	"math"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/random"
)

// A Tally counts rows by their Match.
type Tally [3]int

// Rows is the number of rows counted.
func (t Tally) Rows() int { return t[Novel] + t[OfSingle] + t[OfRepeated] }

// Tally counts the freely drawn rows that have no cell to redraw.
func (p *Plan) Tally(terms []codec.Term, rows [][]string) (t Tally) {
	for _, row := range rows {
		redrawn := false
		for j := range terms {
			c := &p.Columns[j]
			redrawn = redrawn || c.Safe != nil && c.neverDrawn(&terms[j], terms[j].Read(row[j]), row[j])
		}
		if !redrawn {
			t[p.Match(terms, row)]++
		}
	}
	return t
}

// A Quota is the chance, by Match, that a row is kept. A row that is not is redrawn until it is novel.
type Quota [3]float64

// FewCopies is the quota where the natural share is too small for a Tally to measure.
// Even a model that knew the table by heart would draw repeated rows at just that share.
var FewCopies = Quota{Novel: 1, OfRepeated: 1}

// Common reports whether copies are natural enough to need a Quota of their own.
func (c *Copies) Common() bool { return c.Natural >= 0.02 }

// Quota brings a model's copies down to the natural share. Rows that are one of
// a kind give way first, and leave a margin for the tally's own error.
func (c *Copies) Quota(t Tally) Quota {
	room := c.Natural * float64(t.Rows())
	margin := math.Sqrt(room * (1 - c.Natural))
	chance := func(room float64, copies int) float64 { return min(max(room, 0)/max(float64(copies), 1), 1) }
	return Quota{Novel: 1, OfRepeated: chance(room, t[OfRepeated]), OfSingle: chance(room-margin-float64(t[OfRepeated]), t[OfSingle])}
}

// Keeps tosses the coin for the row of a key.
func (q Quota) Keeps(match Match, key uint64) bool {
	return random.Uniform(random.Key(key, quotaStream)) < q[match]
}

// Excess is a share of copies that lies clearly above the natural one.
type Excess struct {
	Copied  float64 `json:"copied"`
	Natural float64 `json:"natural"`
}

// Excess returns nil unless so many copies are more than chance explains: three standard
// errors, counting that of the natural share, which an estimate of 0 does not make exact.
func (c *Copies) Excess(copies, rows int) *Excess {
	n, source := float64(rows), float64(len(c.Single)+len(c.Repeated))/4
	variance := (c.Natural*(1-c.Natural) + 1/n) * (1/n + 1/source)
	if copied := float64(copies) / n; copied > c.Natural+3*math.Sqrt(variance) {
		return &Excess{copied, c.Natural}
	}
	return nil
}
