package domain

import (
	"math"
	"slices"
	"time"

	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// A scale reads numbers or dates as whole numbers of steps, such as cents or days.
type scale struct {
	// column has the Kind, and the Style or the Layout.
	column schema.Column
	gaps   schema.Gaps
	// seconds is the step of dates and times.
	seconds float64
	// least and most are the declared bounds, or infinite.
	least, most float64
}

const secondsInDay = 24 * 60 * 60

// roundSizes are 1, 2, 5, 10, 20 and so on.
var roundSizes = func() (sizes []float64) {
	for power := range 31 {
		sizes = append(sizes, math.Pow10(power), 2*math.Pow10(power), 5*math.Pow10(power))
	}
	return sizes
}()

func numberScale(style numeral.Style) *scale {
	style.Digits, style.Single, style.Annotations = 17, false, numeral.Annotations{}
	if style.Places == mostPlaces {
		style.MinPlaces = 0
	}
	return &scale{column: schema.Column{Kind: schema.NumberKind(&style), Style: &style}}
}

// momentScale takes the longest step that all the shapes keep to.
func momentScale(layout calendar.Layout, shapes []string) *scale {
	s := &scale{column: schema.Column{Kind: schema.MomentKind(&layout), Layout: new(layout.Lenient())}, seconds: secondsInDay}
	for _, shape := range shapes {
		t, ok := s.column.Layout.Parse(shape)
		for _, step := range []int64{60 * 60, 60, 1} {
			if ok && t.Unix()%int64(s.seconds) != 0 {
				s.seconds = float64(step)
			}
		}
	}
	return s
}

// declare adds what the user said of gaps and bounds.
func (s *scale) declare(declared schema.Declaration, missing []string) {
	if s.column.Layout != nil {
		s.column.Layout.FirstYear = declared.FirstYear
	}
	s.limit(declared.Min, declared.Max, missing)
}

func (s *scale) limit(least, most string, missing []string) {
	s.gaps = schema.NewGaps(missing, s.column.Style)
	s.least, s.most = math.Inf(-1), math.Inf(1)
	const rounding = 1e-6 // of a step
	if x, ok := s.bound(least); ok {
		s.least = math.Ceil(x - rounding)
	}
	if x, ok := s.bound(most); ok {
		s.most = max(math.Floor(x+rounding), s.least)
	}
}

func (s *scale) bound(text string) (float64, bool) {
	if x, ok := s.column.NumberBound(text); ok {
		return x * math.Pow10(s.column.Style.Places), true
	}
	t, ok := s.column.MomentBound(text)
	return float64(t.Unix()) / s.seconds, ok
}

func (s *scale) isBounded() bool { return !math.IsInf(s.most-s.least, 0) }

// read moves a value into the declared bounds. A nil scale reads nothing.
func (s *scale) read(cell string) (steps float64, ok bool) {
	switch {
	case s == nil || s.gaps.Has(cell):
		return 0, false
	case s.column.Style != nil:
		steps, ok = s.column.Style.Parse(cell)
		steps = math.Round(steps * math.Pow10(s.column.Style.Places))
	default:
		var t time.Time
		t, ok = s.column.Layout.Parse(cell)
		steps = math.Floor(float64(t.Unix()) / s.seconds)
	}
	return min(max(steps, s.least), s.most), ok && schema.Learnable(steps)
}

func (s *scale) write(steps float64) string {
	if s.column.Style != nil {
		return s.column.Style.Format(steps / math.Pow10(s.column.Style.Places))
	}
	return s.column.Layout.Format(time.Unix(int64(steps*s.seconds), 0).UTC())
}

// coarseBins cover the scale with ranges that owe nothing to the data: round sizes, decades, or the quarters of a day.
func (s *scale) coarseBins() (bins []*bin) {
	var edges []float64
	before := func(year, hour int) float64 {
		return math.Ceil(float64(time.Date(year, 1, 1, hour, 0, 0, 0, time.UTC).Unix())/s.seconds) - 1
	}
	switch s.column.Kind {
	case schema.Time:
		for hour := 0; hour <= 24; hour += 6 {
			edges = append(edges, before(0, hour))
		}
	case schema.Date, schema.Timestamp:
		for year := 1000; year <= 3000; year += 10 {
			edges = append(edges, before(year, 0))
		}
	default:
		edges = []float64{0}
		for _, size := range roundSizes {
			edges = append(edges, -size, size)
		}
	}
	for i, edge := range edges {
		edges[i] = min(max(edge, s.least-1), s.most)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i, high := range edges[1:] {
		bins = append(bins, &bin{above: edges[i], high: high})
	}
	return bins
}
