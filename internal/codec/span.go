package codec

import (
	"errors"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
)

// span says that a method sees one column of dates or times as its distance from
// another, the anchor. A trip of ten minutes would be lost in a month of departures.
type span struct {
	Anchor int     `json:"anchor"` // source columns
	End    int     `json:"end"`
	Median float64 `json:"median"` // of the end's value less the anchor's

	anchor, end int // their features
	// level is the distance between equal times, and last the end's greatest value.
	level, last float64
}

const (
	minSpanRows = 20
	// maxAnchors is how many of the nearest earlier columns are tried as an anchor.
	maxAnchors = 8
)

// findSpans gives each moment the earlier one that it follows most closely, if any.
func (c *Codec) findSpans(cells encoded.Cells) {
	var anchors []int
	for j, f := range c.data.Fields {
		if f.Moment == nil || f.feature < 0 {
			continue
		}
		best, least := span{}, math.Inf(1)
		for _, a := range anchors[max(len(anchors)-maxAnchors, 0):] {
			if median, spread, ok := follows(cells, &c.data.Fields[a], &f); ok && spread < least {
				best, least = span{Anchor: a, End: j, Median: median}, spread
			}
		}
		if math.IsInf(least, 1) {
			anchors = append(anchors, j)
		} else {
			c.data.Spans = append(c.data.Spans, best)
		}
	}
}

// follows reports whether end's distance from anchor varies much less than end
// does, or always has one sign although their ranges overlap.
//
//	spread = IQR(end − anchor) < IQR(end) / 2
func follows(cells encoded.Cells, anchor, end *field) (median, spread float64, ok bool) {
	a, e := anchor.Moment, end.Moment
	if a.Tick != e.Tick || a.layout.HasDate() != e.layout.HasDate() {
		return 0, 0, false
	}
	var distances, ends []float64
	for i := range cells.Len() {
		row := cells.Row(i)
		if !math.IsNaN(row[end.feature] - row[anchor.feature]) {
			distances = append(distances, row[end.feature]-row[anchor.feature])
			ends = append(ends, row[end.feature])
		}
	}
	n := len(distances)
	if n < minSpanRows {
		return 0, 0, false
	}
	slices.Sort(distances)
	slices.Sort(ends)
	spread = distances[3*n/4] - distances[n/4]
	level := e.valueOf(a.First) // the distance of equal times
	overlap := e.First.time().Before(a.Last.time()) && a.First.time().Before(e.Last.time())
	oneSign := distances[0] >= level || distances[n-1] <= level
	return distances[n/2], spread, 2*spread < ends[3*n/4]-ends[n/4] || oneSign && overlap
}

func (s *span) prepare(fields []field) error {
	for _, j := range []int{s.Anchor, s.End} {
		if j < 0 || j >= len(fields) || fields[j].feature < 0 || fields[j].Moment == nil || fields[j].coder != fields[j].Moment {
			return errors.New("a span of time lacks one of its ends")
		}
	}
	s.anchor, s.end = fields[s.Anchor].feature, fields[s.End].feature
	a, e := fields[s.Anchor].Moment, fields[s.End].Moment
	s.level, s.last = e.valueOf(a.First), e.valueOf(e.Last)
	return nil
}

// toDistances rewrites a row of plain values as a method sees it, and adjusts
// what is wanted of it. An unknown anchor is placed by the first known end, at
// the median distance; the method then supplies that distance.
func (c *Codec) toDistances(row []float64, wanted []bool) {
	for _, s := range c.data.Spans {
		if math.IsNaN(row[s.anchor]) && !math.IsNaN(row[s.end]) {
			row[s.anchor], row[s.end] = row[s.end]-s.Median, math.NaN()
			wanted[s.anchor], wanted[s.end] = false, true
		}
		row[s.end] -= row[s.anchor]
	}
	c.wantAnchors(row, wanted)
}

// wantAnchors adds the unknown anchors that wanted distances are measured from.
func (c *Codec) wantAnchors(row []float64, wanted []bool) {
	for _, s := range c.data.Spans {
		wanted[s.anchor] = wanted[s.anchor] || wanted[s.end] && math.IsNaN(row[s.anchor])
	}
}

// fromDistances turns a filled row into plain values. Plain holds those that were known, and NaN elsewhere.
func (c *Codec) fromDistances(row, plain []float64) {
	for _, s := range c.data.Spans {
		if math.IsNaN(plain[s.anchor]) {
			plain[s.anchor] = plain[s.end] - row[s.end]
		}
	}
	for _, s := range c.data.Spans {
		if math.IsNaN(plain[s.anchor]) {
			plain[s.anchor] = row[s.anchor]
		}
		if math.IsNaN(plain[s.end]) {
			plain[s.end] = plain[s.anchor] + row[s.end]
		}
	}
	for feature, value := range plain {
		if math.IsNaN(value) {
			plain[feature] = row[feature]
		}
	}
}

// wrapSpans brings a drawn end that overshoots its range back between its anchor
// and that bound. Clipping would pile such ends up at the bound.
//
//	end ← start + (end − start) mod (bound − start + 1)
func (c *Codec) wrapSpans(plain []float64) {
	for _, s := range c.data.Spans {
		start, end := plain[s.anchor]+s.level, plain[s.end]
		if end > s.last && start < s.last {
			plain[s.end] = start + math.Mod(end-start, s.last-start+1)
		} else if end < 0 && start > 0 {
			plain[s.end] = start - math.Mod(start-end, start+1)
		}
	}
}
