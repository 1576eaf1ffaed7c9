package codec

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/table"
)

// moment is a column of dates, times or timestamps. A value counts ticks since the first.
type moment struct {
	First instant `json:"first"`
	Last  instant `json:"last"`
	Tick  tick    `json:"tick"`
	Zones zones   `json:"zones,omitempty"`

	layout    calendar.Layout
	low, high *time.Time // the declared bounds
}

// instant is a Unix time, as seconds and nanoseconds.
type instant [2]int64

func instantOf(t time.Time) instant { return instant{t.Unix(), int64(t.Nanosecond())} }

func (i instant) time() time.Time { return time.Unix(i[0], i[1]).UTC() }

func fitMoment(seen *observed) (*moment, error) {
	m := new(moment)
	m.adopt(seen.Column)
	times := make([]time.Time, 0, len(seen.cells))
	outside := 0
	for _, cell := range seen.cells {
		t, ok := m.layout.Parse(trim(cell))
		if ok && m.usable(t) {
			times = append(times, t)
		} else if ok {
			outside++
		}
	}
	if err := seen.checkBounds(outside, len(times)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(times, time.Time.Compare)
	m.First, m.Last = instantOf(times[0]), instantOf(times[len(times)-1])
	m.Zones = fitZones(times)
	m.Tick = fitTick(slices.CompactFunc(times, time.Time.Equal), m.layout.HasDay())
	return m, nil
}

func (m *moment) adopt(column schema.Column) {
	m.layout = *column.Layout
	if t, ok := column.MomentBound(column.Min); ok {
		m.low = &t
	}
	if t, ok := column.MomentBound(column.Max); ok {
		m.high = &t
	}
}

func (m *moment) prepare(column schema.Column) error {
	m.adopt(column)
	if m.Last.time().Before(m.First.time()) || !m.Tick.valid() {
		return errors.New("its range is impossible")
	}
	m.Zones.prepare()
	return nil
}

func (m *moment) usable(t time.Time) bool {
	return (m.low == nil || !t.Before(*m.low)) && (m.high == nil || !t.After(*m.high))
}

func (m *moment) varies() bool { return m.First != m.Last }

func (m *moment) column() method.Column { return method.Column{Step: 1} }

func (m *moment) encode(cell string) (float64, bool) {
	t, ok := m.layout.Parse(cell)
	if !ok || !m.usable(t) {
		return math.NaN(), ok || calendar.IsInfinite(cell)
	}
	return m.Tick.count(m.First.time(), t), true
}

func (m *moment) valueOf(i instant) float64 { return m.Tick.count(m.First.time(), i.time()) }

func (m *moment) decode(value float64, _ chance) string {
	first, last := m.First.time(), m.Last.time()
	t := m.Tick.advance(first, clamp(math.Round(value), 0, m.valueOf(m.Last)))
	if t.After(last) { // nanoseconds over months are more than a float64 counts exactly
		t = last
	}
	return m.layout.Format(m.Zones.local(t))
}

func (m *moment) respell(in input) (coder, error) {
	other := *m
	switch in.Type {
	case table.Date, table.Time, table.Timestamp:
		zoned := in.Layout == nil && m.layout.HasZone() || in.Layout != nil && in.Layout.HasZone()
		other.layout = typedLayout(in.Type, zoned)
	case table.Text, table.Integer:
		if in.Layout != nil && countRead(in.Cells, in.Layout.Parse) > countRead(in.Cells, m.layout.Parse) {
			other.layout = *in.Layout
		}
	default:
		return nil, errMismatch
	}
	if other.layout.HasDate() != m.layout.HasDate() {
		return nil, errMismatch
	}
	if !other.layout.HasZone() {
		other.Zones = nil
	}
	return &other, nil
}

func (m *moment) canonical(cell string, as table.Type) (string, bool) {
	return canonicalMoment(&m.layout, cell, as)
}

func canonicalMoment(layout *calendar.Layout, cell string, as table.Type) (string, bool) {
	if calendar.IsInfinite(cell) {
		return cell, true
	}
	t, ok := layout.Parse(cell)
	return t.Format(typedLayout(as, layout.HasZone()).Patterns[0]), ok
}

func typedLayout(as table.Type, zoned bool) calendar.Layout {
	patterns := []string{calendar.TimestampPattern, calendar.ZonedPattern}
	switch {
	case as == table.Date:
		patterns = []string{calendar.DatePattern}
	case as == table.Time:
		patterns = []string{calendar.TimePattern}
	case zoned:
		slices.Reverse(patterns)
	}
	return calendar.Layout{Patterns: patterns}
}

func momentType(layout *calendar.Layout) table.Type {
	switch {
	case !layout.HasClock():
		return table.Date
	case layout.HasDate():
		return table.Timestamp
	case layout.HasZone():
		return table.Text // typed times have no offset
	}
	return table.Time
}
