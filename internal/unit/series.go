package unit

import (
	"math"
	"slices"
)

// A Series holds one unit's cells, so that a row's neighbours are quick to find.
type Series struct {
	guide *Guide
	times []float64 // nil without an order
	// lanes has the entries of each track, and then of each carried column.
	lanes [][]entry
	// length counts the rows, and settled those whose entries know their past.
	length, settled int
	// outside is the place, from 1, of the first row with a relative value outside the fit's range, or 0.
	outside int
	// remembered stands for rows that the series lacks, by track. It may be nil.
	remembered []tally
	moment     moment
}

// An entry is one cell of a series, and what lies around it.
type entry struct {
	// score is a track's less its trend, or a carried value. It is NaN for a gap.
	score float64
	// latest and next are the nearest rows with a score, this one included, or -1.
	latest, next int32
	// before and after leave this row out.
	before, after tally
}

type tally struct{ sum, count float32 }

func (t tally) plus(other tally) tally { return tally{t.sum + other.sum, t.count + other.count} }

func (t tally) with(score float64) tally {
	if math.IsNaN(score) {
		return t
	}
	return t.plus(tally{float32(score), 1})
}

// NewSeries takes a unit, and each of its rows' values by their number.
func (g *Guide) NewSeries(u Unit, values func(row int) []float64) *Series {
	s := &Series{guide: g, lanes: make([][]entry, len(g.Tracks)+len(g.Carried))}
	for k := range s.lanes {
		s.lanes[k] = make([]entry, 0, len(u.Rows))
	}
	for place, row := range u.Rows {
		if u.Times != nil {
			s.times = append(s.times, u.Times[place])
		}
		s.add(values(row))
		if s.outside == 0 && g.isOutside(values(row)) {
			s.outside = place + 1
		}
	}
	for _, lane := range s.lanes {
		next, after := int32(-1), tally{}
		for i := len(lane) - 1; i >= 0; i-- {
			if !math.IsNaN(lane[i].score) {
				next = int32(i)
			}
			lane[i].next, lane[i].after = next, after
			after = after.with(lane[i].score)
		}
	}
	s.settle(len(u.Rows))
	return s
}

func (g *Guide) isOutside(values []float64) bool {
	return slices.ContainsFunc(g.Tracks, func(t Track) bool {
		return t.Relative && (t.value(values) < t.Low || t.value(values) > t.High)
	})
}

func (s *Series) add(values []float64) {
	for k := range s.lanes {
		s.lanes[k] = append(s.lanes[k], entry{next: -1})
	}
	s.length++
	s.Set(s.length-1, values)
}

// Append adds a row of gaps at a time that is no earlier than the last, and returns its place.
func (s *Series) Append(time float64) int {
	if s.guide.layout.Ordered() {
		s.times = append(s.times, time)
	}
	s.add(slices.Repeat([]float64{math.NaN()}, s.guide.values))
	return s.length - 1
}

// Set gives a row new values. Only later rows may be derived afterwards, and one at a time.
func (s *Series) Set(place int, values []float64) {
	g := s.guide
	if s.times != nil {
		g.at(&s.moment, s.times[place])
	}
	for k := range g.Tracks {
		t := &g.Tracks[k]
		s.lanes[k][place].score = (t.Scale.score(t.value(values)) - g.expected(t, &s.moment)) / t.Trend.spread(&s.moment)
	}
	for k, feature := range g.Carried {
		s.lanes[len(g.Tracks)+k][place].score = values[feature]
	}
	s.settled = min(s.settled, place)
}

// settle brings the past of the first rows up to date.
func (s *Series) settle(rows int) {
	for ; s.settled < rows; s.settled++ {
		i := s.settled
		for _, lane := range s.lanes {
			lane[i].latest, lane[i].before = -1, tally{}
			if i > 0 {
				lane[i].latest, lane[i].before = lane[i-1].latest, lane[i-1].before.with(lane[i-1].score)
			}
			if !math.IsNaN(lane[i].score) {
				lane[i].latest = int32(i)
			}
		}
	}
}

// Forget keeps only so many of the latest rows, and the mean of the others.
func (s *Series) Forget(kept int) {
	dropped := s.length - kept
	if dropped <= 0 {
		return
	}
	s.settle(s.length)
	remembered := make([]tally, len(s.guide.Tracks))
	copy(remembered, s.remembered)
	for k := range remembered {
		remembered[k] = remembered[k].plus(s.lanes[k][dropped].before)
	}
	for k, lane := range s.lanes {
		s.lanes[k] = slices.Clone(lane[dropped:])
	}
	if s.times != nil {
		s.times = slices.Clone(s.times[dropped:])
	}
	s.remembered, s.length, s.settled = remembered, kept, 0
}

// A view says which cells of a series a row may see.
type view struct {
	row  int
	past bool // no later row
	// absent marks the lanes that are hidden in the rows from first to last, among which is the row. It may be nil.
	absent      []bool
	first, last int
	// beside marks the tracks whose cell in the row itself may be seen.
	beside []bool
}

func (v *view) hides(lane, row int) bool {
	return v.absent != nil && v.absent[lane] && row >= v.first && row <= v.last
}

func (s *Series) sees(v *view, track, row int) bool {
	switch {
	case row < 0, v.past && row > v.row, v.hides(track, row), row == v.row && !v.beside[track]:
		return false
	}
	return !math.IsNaN(s.lanes[track][row].score)
}

// nearest returns the first row with a visible score, from a start and away from the view's row, or -1.
func (s *Series) nearest(v *view, lane, start int) int {
	switch {
	case v.hides(lane, start) && start < v.row:
		start = v.first - 1
	case v.hides(lane, start):
		start = v.last + 1
	}
	switch {
	case start < 0, start >= s.length, v.past && start > v.row:
		return -1
	case start < v.row:
		return int(s.lanes[lane][start].latest)
	}
	return int(s.lanes[lane][start].next)
}

// rowAt returns the row within half a step of a time, or -1.
func (s *Series) rowAt(time float64) int {
	tolerance := s.guide.layout.Step / 2
	row, _ := slices.BinarySearch(s.times, time-tolerance)
	if row == len(s.times) || s.times[row] > time+tolerance {
		return -1
	}
	return row
}
