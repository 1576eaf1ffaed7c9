package codec

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
)

// A plain value stands for its own cell alone. A method's view of a row differs in three ways: the end
// of a span is a distance, a date may have phases beside it, and an angle may be whole turns away, which decoding undoes.

// toView rewrites a row of plain values as a method sees it, and adjusts
// what is wanted of it. An unknown anchor is placed by the first known end, at
// the median distance; the method then supplies that distance.
func (c *Codec) toView(row []float64, wanted []bool) {
	c.setPhases(row)
	for _, s := range c.data.Spans {
		if math.IsNaN(row[s.anchor]) && s.places(row) {
			row[s.anchor], row[s.end] = s.anchorAt(row[s.end], s.Median), math.NaN()
			wanted[s.anchor], wanted[s.end] = false, true
		}
		row[s.end] = s.distance(row[s.anchor], row[s.end])
	}
	for _, f := range c.turned {
		row[f.feature] = f.Turn.value(row[f.feature])
	}
	c.wantParts(row, wanted)
}

func (c *Codec) setPhases(row []float64) {
	for _, f := range c.cyclic {
		f.Moment.setPhases(row, row[f.feature], 0)
	}
}

// wantParts adds the unknown anchors that wanted distances are measured from, and the phases of wanted dates. It takes out all context.
func (c *Codec) wantParts(row []float64, wanted []bool) {
	for _, s := range c.data.Spans {
		wanted[s.anchor] = wanted[s.anchor] || wanted[s.end] && math.IsNaN(row[s.anchor])
	}
	for _, f := range c.cyclic {
		for cycle := range f.eachPhase {
			wanted[cycle.feature] = wanted[f.feature]
		}
	}
	for j := range c.columns {
		wanted[j] = wanted[j] && c.columns[j].Role != encoded.Context
	}
}

// viewDiffers reports whether a method sees anything but plain values.
func (c *Codec) viewDiffers() bool { return len(c.data.Spans)+len(c.cyclic)+len(c.turned) > 0 }

// A purpose is what the values in a row are for.
type purpose int

const (
	bounding purpose = iota // need not lie in open phases
	filling
	generating
)

// fromView turns a filled row into plain values. Plain holds those that were known, and NaN elsewhere.
func (c *Codec) fromView(row, plain []float64, purpose purpose) {
	for _, s := range c.data.Spans {
		if math.IsNaN(plain[s.anchor]) && s.places(plain) {
			plain[s.anchor] = s.anchorAt(plain[s.end], row[s.end])
			if purpose != bounding {
				plain[s.anchor] = s.from.open(plain[s.anchor], s.from.ordinary)
			}
		}
	}
	for _, f := range c.cyclic {
		if math.IsNaN(plain[f.feature]) && purpose != bounding && c.spanTo(f.feature) == nil {
			plain[f.feature] = f.Moment.settle(row[f.feature], row, f.Moment.ordinary)
		}
	}
	for _, s := range c.data.Spans {
		if math.IsNaN(plain[s.anchor]) {
			plain[s.anchor] = row[s.anchor]
		}
		if !math.IsNaN(plain[s.end]) {
			continue
		}
		end := s.endAt(plain[s.anchor], row[s.end])
		if purpose == generating {
			end = s.fold(plain[s.anchor], end)
		}
		if purpose != bounding && s.to.Cycles != nil {
			end = s.to.open(end, s.sideOf(plain[s.anchor], end))
		}
		plain[s.end] = end
	}
	for feature, value := range plain {
		if math.IsNaN(value) {
			plain[feature] = row[feature]
		}
	}
}

// spanTo returns the span that a feature ends, or nil.
func (c *Codec) spanTo(feature int) *span {
	k := slices.IndexFunc(c.data.Spans, func(s span) bool { return s.end == feature })
	if k < 0 {
		return nil
	}
	return &c.data.Spans[k]
}

// cyclicAt returns the moment with cycles that a feature holds, or nil.
func (c *Codec) cyclicAt(feature int) *moment {
	k := slices.IndexFunc(c.cyclic, func(f *field) bool { return f.feature == feature })
	if k < 0 {
		return nil
	}
	return c.cyclic[k].Moment
}

// Isolate readies a row of plain values for drawing one feature again, given the
// others. It returns the limit as a method sees it, and the way back to a plain value.
func (c *Codec) Isolate(row []float64, limit method.Limit) (method.Limit, func(float64) float64) {
	feature, allowed := limit.Cell, limit.Values
	row[feature] = math.NaN()
	toPlain := func(drawn float64) float64 { return drawn }
	if m := c.cyclicAt(feature); m != nil {
		toPlain = func(drawn float64) float64 { return m.settle(drawn, row, allowed) }
	}
	for _, s := range c.data.Spans {
		if s.anchor == feature && s.places(row) {
			end := row[s.end]
			limit.Cell, limit.Values = s.end, s.distances(allowed, end, -1)
			toPlain = func(drawn float64) float64 { return s.anchorAt(end, drawn) }
			break
		}
	}
	c.toView(row, make([]bool, len(row)))
	if s := c.spanTo(feature); s != nil {
		if math.IsNaN(row[s.anchor]) {
			hull := allowed.Hull()
			row[s.anchor] = s.anchorAt(clamp(hull.Low, 0, s.last)/2+clamp(hull.High, 0, s.last)/2, s.Median)
		}
		anchor := row[s.anchor]
		limit.Values = s.distances(allowed, anchor, 1)
		toPlain = func(drawn float64) float64 { return s.endAt(anchor, drawn) }
	}
	return limit, toPlain
}

// Confine follows a draw within a limit. It sets the phases that so narrow a limit leaves no room to choose.
func (c *Codec) Confine(row []float64, limit method.Limit) {
	m := c.cyclicAt(limit.Cell)
	if m == nil {
		return
	}
	row[limit.Cell] = m.open(row[limit.Cell], limit.Values)
	room := 0.0
	for _, part := range limit.Values.Intersect(m.ordinary) {
		room += part.High - part.Low
	}
	m.setPhases(row, row[limit.Cell], 2*room)
}
